//! A Kotlin suspend function as one call.
//!
//! Suspend functions that call each other share a recording, which is a branch if plain code called the first. A call
//! that returns `COROUTINE_SUSPENDED` stays open, and its re-entries leave no event. It ends when it returns anything
//! else, or when the continuation that it was given is resumed: that covers tail calls, which are never re-entered.

use std::sync::Arc;

use calltape_format::MethodId;
use calltape_format::event::{Code, HandOffKind};
use calltape_format::value::Scalar;
use calltape_jvm::Object;
use calltape_values::Slot;

use super::Thread;
use crate::catalog::CoroutineRole;
use crate::read::{Operand, Reader, ThreadName};
use crate::threads::{Coroutine, SuspendCall, Ticket, Token};

/// How many suspend functions that are not recorded may lie between two that are.
const MAX_UNRECORDED_FRAMES: usize = 64;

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

/// A continuation, then the one that gets its function's result, and so on.
pub fn completions<'a>(reader: Reader<'a>, first: Object<'a>) -> impl Iterator<Item = Object<'a>> {
    reader.env.expect_locals(2 * MAX_UNRECORDED_FRAMES);
    let next = move |&continuation: &Object<'a>| reader.state_machine(continuation)?.reference("completion")?;
    std::iter::successors(Some(first), next).take(MAX_UNRECORDED_FRAMES)
}

impl<'a> Thread<'a, '_> {
    pub fn arrive(&mut self, method: MethodId, receiver: Operand<'a>, continuation: Object<'a>) -> Arrival<'a> {
        let facts = self.context.catalog.sites.get(method.0).facts();
        let machine = self.values.reader.state_machine(continuation);
        let label = machine.and_then(|machine| machine.number("label")).unwrap_or(0);
        // A state machine sets its label's sign only for the way back into its function. A lambda is its own.
        let (is_reentry, completion) = match facts.is_suspend_lambda() {
            true => (label != 0, machine.and_then(|machine| machine.reference("completion")?)),
            false => (label < 0, Some(continuation)),
        };
        if is_reentry && !facts.flow.is_empty() && !self.call_plan(method, receiver).is_excluded {
            let own_completion = machine.and_then(|machine| machine.reference("completion")?);
            self.state.linked().is_reentered = self.is_filed_under_first(own_completion.into_iter());
        }
        let is_left_out = is_reentry || self.is_real_call(method) || {
            let plan = self.call_plan(method, receiver);
            plan.is_excluded || self.leaves_out(plan)
        };
        let Some(completion) = completion.filter(|_| !is_left_out) else { return Arrival::Unrecorded };
        let is_for_it =
            self.state.awaited_branch().map_or(self.state.awaits_root(), |kind| kind == HandOffKind::Coroutine);
        match self.is_filed_under_first(completions(self.values.reader, completion)) {
            true => Arrival::SameCoroutine(completion),
            false if is_for_it => Arrival::FirstCall(completion),
            false => Arrival::FromPlainCode(completion),
        }
    }

    /// Whether the innermost call is the one that waits to give its result to the first of these that any does.
    fn is_filed_under_first(&self, mut continuations: impl Iterator<Item = Object<'a>>) -> bool {
        let (env, context) = (self.env(), self.context);
        let innermost = self.state.suspend_calls().last().filter(|call| call.depth == self.emitter.recording.depth());
        innermost.is_some_and(|call| {
            let find = |continuation| context.links.suspend_calls.newest(env, context.links.key(env, continuation));
            continuations.find_map(find).is_some_and(|(ticket, _)| Some(ticket) == call.ticket)
        })
    }

    /// The entry follows. It returns the depth that the call will have.
    pub fn announce_suspend_call(&mut self, completion: Object<'a>, coroutine: &Arc<Coroutine>) -> u32 {
        let (env, context) = (self.env(), self.context);
        self.begin_if_branch();
        let ticket = context.links.suspend_calls.insert(env, context.links.key(env, completion), Arc::clone(coroutine));
        if ticket.is_none() {
            context.note_full_table();
        }
        let (depth, linked) = (self.emitter.recording.depth() + 1, self.state.linked());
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
        let role = self.values.reader.coroutine_role(value);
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
            self.emitter.mark(Code::RESUME, 0, |draft| thread.draft(draft));
        }
        let Some(call) = self.state.suspend_calls().iter().find(|call| call.ticket == Some(ticket)) else { return };
        let depth = call.depth;
        while self.emitter.recording.depth() > depth {
            self.emitter.exit(Code::RETURN.with(Code::INFERRED), |draft| draft.scalar(Scalar::Missing));
        }
        if let Some(result) = result.filter(|_| self.emitter.recording.depth() == depth) {
            self.exit_with(result);
        }
        self.forget_ended_calls();
    }

    fn exit_with(&mut self, result: Operand<'a>) {
        self.watch_exit(self.values.reader.failure_in(result));
        let Thread { emitter, values, .. } = self;
        let slot = Slot::of(values.reader.catalog.options, "Ljava/lang/Object;");
        match (values.reader.coroutine_role(result), values.reader.failure_in(result)) {
            (_, Some(thrown)) => emitter.exit(Code::THROW, |draft| values.record(draft, Slot::Object, thrown)),
            (Some(CoroutineRole::Unit), _) => emitter.exit(Code::RETURN, |_| {}),
            _ => emitter.exit(Code::RETURN, |draft| values.record(draft, slot, result)),
        }
    }

    /// The thread's turn is over. Unless the coroutine `suspends`, the same thread goes on with it at once.
    pub fn leave_coroutine(&mut self, suspends: bool) {
        self.forget_ended_calls();
        if self.state.suspend_calls().is_empty() {
            self.end_branch();
        } else if suspends && !std::mem::replace(&mut self.state.linked().is_suspended, true) {
            self.emitter.mark(Code::SUSPEND, 0, |_| {});
        }
    }

    /// A call that began before the takeover may catch or write before it makes any call.
    pub fn begin_if_remnant(&mut self) {
        if self.state.is_remnant() {
            self.begin_if_branch();
        }
    }

    fn forget_ended_calls(&mut self) {
        let (env, context, depth) = (self.env(), self.context, self.emitter.recording.depth());
        while let Some(call) = self.state.linked().suspend_calls.pop_if(|call| call.depth > depth) {
            call.ticket.map(|ticket| context.links.suspend_calls.remove(env, ticket));
        }
    }
}
