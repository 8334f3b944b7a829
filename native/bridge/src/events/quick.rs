//! Entries, returns and steps that take no more than a write to the ring: most of them. They call nothing of the JVM's and never
//! wait. Where there is more to do they do nothing, and the event takes the general way. A root's always do.

use calltape_format::ring::{Draft, PlainValues};
use calltape_format::value::Scalar;
use calltape_format::{MethodId, Step, StepKind};
use calltape_values::{Description, Slot, Value};

use super::thread::with_emitter;
use super::{Context, Handle};
use crate::catalog::{QuickPlan, StepSlot, carriers};
use crate::read::Memory;
use crate::threads::Token;

/// Nothing unless the call is within its budget. It returns whether counts must be written before its entry.
#[inline(always)]
pub fn spend(Handle { context, own, counting, .. }: &mut Handle, method: MethodId) -> Option<bool> {
    let depth = own.recording.depth();
    carriers::note_entry(method, depth);
    let plan = context.catalog.quick_plans.get(method).filter(|plan| depth > plan.floor())?;
    let has_room = own.state.budget(depth).is_none_or(|budget| budget.spend(method.0, plan.is_own()));
    has_room.then(|| counting.as_ref().is_some_and(|counting| counting.is_behind()))
}

/// For values without contents, which go straight into the ring. It takes the receiver's bits and the arguments', with
/// zero for those that the method lacks.
#[inline(always)]
pub fn enter_in_place<const N: usize>(handle: &mut Handle, method: MethodId, bits: [i64; N]) -> Option<Token> {
    let plan = plan_of(handle, method, bits)?;
    let values = plan.values(bits)?;
    with_emitter(handle.context, &mut handle.own.recording, |mut emitter| emitter.try_enter(method, values))?;
    Some(entered(handle, plan))
}

/// For any that the probe has copied whole.
#[inline(always)]
pub fn enter_drafted<const N: usize>(handle: &mut Handle, method: MethodId, bits: [i64; N]) -> Option<Token> {
    let plan = plan_of(handle, method, bits)?;
    let Handle { context, own, memory, .. } = handle;
    if plan.takes_key() {
        is_plain_key(context, *bits.get(1)?, copy_at(memory, 1)).then_some(())?;
    }
    with_emitter(context, &mut own.recording, |mut emitter| {
        emitter.try_enter_drafted(method, |draft| {
            plan.positions().try_for_each(|at| record(context, draft, plan.slot(at), *bits.get(at)?, memory, at))
        })
    })?;
    Some(entered(handle, plan))
}

#[inline(always)]
pub fn exit_in_place(handle: &mut Handle, token: Token, bits: i64) -> Option<()> {
    let slot = result_of(handle, token, bits)?;
    let value = PlainValues::new([(Slot::recipe(slot as u32), bits)], true, u8::from(slot != Slot::Void))?;
    with_emitter(handle.context, &mut handle.own.recording, |mut emitter| emitter.try_return(value))?;
    handle.own.state.is_in_own_code = token.caller_is_own();
    Some(())
}

#[inline(always)]
pub fn exit_drafted(handle: &mut Handle, token: Token, bits: i64) -> Option<()> {
    let slot = result_of(handle, token, bits)?;
    let Handle { context, own, memory, .. } = handle;
    with_emitter(context, &mut own.recording, |mut emitter| {
        emitter.try_return_drafted(|draft| context.encoder.try_record(draft, slot, bits, copy_at(memory, 0)))
    })?;
    own.state.is_in_own_code = token.caller_is_own();
    Some(())
}

#[inline(always)]
pub fn step(handle: &mut Handle, token: Token, step: Step) -> Option<()> {
    draft_step(handle, token, step, |_, _, _| Some(()))
}

#[inline(always)]
pub fn step_with_value(handle: &mut Handle, token: Token, method: MethodId, step: Step, bits: i64) -> Option<()> {
    draft_step(handle, token, step, |context, draft, memory| match slot_of_step(context, method, step) {
        StepSlot { slot, is_unread: true } => {
            draft.scalar(slot.scalar(bits));
            Some(())
        }
        StepSlot { slot, .. } => record_in_own_code(context, draft, slot, bits, memory, 0),
    })
}

