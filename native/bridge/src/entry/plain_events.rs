//! Entries and returns whose values are all in their bits or on the slate. They come through JNI or, on JDK 22 and
//! later, as critical downcalls, during which the JVM cannot reach a safepoint. So they call nothing of the JVM's and
//! never wait: where there is more to do than to write to the ring they answer `NOT_NOW`, and the probe sends the event
//! in full. A root's events always take more.

use calltape_format::MethodId;
use calltape_format::ring::PlainValues;
use calltape_recorder::Pen;
use jni_sys::JNINativeMethod;

use super::contained;
use super::events::method_id;
use super::handles::{LANE, with_handle, with_slate};
use crate::capture::{CallPlan, CopyWriter, Loaded, POSITIONS, Slate, Slot};
use crate::handle::Handle;
use crate::jvm::{Class, Env};
use crate::session::Session;
use crate::thread::Token;

const NOT_NOW: i32 = -2;

pub fn natives() -> [JNINativeMethod; 4] {
    super::natives! {
        c"enterPlain" c"(JIJJJJJ)I" => enter_through_jni,
        c"enterBrief" c"(JIJJ)I" => enter_brief_through_jni,
        c"exitPlain" c"(JIJ)I" => exit_through_jni,
        c"addressOf" c"(I)J" => address_of,
    }
}

#[inline(always)]
fn with_pen(handle: &mut Handle, work: impl FnOnce(&'static Session, Pen<'_>) -> Option<i32>) -> Option<i32> {
    let Handle { session, strand, .. } = handle.may_record().then_some(handle)?;
    let in_lane = LANE.try_with(move |lane| {
        let lane = &mut *lane.try_borrow_mut().ok()?;
        work(session, Pen { recorder: session.recorder, lane, recording: &mut strand.recording })
    });
    in_lane.ok()?
}

/// The first try at an event, which writes straight into the ring.
#[inline(always)]
fn in_place(handle: i64, work: impl FnOnce(&'static Session, Pen<'_>) -> Option<i32>) -> Option<i32> {
    contained(None, move || with_handle(handle, move |handle| with_pen(handle, work))?)
}

/// The second, for values that take more than a word.
#[inline(always)]
fn drafted(handle: i64, work: impl FnOnce(CopyWriter, Pen<'_>, Option<&Slate>) -> Option<i32>) -> i32 {
    let attempt = move |handle: &mut Handle, slate: &mut Option<Slate>| {
        with_pen(handle, |session, pen| work(CopyWriter(session), pen, slate.as_ref()))
    };
    contained(None, move || with_slate(handle, attempt)?).unwrap_or(NOT_NOW)
}

#[inline(always)]
fn enter_in_place<const N: usize>(handle: i64, method: MethodId, bits: [i64; N]) -> Option<i32> {
    in_place(handle, move |session, mut pen| {
        let plan = session.plain_plans.get(method).filter(|plan| pen.recording.depth() > plan.floor())?;
        pen.try_enter(method, plan.values(bits)?)?;
        Some(Token::with_result(pen.recording.depth(), plan.result()).0)
    })
}

#[inline(never)]
fn enter_drafted(handle: i64, method: MethodId, bits: [i64; POSITIONS]) -> i32 {
    drafted(handle, |copies, mut pen, slate| {
        let plan = CallPlan::known(copies.0, method).filter(|plan| pen.recording.depth() > plan.floor())?;
        let loaded = |position: usize, slot| Loaded::on(slate, position, slot, bits[position]);
        plan.plain_slots()?;
        let has_secret_key = plan.takes_key() && copies.is_secret_key(loaded(1, Slot::Object))?;
        let slots = plan.slots(|| has_secret_key);
        pen.try_enter_drafted(method, |draft| {
            for position in plan.positions() {
                let slot = slots.operands[position];
                copies.record(draft, slot, loaded(position, slot))?;
            }
            Some(())
        })?;
        Some(Token::new(pen.recording.depth(), Some(slots.result)).0)
    })
}

/// How to record the result, if the token is that of the innermost call.
#[inline(always)]
fn result_slot(pen: &Pen<'_>, token: Token) -> Option<Slot> {
    token.result().filter(|_| pen.recording.depth() == token.depth() && token.depth() > 1)
}

#[inline(never)]
fn exit_drafted(handle: i64, token: Token, bits: i64) -> i32 {
    drafted(handle, |copies, mut pen, slate| {
        let slot = result_slot(&pen, token)?;
        pen.try_return_drafted(|draft| copies.record(draft, slot, Loaded::on(slate, 0, slot, bits))).map(|()| 0)
    })
}

#[inline(never)]
extern "C" fn enter(handle: i64, method: i32, receiver: i64, b0: i64, b1: i64, b2: i64, b3: i64) -> i32 {
    let method = method_id(method);
    enter_in_place(handle, method, [receiver, b0, b1, b2, b3])
        .unwrap_or_else(|| enter_drafted(handle, method, [receiver, b0, b1, b2, b3]))
}

#[inline(never)]
extern "C" fn enter_brief(handle: i64, method: i32, receiver: i64, b0: i64) -> i32 {
    let method = method_id(method);
    enter_in_place(handle, method, [receiver, b0])
        .unwrap_or_else(|| enter_drafted(handle, method, [receiver, b0, 0, 0, 0]))
}

#[inline(never)]
extern "C" fn exit(handle: i64, token: i32, bits: i64) -> i32 {
    let attempt = move |_, mut pen: Pen<'_>| {
        let slot = result_slot(&pen, Token(token))?;
        let value = PlainValues::new([(Slot::recipe(slot as u32), bits)], true, u8::from(slot != Slot::Void))?;
        pen.try_return(value).map(|()| 0)
    };
    in_place(handle, attempt).unwrap_or_else(|| exit_drafted(handle, Token(token), bits))
}

extern "system" fn enter_through_jni(
    _: Env<'_>,
    _: Class<'_>,
    handle: i64,
    method: i32,
    receiver: i64,
    b0: i64,
    b1: i64,
    b2: i64,
    b3: i64,
) -> i32 {
    enter(handle, method, receiver, b0, b1, b2, b3)
}

extern "system" fn enter_brief_through_jni(
    _: Env<'_>,
    _: Class<'_>,
    handle: i64,
    method: i32,
    receiver: i64,
    b0: i64,
) -> i32 {
    enter_brief(handle, method, receiver, b0)
}

extern "system" fn exit_through_jni(_: Env<'_>, _: Class<'_>, handle: i64, token: i32, bits: i64) -> i32 {
    exit(handle, token, bits)
}

/// The functions are numbered as in the probe's `Downcalls`.
extern "system" fn address_of(_: Env<'_>, _: Class<'_>, function: i32) -> i64 {
    let functions = [enter as *const (), enter_brief as *const (), exit as *const ()];
    functions.get(function as usize).map_or(0, |function| function.expose_provenance() as i64)
}
