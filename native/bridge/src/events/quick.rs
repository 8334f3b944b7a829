//! Entries and returns that take no more than a write to the ring: most of them. They call nothing of the JVM's and never
//! wait. Where there is more to do they do nothing, and the event takes the general way. A root's always do.

use calltape_format::MethodId;
use calltape_format::ring::{Draft, PlainValues};
use calltape_values::{Slot, Value};

use super::thread::with_pen;
use super::{Context, Handle};
use crate::read::Memory;
use crate::threads::Token;

/// Takes the receiver's bits and the arguments', with zero for those that the method lacks.
#[inline(always)]
pub fn enter<const N: usize>(handle: &mut Handle, method: MethodId, bits: [i64; N]) -> Option<Token> {
    let Handle { context, own, memory, .. } = handle.may_record().then_some(handle)?;
    let plan = context.catalog.quick_plans.get(method).filter(|plan| own.recording.depth() > plan.floor())?;
    with_pen(context, &mut own.recording, |mut pen| {
        let in_place = plan.values(bits).and_then(|values| pen.try_enter(method, values));
        in_place.or_else(|| {
            pen.try_enter_drafted(method, |draft| {
                if plan.takes_key() {
                    is_plain_key(context, *bits.get(1)?, copy_at(memory, 1)).then_some(())?;
                }
                let mut values =
                    bits.into_iter().enumerate().filter(|(position, _)| plan.positions().contains(position));
                values.try_for_each(|(position, bits)| {
                    record(context, draft, plan.slot(position), bits, memory, position)
                })
            })
        })?;
        Some(Token::with_result(pen.recording.depth(), plan.result()))
    })
}

#[inline(always)]
pub fn exit(handle: &mut Handle, token: Token, bits: i64) -> Option<()> {
    let Handle { context, own, memory, .. } = handle.may_record().then_some(handle)?;
    let slot = token.result().filter(|_| own.recording.depth() == token.depth() && token.depth() > 1)?;
    with_pen(context, &mut own.recording, |mut pen| {
        let in_place = PlainValues::new([(Slot::recipe(slot as u32), bits)], true, u8::from(slot != Slot::Void));
        let in_place = in_place.and_then(|value| pen.try_return(value));
        in_place.or_else(|| {
            pen.try_return_drafted(|draft| context.encoder.try_record(draft, slot, bits, copy_at(memory, 0)))
        })
    })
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
    context.encoder.is_whole(Slot::Object, key) && !context.encoder.is_secret_key(key)
}
