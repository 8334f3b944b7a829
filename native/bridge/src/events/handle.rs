//! What the probe holds for a Java thread while that records. Handles stack up: a task that runs within a recording has
//! its own, and the thread goes back to the outer one afterwards.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::event::HandOffKind;
use calltape_format::{MethodId, RecordingId, StackId};
use calltape_jvm::{Env, Object, Weak};
use calltape_weaving::Given;
use parking_lot::MappedMutexGuard;

use super::{Context, Thread};
use crate::read::{Memory, ThreadName};
use crate::threads::{
    Caller, Counting, Dealing, Exchange, Givings, Keeper, Link, Origin, RecordingState, Running, Source, State, Token,
    Turn,
};

pub struct Handle {
    pub context: &'static Context,
    /// [`crate::policy::Gate::stops`] when it was made.
    pub stops: u32,
    /// Unused, and at depth zero, during a turn that no other thread has taken over.
    pub own: RecordingState,
    pub memory: Option<Memory>,
    /// From the first count or line on.
    pub counting: Option<Box<Counting>>,
    pub turn: Option<Box<Turn>>,
    /// The task, request or continuation whose hook ends this handle.
    pub scope: Option<Weak>,
    /// How many further runs of that are open within it.
    pub nested: u32,
    pub givings: Option<Box<Givings>>,
    pub work: Work,
    /// The id that its hand-off has drawn.
    pub branch: Option<RecordingId>,
    /// The identity hash of the queue that it has last dealt with, and how.
    pub last_queue: Option<(u32, Dealing)>,
    /// It has waited for connections on behalf of own code.
    pub may_listen: bool,
    /// As the probe has it.
    pub outer: i64,
    /// The task counts as running until this is dropped.
    pub _running: Option<Box<Running>>,
}

/// What a handle records.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Plain,
    /// A task that is run again and again, where no hook sees it put back.
    Repeating,
    /// One of the signals for a subscriber.
    Signal,
    /// All of a thread that was started within a recording.
    WholeThread,
    /// A task of unknown origin.
    Stray,
}

impl Handle {
    fn new(context: &'static Context, origin: Option<Origin>) -> Self {
        Handle {
            context,
            stops: context.gate.stops.load(Relaxed),
            own: RecordingState { state: State::before(origin), ..RecordingState::default() },
            memory: Memory::borrow(),
            counting: None,
            turn: None,
            scope: None,
            nested: 0,
            givings: None,
            work: Work::Plain,
            branch: None,
            last_queue: None,
            may_listen: false,
            outer: 0,
            _running: None,
        }
    }

    pub fn of_root(context: &'static Context, thread: ThreadName, root: MethodId, stack: StackId) -> Self {
        Handle::new(context, Some(Origin { thread, source: Source::Root(root, stack), serves: None }))
    }

    pub fn of_branch<'a>(env: Env<'a>, context: &'static Context, thread: Object<'a>, link: Link) -> Self {
        Handle::of_task(env, context, thread, Source::Branch(link))
    }

    pub fn of_task<'a>(env: Env<'a>, context: &'static Context, thread: Object<'a>, source: Source) -> Self {
        let work = match source {
            Source::Stray | Source::Backlog => Work::Stray,
            Source::Branch(Link { keeper: Keeper::Other(Given::AgainAndAgain), .. }) => Work::Repeating,
            Source::Branch(Link { kind: HandOffKind::Thread, .. }) => Work::WholeThread,
            _ => Work::Plain,
        };
        let thread = ThreadName::of(context.reader(env), thread);
        let branch = if let Source::Branch(link) = &source { Some(link.hand_off.branch()) } else { None };
        Handle { work, branch, ..Handle::new(context, Some(Origin { thread, source, serves: None })) }
    }

    /// Whether it records work that was handed off, and so may be a loop that serves others too.
    pub fn is_worker(&self) -> bool {
        let recording = &self.own.recording;
        let is_branch = if recording.depth() == 0 {
            self.own.state.awaited_branch().is_some()
        } else {
            recording.trunk() != recording.id()
        };
        (is_branch || self.work == Work::Stray) && self.turn.is_none() && self.scope.is_some()
    }

    pub fn as_caller(&self) -> Option<Caller> {
        let recording = &self.own.recording;
        (recording.depth() > 0).then(|| Caller { trunk: recording.trunk(), is_worker: self.is_worker() })
    }

    pub fn is_giving(&self) -> bool {
        self.givings.as_ref().is_some_and(|it| it.is_open())
    }

    pub fn exchange(&mut self) -> Option<Arc<Exchange>> {
        let shared =
            self.turn.as_ref().and_then(|turn| turn.recording(&mut self.own).map(|it| it.state.exchange().cloned()));
        shared.unwrap_or_else(|| self.own.state.exchange().cloned())
    }

    pub fn serves(&mut self, exchange: &Arc<Exchange>) -> bool {
        self.exchange().is_some_and(|own| Arc::ptr_eq(&own, exchange))
    }

    pub fn is_scope(&self, env: Env<'_>, object: Object<'_>) -> bool {
        self.scope.as_ref().is_some_and(|scope| scope.is(env, object))
    }

    pub fn of_turn(context: &'static Context, turn: Turn) -> Self {
        Handle { turn: Some(Box::new(turn)), ..Handle::new(context, None) }
    }

    /// Whether the innermost call is a coroutine's, and if so whether its exit ends the thread's turn.
    pub fn ends_turn(&self, token: Token) -> Option<bool> {
        self.turn.as_ref().filter(|_| self.own.recording.depth() <= 1).map(|turn| turn.ends_with(token))
    }

    /// False after a fault, a `stop` or a detach.
    #[inline(always)]
    pub fn may_record(&self) -> bool {
        self.context.catalog.recorder.is_running() && self.context.gate.stops.load(Relaxed) == self.stops
    }

    /// Runs one event, unless the thread is within another. It gives nothing once the recording is over.
    #[inline(always)]
    pub fn event<'a>(&mut self, env: Env<'a>, work: impl FnOnce(&mut Thread<'a, '_>) -> i32) -> Option<i32> {
        let Handle { context, own, turn, memory, counting, .. } = self.may_record().then_some(self)?;
        let mut shared: Option<MappedMutexGuard<'_, RecordingState>> = None;
        let current: &mut RecordingState = match turn.as_ref().map(|turn| turn.recording(own)) {
            Some(Some(mut guard)) => {
                guard.recording.place = own.recording.place.take().or(guard.recording.place);
                shared.insert(guard)
            }
            Some(None) if own.is_over() => return Some(0),
            _ => own,
        };
        let Some(result) = Thread::run((env, context), current, (memory.as_ref(), counting), work) else {
            return Some(0);
        };
        env.resume_stop();
        if context.statements.selected().any() && current.state.is_reading_secret() {
            // The probe then copies nothing, which keeps each value that has contents off the quick path.
            *memory = None;
        } else if memory.is_none() {
            *memory = Memory::borrow();
        }
        (!current.is_over()).then_some(result)
    }
}
