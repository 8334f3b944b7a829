//! The native methods of the probe's `Bridge`, which recording threads call.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::definition::{Lack, Note};
use calltape_format::{MethodId, SiteId};
use jni_sys::JNINativeMethod;

use super::handles::{self, ENDED, event, event_giving, with_handle};
use super::parameters::StringParameter;
use super::{contained, in_session, session};
use crate::capture::{Capture, Description, Operand};
use crate::handle::Handle;
use crate::jvm::{Class, Env, Object};
use crate::start::{self, Origin, Verdict};
use crate::thread::Token;

const NEVER: i64 = 1;

pub type Ref<'a> = Option<Object<'a>>;

pub fn natives() -> [JNINativeMethod; 12] {
    super::natives! {
        c"open" c"(ILjava/lang/Object;Ljava/lang/Thread;Ljava/lang/String;)J" => open,
        c"outerOf" c"(J)J" => outer_of,
        c"hasStopped" c"(J)Z" => has_stopped,
        c"release" c"(J)V" => release,
        c"plan" c"(Ljava/lang/Class;)[J" => plan,
        c"heapWasFull" c"()V" => heap_was_full,
        c"stackOverflowed" c"()V" => stack_overflowed,
        c"enter" c"(JIJLjava/lang/Object;JLjava/lang/Object;JLjava/lang/Object;JLjava/lang/Object;JLjava/lang/Object;)I" => enter,
        c"stageArgument" c"(JIIJLjava/lang/Object;)V" => stage_argument,

        c"exit" c"(JIZJLjava/lang/Object;)I" => exit,
        c"caught" c"(JIIJLjava/lang/Object;)I" => caught,
        c"wrote" c"(JIJLjava/lang/Object;JLjava/lang/Object;)V" => wrote,
    }
}

#[inline(always)]
pub fn operand(bits: i64, object: Ref<'_>) -> Operand<'_> {
    // SAFETY: the probe passes an object together with its description.
    unsafe { Operand::new(bits, object) }
}

/// The sign bit only says that the method may be a start method.
#[inline(always)]
pub fn method_id(id: i32) -> MethodId {
    MethodId((id & i32::MAX) as u32)
}

/// Returns the handle of a new recording, zero if the method does not start one now, or `NEVER`.
extern "system" fn open<'a>(
    env: Env<'a>,
    _: Class<'a>,
    method: i32,
    receiver: Ref<'a>,
    thread: Object<'a>,
    traceparent: StringParameter<'a>,
) -> i64 {
    in_session(NEVER, |session| {
        // Read first, so that a stop during the decision ends the recording.
        let stops = session.gate.stops.load(Relaxed);
        let verdict = start::consider(&Capture::new(env, session), method_id(method), receiver, thread);
        env.resume_stop();
        match verdict {
            _ if env.is_throwing() => 0,
            Verdict::Start(origin) => {
                let origin = Origin { serves: traceparent.traceparent(env), ..*origin };
                handles::publish(Handle { stops, ..Handle::new(session, Some(origin)) })
            }
            Verdict::NotNow => 0,
            Verdict::Never => NEVER,
        }
    })
}

extern "system" fn outer_of(_: Env<'_>, _: Class<'_>, handle: i64) -> i64 {
    with_handle(handle, |handle| handle.outer).unwrap_or(0)
}

extern "system" fn has_stopped(_: Env<'_>, _: Class<'_>, handle: i64) -> bool {
    with_handle(handle, |handle| !handle.may_record()).unwrap_or(false)
}

extern "system" fn release(env: Env<'_>, _: Class<'_>, handle: i64) {
    if handle != 0 {
        contained((), || handles::free(env, handle));
    }
}

/// Returns the class's description and its loads. It works even when recording has stopped.
extern "system" fn plan<'a>(env: Env<'a>, _: Class<'a>, class: Class<'a>) -> Ref<'a> {
    let session = session();
    let plan = contained(None, || session.map(|session| session.types.plan_for_probe(env, session, class)));
    let plan = env.new_long_array(&plan.unwrap_or_else(|| vec![Description::UNKNOWN.0]))?;
    env.resume_stop();
    Some(plan)
}

extern "system" fn heap_was_full(_: Env<'_>, _: Class<'_>) {
    let note = "the heap was full, so some objects are recorded without their type and contents";
    in_session((), |session| session.add_note(Note::of_loss(Lack::Values, note)));
}

extern "system" fn stack_overflowed(_: Env<'_>, _: Class<'_>) {
    contained((), crate::weave::tell_of_overflow);
}

/// Returns the call's token.
extern "system" fn enter<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    method: i32,
    receiver_bits: i64,
    receiver: Ref<'a>,
    b0: i64,
    r0: Ref<'a>,
    b1: i64,
    r1: Ref<'a>,
    b2: i64,
    r2: Ref<'a>,
    b3: i64,
    r3: Ref<'a>,
) -> i32 {
    let operands =
        [operand(receiver_bits, receiver), operand(b0, r0), operand(b1, r1), operand(b2, r2), operand(b3, r3)];
    event_giving(env, handle, |thread| thread.enter(method_id(method), &operands).0)
}

extern "system" fn stage_argument<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    method: i32,
    index: i32,
    bits: i64,
    object: Ref<'a>,
) {
    event(env, handle, |thread| {
        thread.stage_argument(method_id(method), index as usize, operand(bits, object));
    });
}

extern "system" fn exit<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    token: i32,
    threw: bool,
    bits: i64,
    object: Ref<'a>,
) -> i32 {
    let (token, value) = (Token(token), operand(bits, object));
    match with_handle(handle, |handle| handle.ends_turn(token)).flatten() {
        None => event(env, handle, |thread| thread.exit(token, threw, value)),
        Some(ends_turn) => exit_in_coroutine(env, handle, (token, threw, value), ends_turn),
    }
}

#[inline(never)]
fn exit_in_coroutine<'a>(
    env: Env<'a>,
    handle: i64,
    (token, threw, value): (Token, bool, Operand<'a>),
    ends_turn: bool,
) -> i32 {
    let outcome = event(env, handle, |thread| {
        thread.exit_or_suspend(token, threw, value);
        if ends_turn {
            thread.leave_coroutine(true);
        }
    });
    if ends_turn { ENDED } else { outcome }
}

/// The exception is null at the start of a finally block.
extern "system" fn caught<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    token: i32,
    site: i32,
    bits: i64,
    exception: Ref<'a>,
) -> i32 {
    event(env, handle, |thread| {
        thread.caught(Token(token), SiteId(site as u32), operand(bits, exception));
    })
}

/// At a reflective site the value is the `Field`.
extern "system" fn wrote<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    site: i32,
    owner_bits: i64,
    owner: Ref<'a>,
    bits: i64,
    object: Ref<'a>,
) {
    event(env, handle, |thread| {
        crate::writes::record(thread, SiteId(site as u32), operand(owner_bits, owner), operand(bits, object));
    });
}
