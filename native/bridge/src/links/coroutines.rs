//! A Kotlin suspend function as one call.
//!
//! Suspend functions that call each other share a recording, which is a branch if plain code called the first. A call
//! that returns `COROUTINE_SUSPENDED` stays open, and its re-entries leave no event. It ends when it returns anything
//! else, or when the continuation that it was given is resumed: that covers tail calls, which are never re-entered.

use std::sync::Arc;
use std::time::Duration;

use calltape_format::MethodId;
use calltape_format::event::{Code, HandOffKind};
use calltape_format::value::Scalar;
use parking_lot::{Condvar, MappedMutexGuard, Mutex, MutexGuard};

use super::{Link, Ticket};
use crate::capture::{Capture, CoroutineRole, Operand, Slot};
use crate::handle::Strand;
use crate::jvm::Object;
use crate::start::{Origin, Source, ThreadName};
use crate::state::State;
use crate::thread::{Thread, Token};

/// A coroutine may be resumed while its last thread is still on the way out. That takes microseconds, unless it blocks.
const PATIENCE: Duration = Duration::from_millis(100);
/// How many suspend functions that are not recorded may lie between two that are.
const MAX_UNRECORDED_FRAMES: usize = 64;

/// A recording that moves between threads.
pub struct Coroutine {
    house: Mutex<House>,
    vacated: Condvar,
}

struct House {
    strand: Strand,
    /// Counts the tenancies. Only the latest may record.
    tenant: u32,
    occupant: Option<ThreadName>,
    /// For the tenants that were still there when the next came, until they take theirs.
    remnants: Vec<(u32, Strand)>,
}

/// One thread's turn with a coroutine.
pub struct Tenancy {
    pub coroutine: Arc<Coroutine>,
    number: u32,
    /// The depth of the call whose return ends the turn. Otherwise a hook does.
    pub first_depth: Option<u32>,
}

pub struct SuspendCall {
    depth: u32,
    ticket: Option<Ticket>,
}

