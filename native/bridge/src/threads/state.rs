//! What goes with a recording besides its numbers. A million threads may each have one, so the rare parts are boxed.

use std::sync::Arc;

use calltape_format::definition::{Span, SpanKind};
use calltape_format::event::HandOffKind;
use calltape_format::ring::Draft;
use calltape_format::{MethodId, StackId};
use calltape_recorder::Recording;
use calltape_secrets::Outcome;
use calltape_values::Snapshot;

use super::{Exchange, Lineage, Link, Origin, Source, Ticket};
use crate::policy::Budget;
use crate::read::ThreadName;

/// One recording, and all that goes with it from thread to thread.
#[derive(Default)]
pub struct RecordingState {
    pub recording: Recording,
    pub state: State,
}

impl RecordingState {
    /// Whether it has no open call, and waits for none.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.recording.depth() == 0 && !self.state.awaits_calls()
    }
}

#[derive(Default)]
pub struct State {
    /// Until the root is entered.
    origin: Option<Box<Origin>>,
    /// The arguments after the fourth, of the method that is about to be entered.
    pub further_arguments: Option<Box<Staged>>,
    /// A container that will be the root, if a call is made before it ends.
    pub waiting_container: Option<Box<Span>>,
    /// Those that are open, each with its depth, outermost first.
    pub enclosures: Vec<(u32, Enclosure)>,
    /// Whether the innermost woven method is of an own class.
    pub is_in_own_code: bool,
    linked: Option<Box<Linked>>,
}

/// A method's are either all in the draft, or all among the copies.
#[derive(Default)]
pub struct Staged {
    pub method: MethodId,
    pub draft: Draft,
    pub copies: Vec<Snapshot>,
}

impl Staged {
    pub fn has(&self, method: MethodId, count: usize) -> bool {
        self.method == method && self.draft.value_count() + self.copies.len() == count
    }

    pub fn clear(&mut self) {
        self.draft.clear();
        self.copies.clear();
    }
}

pub enum Enclosure {
    Span(Box<Span>),
    Assertion,
    /// One that a test framework has called.
    Constructor,
    /// It has a budget of its own.
    SetUp,
    /// It returns a statement or a result set, or something of a column.
    Jdbc(Box<Outcome>),
}

/// A spy's method that is about to be entered again. It may be one that is not woven, so the next entry need not be its.
pub struct RealCall {
    pub class: String,
    pub method: String,
}

pub struct SuspendCall {
    pub depth: u32,
    pub ticket: Option<Ticket>,
}

/// For a budget, a coroutine, a periodic task, a request, a spy, or a test that changes threads.
#[derive(Default)]
pub struct Linked {
    pub lineage: Lineage,
    /// Each with the depth of the call that it holds in, outermost first.
    budgets: Vec<(u32, Option<Arc<Budget>>)>,
    real_call: Option<Box<RealCall>>,
    /// The depths of the open calls that have lost steps.
    lost_steps: Vec<u32>,
    /// Outermost first.
    pub suspend_calls: Vec<SuspendCall>,
    /// The last of those is about to be entered. Any other entry of a suspend function leaves no event.
    pub is_announced: bool,
    /// The last of those is about to be entered again.
    pub is_reentered: bool,
    pub is_suspended: bool,
    /// It is the branch for what a thread still does after another has taken its coroutine over.
    pub is_remnant: bool,
    /// The thread that a test's listener has last brought it to.
    pub roams_on: Option<i64>,
    /// How many objects it has put on queues or taken from them.
    pub queue_events: u32,
}

impl State {
    pub fn before(origin: Option<Origin>) -> Self {
        State { origin: origin.map(Box::new), ..State::default() }
    }

    pub fn clear_further_arguments(&mut self) {
        self.further_arguments.iter_mut().for_each(|staged| staged.clear());
    }

    pub fn take_origin(&mut self) -> Option<Box<Origin>> {
        self.origin.take()
    }

    /// Of a branch that has not begun, and so can still be another's.
    pub fn take_awaited_link(&mut self) -> Option<Link> {
        match self.origin.take_if(|origin| matches!(origin.source, Source::Branch(_)))?.source {
            Source::Branch(link) => Some(link),
            _ => None,
        }
    }

    /// Whether it goes on although no call is open.
    pub fn awaits_calls(&self) -> bool {
        self.waiting_container.is_some() || self.awaited_branch().is_some()
    }

    pub fn awaits_root(&self) -> bool {
        self.origin.is_some() && !self.awaits_calls()
    }

