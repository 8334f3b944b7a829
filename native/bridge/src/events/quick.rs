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
                plan.positions().try_for_each(|position| {
                    let is_key = position == 1 && plan.takes_key();
                    record(context, draft, plan.slot(position), (*bits.get(position)?, memory, position), is_key)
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
        in_place.or_else(|| pen.try_return_drafted(|draft| record(context, draft, slot, (bits, memory, 0), false)))
    })
}

/// Nothing if the value takes JNI to read, or if it is a key that hides the others.
#[inline(always)]
fn record(
    context: &Context,
    draft: &mut Draft,
    slot: Slot,
    (bits, memory, position): (i64, &Option<Memory>, usize),
    is_key: bool,
) -> Option<()> {
    let (encoder, words) = (&context.encoder, memory.as_ref().map_or(&[][..], |memory| memory.of_value(position)));
    let (value, key) = (Value::new(slot, bits, words), || Value::new(Slot::Object, bits, words));
    let is_quick = encoder.is_whole(slot, value)
        && !(is_key && (!encoder.is_whole(Slot::Object, key()) || encoder.is_secret_key(key())));
    is_quick.then(|| encoder.record(draft, slot, value))
}
