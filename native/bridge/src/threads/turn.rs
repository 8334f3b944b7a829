//! A coroutine's recording, which threads take turns with.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, MappedMutexGuard, Mutex, MutexGuard};

use super::{Link, Origin, RecordingState, Source, State, Token};
use crate::read::ThreadName;

/// A coroutine may be resumed while its last thread is still on the way out. That takes microseconds, unless it blocks.
const PATIENCE: Duration = Duration::from_millis(100);

/// A recording that moves between threads.
pub struct Coroutine {
    shared: Mutex<Shared>,
    vacated: Condvar,
}

struct Shared {
    recording: RecordingState,
    /// Counts the turns. Only the latest may record.
    turn: u32,
    holder: Option<ThreadName>,
    /// For the turns that had not ended when the next began, until their threads take them.
    remnants: Vec<(u32, RecordingState)>,
}

/// One thread's turn with a coroutine.
pub struct Turn {
    pub coroutine: Arc<Coroutine>,
    number: u32,
    /// The depth of the call whose return ends the turn. Otherwise a hook does.
    pub first_depth: Option<u32>,
}

impl Turn {
    pub fn first(recording: RecordingState, thread: &ThreadName) -> Self {
        let shared = Mutex::new(Shared { recording, turn: 0, holder: Some(thread.clone()), remnants: Vec::new() });
        Turn { coroutine: Arc::new(Coroutine { shared, vacated: Condvar::new() }), number: 0, first_depth: None }
    }

    /// If the last thread does not leave, or is further down this thread's stack, it goes on in a branch of the call
    /// that it is in. `hand_off` makes the link for that.
    pub fn next(
        coroutine: Arc<Coroutine>,
        thread: &ThreadName,
        hand_off: impl FnOnce(&mut RecordingState) -> Option<Link>,
    ) -> Self {
        let mut shared = coroutine.shared.lock();
        let is_anothers = |shared: &mut Shared| shared.holder.as_ref().is_some_and(|holder| holder.id != thread.id);
        coroutine.vacated.wait_while_for(&mut shared, is_anothers, PATIENCE);
        if let Some(thread) = shared.holder.replace(thread.clone())
            && let Some(link) = hand_off(&mut shared.recording)
        {
            let mut state = State::before(Some(Origin { thread, source: Source::Branch(link), serves: None }));
            state.linked().is_remnant = true;
            let remnant = (shared.turn, RecordingState { state, ..RecordingState::default() });
            shared.remnants.push(remnant);
        }
        shared.turn = shared.turn.wrapping_add(1);
        let number = shared.turn;
        drop(shared);
        Turn { coroutine, number, first_depth: None }
    }

    /// Nothing once another has taken over. Then `own` becomes the branch for what is left of this turn.
    pub fn recording(&self, own: &mut RecordingState) -> Option<MappedMutexGuard<'_, RecordingState>> {
        let mut shared = self.coroutine.shared.lock();
        if let Some(index) = shared.remnants.iter().position(|(turn, _)| *turn == self.number) {
            (_, *own) = shared.remnants.swap_remove(index);
        }
        (shared.turn == self.number).then(|| MutexGuard::map(shared, |shared| &mut shared.recording))
    }

    pub fn ends_with(&self, token: Token) -> bool {
        token.is_recorded() && self.first_depth == Some(token.depth())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut shared = self.coroutine.shared.lock();
        shared.remnants.retain(|(turn, _)| *turn != self.number);
        if shared.turn == self.number {
            shared.holder = None;
            self.coroutine.vacated.notify_all();
        }
    }
}