/// Takes the value's bits, and those of its key or, if there is an index, of its array.
#[inline(always)]
pub fn step_beside(
    handle: &mut Handle,
    token: Token,
    method: MethodId,
    step: Step,
    [bits, other]: [i64; 2],
    index: Option<i32>,
) -> Option<()> {
    draft_step(handle, token, step, |context, draft, memory| {
        let StepSlot { slot, is_unread } = slot_of_step(context, method, step);
        // Only its array tells a byte from a boolean.
        (!is_unread && !matches!(slot, Slot::Withheld | Slot::Byte)).then_some(())?;
        (index.is_some() || is_plain_key(context, other, copy_at(memory, 1))).then_some(())?;
        record_in_own_code(context, draft, slot, bits, memory, 0)?;
        let Some(index) = index else { return record_in_own_code(context, draft, Slot::Object, other, memory, 1) };
        draft.scalar(Slot::Object.scalar(other));
        draft.scalar(Scalar::Int(index));
        Some(())
    })
}

#[inline(always)]
fn draft_step(
    handle: &mut Handle,
    token: Token,
    step: Step,
    values: impl FnOnce(&Context, &mut Draft, &Option<Memory>) -> Option<()>,
) -> Option<()> {
    let is_innermost = handle.may_record() && handle.own.recording.depth() == token.depth();
    (is_innermost && step.kind != StepKind::Caught).then_some(())?;
    let Handle { context, own, memory, .. } = handle;
    with_emitter(context, &mut own.recording, |mut emitter| {
        emitter.try_step(step, |draft| values(context, draft, memory))
    })
}

#[inline(always)]
fn slot_of_step(context: &Context, method: MethodId, step: Step) -> StepSlot {
    context.catalog.step_slot(method, step.instruction, context.statements.selected())
}

/// A library's small object is read there too, which takes JNI.
#[inline(always)]
fn record_in_own_code(
    context: &Context,
    draft: &mut Draft,
    slot: Slot,
    bits: i64,
    memory: &Option<Memory>,
    position: usize,
) -> Option<()> {
    (!(slot.is_object() && Description(bits).has_more())).then_some(())?;
    record(context, draft, slot as u32, bits, memory, position)
}

#[inline(always)]
fn plan_of<const N: usize>(handle: &Handle, method: MethodId, bits: [i64; N]) -> Option<QuickPlan> {
    let plan = handle.context.catalog.quick_plans.get(method)?;
    // A number may have that bit too.
    if Description(bits.iter().fold(0, |all, it| all | it)).has_more()
        && (plan.is_own() || handle.own.state.is_in_own_code)
    {
        (0..N)
            .all(|at| !Description(bits[at]).has_more() || !Slot::numbered(plan.slot(at)).is_object())
            .then_some(())?;
    }
    (handle.may_record() && handle.own.recording.depth() > plan.floor()).then_some(plan)
}

#[inline(always)]
fn entered(Handle { own, .. }: &mut Handle, plan: QuickPlan) -> Token {
    Token::with_result(own.recording.depth(), plan.result()).entering(plan.is_own(), &mut own.state.is_in_own_code)
}

#[inline(always)]
fn result_of(handle: &Handle, token: Token, bits: i64) -> Option<Slot> {
    let slot = token
        .result()
        .filter(|slot| !(Description(bits).has_more() && token.is_near_own_code() && slot.is_object()))?;
    let is_behind = handle.counting.as_ref().is_some_and(|counting| counting.is_behind());
    (handle.may_record() && handle.own.recording.depth() == token.depth() && token.depth() > 1 && !is_behind)
        .then_some(slot)
}

/// Takes the slot by its number. Nothing if the value takes JNI to read.
#[inline(always)]
fn record(
    context: &Context,
    draft: &mut Draft,
    slot: u32,
    bits: i64,
    memory: &Option<Memory>,
    position: usize,
) -> Option<()> {
    let plain = draft.try_plain(Slot::recipe(slot), bits);
    plain.or_else(|| context.encoder.try_record(draft, Slot::numbered(slot), bits, copy_at(memory, position)))
}

#[inline(always)]
fn copy_at(memory: &Option<Memory>, position: usize) -> &[u64] {
    memory.as_ref().map_or(&[], |memory| memory.of_value(position))
}

/// Whether it is known not to hide the other arguments.
#[inline(never)]
fn is_plain_key(context: &Context, bits: i64, words: &[u64]) -> bool {
    let key = Value::new(Slot::Object, bits, words);
    context.encoder.is_whole(Slot::Object, key) && context.encoder.is_plain_name(key)
}