    pub fn awaits_own_call(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| matches!(origin.source, Source::Backlog))
    }

    pub fn awaited_branch(&self) -> Option<HandOffKind> {
        match &self.origin.as_ref()?.source {
            Source::Branch(link) => Some(link.kind),
            Source::Stray | Source::Backlog => Some(HandOffKind::Task),
            Source::Root(..) => None,
        }
    }

    pub fn awaited_thread(&self) -> Option<&ThreadName> {
        Some(&self.origin.as_ref()?.thread)
    }

    /// The recording, which has not begun, serves this request.
    pub fn serve(&mut self, exchange: Arc<Exchange>) {
        if let Some(origin) = &mut self.origin {
            origin.serves = Some(exchange);
        }
    }

    /// The request that it serves, or will serve once it has begun.
    pub fn exchange(&self) -> Option<&Arc<Exchange>> {
        match self.origin.as_deref() {
            Some(Origin { source: Source::Branch(link), .. }) => link.lineage.exchange.as_ref(),
            Some(origin) => origin.serves.as_ref(),
            None => self.linked.as_ref()?.lineage.exchange.as_ref(),
        }
    }

    pub fn await_on(&mut self, thread: ThreadName) {
        if let Some(origin) = &mut self.origin {
            origin.thread = thread;
        }
    }

    /// Makes a branch that has not begun a recording of its own, as each test must be.
    pub fn leave_trunk(&mut self, root: MethodId) {
        if let Some(origin) = self.origin.as_mut().filter(|origin| !matches!(origin.source, Source::Root(..))) {
            origin.source = Source::Root(root, StackId(0));
        }
    }

    /// Whether the innermost call is an assertion, or a test whose own code has not been entered.
    pub fn is_in_framework(&self, depth: u32) -> bool {
        match self.innermost(depth) {
            Some(Enclosure::Span(span)) => span.kind() != SpanKind::Block,
            innermost => matches!(innermost, Some(Enclosure::Assertion)),
        }
    }

    pub fn is_in_set_up(&self) -> bool {
        self.enclosures.iter().any(|(_, enclosure)| matches!(enclosure, Enclosure::SetUp))
    }

    /// Whether a driver is fetching the rows of a statement that selects one, or taking it from a row.
    pub fn is_reading_secret(&self) -> bool {
        self.enclosures.iter().any(|(_, enclosure)| matches!(enclosure, Enclosure::Jdbc(outcome) if outcome.veils()))
    }

    /// Whether the framework itself calls what is entered now, as opposed to a test or its set-up.
    pub fn is_at_test_root(&self, depth: u32) -> bool {
        self.waiting_container.is_some() || depth == 1 && self.is_in_framework(depth)
    }

    /// Whether such a hand-off only moves a test framework's own work. Its threads may go on with other tests.
    pub fn is_frameworks(&self, kind: HandOffKind, depth: u32) -> bool {
        let Some(Enclosure::Span(span)) = self.innermost(depth) else { return false };
        let roams = self.linked.as_ref().is_some_and(|linked| linked.roams_on.is_some());
        match span.kind() {
            SpanKind::Block => false,
            SpanKind::Test => roams && !matches!(kind, HandOffKind::Inline | HandOffKind::Coroutine),
            SpanKind::Container => kind != HandOffKind::Inline,
        }
    }

    fn innermost(&self, depth: u32) -> Option<&Enclosure> {
        self.enclosures.last().filter(|(enclosed, _)| *enclosed == depth).map(|(_, enclosure)| enclosure)
    }

    pub fn linked(&mut self) -> &mut Linked {
        self.linked.get_or_insert_default()
    }

    pub fn real_call(&self) -> Option<&RealCall> {
        self.linked.as_ref()?.real_call.as_deref()
    }

    pub fn expect_real_call(&mut self, call: Option<Box<RealCall>>) {
        if call.is_some() || self.linked.is_some() {
            self.linked().real_call = call;
        }
    }

    pub fn is_remnant(&self) -> bool {
        self.linked.as_ref().is_some_and(|linked| linked.is_remnant)
    }

    pub fn lineage(&self) -> Lineage {
        self.linked.as_ref().map(|linked| linked.lineage.clone()).unwrap_or_default()
    }

    pub fn inherit(&mut self, lineage: Lineage) {
        if lineage.exchange.is_some() || lineage.earlier_runs > 0 {
            self.linked().lineage = lineage;
        }
    }

    /// The one that holds at this depth.
    #[inline]
    pub fn budget(&self, depth: u32) -> Option<&Arc<Budget>> {
        self.linked.as_ref()?.budgets.iter().rfind(|(from, _)| *from <= depth)?.1.as_ref()
    }

    /// For the call at this depth, and all under it.
    pub fn set_budget(&mut self, depth: u32, budget: Option<Arc<Budget>>) {
        if budget.is_some() || self.budget(depth).is_some() {
            self.end_budgets_under(depth - 1);
            self.linked().budgets.push((depth, budget));
        }
    }

    #[inline]
    pub fn end_budgets_under(&mut self, depth: u32) {
        if let Some(linked) = &mut self.linked {
            while linked.budgets.pop_if(|(from, _)| *from > depth).is_some() {}
        }
    }

    pub fn lose_step_at(&mut self, depth: u32) {
        let depths = &mut self.linked().lost_steps;
        if let Err(index) = depths.binary_search(&depth) {
            depths.insert(index, depth);
        }
    }

    /// Whether the call at this depth has lost any. It forgets that, and the deeper calls.
    #[inline(always)]
    pub fn take_lost_steps(&mut self, depth: u32) -> bool {
        let Some(linked) = &mut self.linked else { return false };
        std::iter::from_fn(|| linked.lost_steps.pop_if(|lost| *lost >= depth)).last() == Some(depth)
    }

    pub fn suspend_calls(&self) -> &[SuspendCall] {
        self.linked.as_ref().map_or(&[], |linked| &linked.suspend_calls)
    }
}