/// What the entry of a suspend function turns out to be.
pub enum Arrival<'a> {
    /// A re-entry, or a call that is left out.
    Unrecorded,
    /// With the continuation that gets its result.
    SameCoroutine(Object<'a>),
    /// The recording was begun for it.
    FirstCall(Object<'a>),
    FromPlainCode(Object<'a>),
}

impl Tenancy {
    pub fn first(strand: Strand, thread: &ThreadName) -> Self {
        let house = Mutex::new(House { strand, tenant: 0, occupant: Some(thread.clone()), remnants: Vec::new() });
        Tenancy { coroutine: Arc::new(Coroutine { house, vacated: Condvar::new() }), number: 0, first_depth: None }
    }

    /// If the last tenant does not leave, or is further down this thread's stack, it goes on in a branch of the call
    /// that it is in. `hand_off` makes the link for that.
    pub fn next(
        coroutine: Arc<Coroutine>,
        thread: &ThreadName,
        hand_off: impl FnOnce(&mut Strand) -> Option<Link>,
    ) -> Self {
        let mut house = coroutine.house.lock();
        let is_anothers = |house: &mut House| house.occupant.as_ref().is_some_and(|occupant| occupant.id != thread.id);
        coroutine.vacated.wait_while_for(&mut house, is_anothers, PATIENCE);
        if let Some(thread) = house.occupant.replace(thread.clone())
            && let Some(link) = hand_off(&mut house.strand)
        {
            let mut state = State::before(Some(Origin { thread, source: Source::Branch(link), serves: None }));
            state.linked().is_remnant = true;
            let remnant = (house.tenant, Strand { state, ..Strand::default() });
            house.remnants.push(remnant);
        }
        house.tenant = house.tenant.wrapping_add(1);
        let number = house.tenant;
        drop(house);
        Tenancy { coroutine, number, first_depth: None }
    }

    /// Nothing once another has taken over. Then `own` becomes the branch for what is left of this turn.
    pub fn strand(&self, own: &mut Strand) -> Option<MappedMutexGuard<'_, Strand>> {
        let mut house = self.coroutine.house.lock();
        if let Some(index) = house.remnants.iter().position(|(tenant, _)| *tenant == self.number) {
            (_, *own) = house.remnants.swap_remove(index);
        }
        (house.tenant == self.number).then(|| MutexGuard::map(house, |house| &mut house.strand))
    }

    pub fn ends_with(&self, token: Token) -> bool {
        token.is_recorded() && self.first_depth == Some(token.depth())
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        let mut house = self.coroutine.house.lock();
        house.remnants.retain(|(tenant, _)| *tenant != self.number);
        if house.tenant == self.number {
            house.occupant = None;
            self.coroutine.vacated.notify_all();
        }
    }
}

/// A continuation, then the one that gets its function's result, and so on.
pub fn completions<'a>(capture: &Capture<'a>, first: Object<'a>) -> impl Iterator<Item = Object<'a>> {
    capture.env.expect_locals(2 * MAX_UNRECORDED_FRAMES);
    let next = |&continuation: &Object<'a>| capture.state_machine(continuation)?.reference("completion")?;
    std::iter::successors(Some(first), next).take(MAX_UNRECORDED_FRAMES)
}

impl<'a> Thread<'a, '_> {
    pub fn arrive(&mut self, method: MethodId, receiver: Operand<'a>, continuation: Object<'a>) -> Arrival<'a> {
        let facts = &self.capture.session.sites.get(method.0).facts;
        let machine = self.capture.state_machine(continuation);
        let label = machine.and_then(|machine| machine.number("label")).unwrap_or(0);
        // A state machine sets its label's sign only for the way back into its function. A lambda is its own.
        let (is_reentry, completion) = match facts.is_suspend_lambda() {
            true => (label != 0, machine.and_then(|machine| machine.reference("completion")?)),
            false => (label < 0, Some(continuation)),
        };
        let is_left_out = is_reentry || self.is_real_call(method) || {
            let plan = self.capture.call_plan(method, receiver);
            plan.is_excluded || self.leaves_out(plan)
        };
        let Some(completion) = completion.filter(|_| !is_left_out) else { return Arrival::Unrecorded };
        let is_for_it =
            self.state.awaited_branch().map_or(self.state.awaits_root(), |kind| kind == HandOffKind::Coroutine);
        match self.is_called_by_innermost(completion) {
            true => Arrival::SameCoroutine(completion),
            false if is_for_it => Arrival::FirstCall(completion),
            false => Arrival::FromPlainCode(completion),
        }
    }

    fn is_called_by_innermost(&self, completion: Object<'a>) -> bool {
        let (env, session) = (self.capture.env, self.capture.session);
        let innermost = self.state.suspend_calls().last().filter(|call| call.depth == self.pen.recording.depth());
        innermost.is_some_and(|call| {
            let find = |continuation| session.links.suspend_calls.newest(env, session.key(env, continuation));
            completions(&self.capture, completion).find_map(find).is_some_and(|(ticket, _)| Some(ticket) == call.ticket)
        })
    }

    /// The entry follows. It returns the depth that the call will have.
    pub fn announce_suspend_call(&mut self, completion: Object<'a>, coroutine: &Arc<Coroutine>) -> u32 {
        let (env, session) = (self.capture.env, self.capture.session);
        self.begin_if_branch();
        let ticket = session.links.suspend_calls.insert(env, session.key(env, completion), Arc::clone(coroutine));
        if ticket.is_none() {
            session.note_full_table();
        }
        let (depth, linked) = (self.pen.recording.depth() + 1, self.state.linked());
        linked.suspend_calls.push(SuspendCall { depth, ticket });
        linked.is_announced = true;
        depth
    }

    /// An exit within a coroutine.
    pub fn exit_or_suspend(&mut self, token: Token, threw: bool, value: Operand<'a>) {
        if self.state.is_remnant() {
            // The call began before the takeover, which has ended it.
            return;
        }
        let role = self.capture.coroutine_role(value);
        let innermost = self.state.suspend_calls().last().map_or(0, |call| call.depth);
        if role == Some(CoroutineRole::Suspension) && innermost >= token.depth() {
            return;
        }
        let is_unit = role == Some(CoroutineRole::Unit) && innermost == token.depth();
        self.exit(if is_unit { token.without_result() } else { token }, threw, value);
        self.forget_ended_calls();
    }

    /// Goes on within the call that has this ticket, or after it if there is a result for it.
    pub fn resume(&mut self, ticket: Ticket, result: Option<Operand<'a>>, thread: &ThreadName) {
        if std::mem::take(&mut self.state.linked().is_suspended) {
            self.pen.mark(Code::RESUME, 0, |draft| thread.draft(draft));
        }
        let Some(call) = self.state.suspend_calls().iter().find(|call| call.ticket == Some(ticket)) else { return };
        let depth = call.depth;
        while self.pen.recording.depth() > depth {
            self.pen.exit(Code::RETURN.with(Code::INFERRED), |draft| draft.scalar(Scalar::Missing));
        }
        if let Some(result) = result.filter(|_| self.pen.recording.depth() == depth) {
            self.exit_with(result);
        }
        self.forget_ended_calls();
    }

    fn exit_with(&mut self, result: Operand<'a>) {
        self.watch_exit(self.capture.failure_in(result));
        let Thread { pen, capture, .. } = self;
        let slot = Slot::of(&capture.session.options, "Ljava/lang/Object;");
        match (capture.coroutine_role(result), capture.failure_in(result)) {
            (_, Some(thrown)) => pen.exit(Code::THROW, |draft| capture.record(draft, Slot::Object, thrown)),
            (Some(CoroutineRole::Unit), _) => pen.exit(Code::RETURN, |_| {}),
            _ => pen.exit(Code::RETURN, |draft| capture.record(draft, slot, result)),
        }
    }

    /// The thread's turn is over. Unless the coroutine `suspends`, the same thread goes on with it at once.
    pub fn leave_coroutine(&mut self, suspends: bool) {
        self.forget_ended_calls();
        if self.state.suspend_calls().is_empty() {
            self.end_branch();
        } else if suspends && !std::mem::replace(&mut self.state.linked().is_suspended, true) {
            self.pen.mark(Code::SUSPEND, 0, |_| {});
        }
    }

    /// A call that began before the takeover may catch or write before it makes any call.
    pub fn begin_if_remnant(&mut self) {
        if self.state.is_remnant() {
            self.begin_if_branch();
        }
    }

    fn forget_ended_calls(&mut self) {
        let (env, session, depth) = (self.capture.env, self.capture.session, self.pen.recording.depth());
        while let Some(call) = self.state.linked().suspend_calls.pop_if(|call| call.depth > depth) {
            call.ticket.map(|ticket| session.links.suspend_calls.remove(env, ticket));
        }
    }
}
