//! What the probe holds for a Java thread while that records. Handles stack up: a task that runs within a recording has
//! its own, and the thread goes back to the outer one afterwards.

use std::sync::atomic::Ordering::Relaxed;

use calltape_recorder::Recording;

use crate::jvm::Weak;
use crate::links::{Running, Tenancy};
use crate::session::Session;
use crate::start::Origin;
use crate::state::State;
use crate::thread::Token;

pub struct Handle {
    pub session: &'static Session,
    /// [`crate::gate::Gate::stops`] when it was made.
    pub stops: u32,
    /// Unused, and at depth zero, while there is a tenancy that no other thread has taken over.
    pub strand: Strand,
    pub tenancy: Option<Box<Tenancy>>,
    /// The task, request or continuation whose hook ends this handle.
    pub scope: Option<Weak>,
    /// How many further runs of that are open within it.
    pub nested: u32,
    pub outer: i64,
    pub running: Option<Box<Running>>,
}

/// One recording, and all that goes with it from thread to thread.
#[derive(Default)]
pub struct Strand {
    pub recording: Recording,
    pub state: State,
}

impl Strand {
    /// Whether it has no open call, and waits for none.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.recording.depth() == 0 && !self.state.awaits_calls()
    }
}

impl Handle {
    pub fn new(session: &'static Session, origin: Option<Origin>) -> Self {
        let strand = Strand { recording: Recording::default(), state: State::before(origin) };
        Handle {
            session,
            stops: session.gate.stops.load(Relaxed),
            strand,
            tenancy: None,
            scope: None,
            nested: 0,
            outer: 0,
            running: None,
        }
    }

    pub fn within(mut self, outer: i64, scope: Option<Weak>) -> Self {
        (self.outer, self.scope) = (outer, scope);
        self
    }

    pub fn tenant(session: &'static Session, tenancy: Tenancy) -> Self {
        Handle { tenancy: Some(Box::new(tenancy)), ..Handle::new(session, None) }
    }

    /// Whether the innermost call is a coroutine's, and if so whether its exit ends the thread's turn.
    pub fn ends_turn(&self, token: Token) -> Option<bool> {
        self.tenancy.as_ref().filter(|_| self.strand.recording.depth() <= 1).map(|tenancy| tenancy.ends_with(token))
    }

    /// False after a fault, a `stop` or a detach.
    #[inline(always)]
    pub fn may_record(&self) -> bool {
        self.session.recorder.is_running() && self.session.gate.stops.load(Relaxed) == self.stops
    }
}
