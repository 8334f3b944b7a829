//! The native methods for the probe's `Recordings`, `Events` and `Snapshot`.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::definition::{Lack, Note};
use calltape_format::{MethodId, SiteId, StackId};
use calltape_jvm::{Class, Env, Object};
use calltape_values::{Description, Level};
use jni::sys::JNINativeMethod;

use super::handles::{ENDED, Lent, NEVER, Owned};
use super::natives::{Ref, method_id, natives, operand};
use super::sessions::{contained, in_session, session};
use crate::catalog::{POSITIONS, Sites};
use crate::events::{Handle, quick};
use crate::policy::start::{self, Verdict};
use crate::read::{Operand, Request, copy_for_probe};
use crate::threads::Token;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"open" (int, JObject, JThread) -> long => open,
        c"outerOf" (long) -> long => outer_of,
        c"hasStopped" (long) -> boolean => has_stopped,
        c"release" (long) -> void => release,
        c"noteActivity" (boolean) -> void => note_activity,
        c"plan" (JClass) -> [long] => plan,
        c"copy" (long, long, long, JObject, int) -> long => copy,
        c"copyOrigin" (long, long, long, JObject) -> long => copy_origin,
        c"heapWasFull" () -> void => heap_was_full,
        c"stackOverflowed" () -> void => stack_overflowed,
        c"enter" (long, int, long, JObject) -> int => enter_0,
        c"enter" (long, int, long, JObject, long, JObject) -> int => enter_1,
        c"enter" (long, int, long, JObject, long, JObject, long, JObject) -> int => enter_2,
        c"enter" (long, int, long, JObject, long, JObject, long, JObject, long, JObject, long, JObject) -> int => enter_4,
        c"stageArgument" (long, int, int, long, JObject) -> void => stage_argument,
        c"exit" (long, int, long, JObject) -> int => exit,
        c"threw" (long, int, long, JObject) -> int => threw,
        c"caught" (long, int, int, long, JObject) -> int => caught,
    }
}

/// Returns the handle of a new recording, zero if the method does not start one now, or `NEVER`.
extern "system" fn open<'a>(env: Env<'a>, _: Class<'a>, method: i32, receiver: Ref<'a>, thread: Object<'a>) -> i64 {
    in_session(NEVER, |session| {
        let (context, root) = (session.context, method_id(method));
        // Read first, so that a stop during the decision ends the recording.
        let stops = context.gate.stops.load(Relaxed);
        let handle = match start::consider(context.reader(env), &context.gate, root, receiver, thread) {
            // Its callers are the server's.
            Verdict::Start(thread) if root == Sites::REQUEST => Ok(Handle::of_root(context, thread, root, StackId(0))),
            Verdict::Start(thread) => Ok(Handle::of_root(context, thread, root, context.catalog.stacks.current(env))),
            Verdict::NotNow => Err(0),
            Verdict::Never => Err(NEVER),
        };
        env.resume_stop();
        match handle {
            _ if env.is_throwing() => 0,
            Ok(handle) => Owned::new(Handle { stops, ..handle }).into_number(),
            Err(number) => number,
        }
    })
}

extern "system" fn outer_of(_: Env<'_>, _: Class<'_>, handle: Lent<'_>) -> i64 {
    handle.with(|handle| handle.outer).unwrap_or(0)
}

extern "system" fn has_stopped(_: Env<'_>, _: Class<'_>, handle: Lent<'_>) -> bool {
    handle.with(|handle| !handle.may_record()).unwrap_or(false)
}

extern "system" fn release(env: Env<'_>, _: Class<'_>, handle: Owned) {
    contained((), || handle.free(env));
}

extern "system" fn note_activity(_: Env<'_>, _: Class<'_>, is_any_recording: bool) {
    in_session((), |session| session.note_activity(is_any_recording));
}

/// Returns the class's description and its loads. It works even when recording has stopped.
extern "system" fn plan<'a>(env: Env<'a>, _: Class<'a>, class: Class<'a>) -> Ref<'a> {
    let plan = contained(None, || session().map(|session| session.catalog.plan_for_probe(env, class)));
    let plan = env.new_long_array(&plan.unwrap_or_else(|| vec![Description::UNKNOWN.0]))?;
    env.resume_stop();
    Some(plan)
}

/// Reads an object into the snapshot that the probe is filling. It returns the address after it, or else -1.
extern "system" fn copy<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    address: i64,
    bits: i64,
    object: Ref<'a>,
    level: i32,
) -> i64 {
    read_for_probe(env, handle, address, operand!(bits, object), Request::Contents(Level::of_probe(level)))
}

/// The same for an exception's frames.
extern "system" fn copy_origin<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    address: i64,
    bits: i64,
    exception: Ref<'a>,
) -> i64 {
    read_for_probe(env, handle, address, operand!(bits, exception), Request::Origin)
}

fn read_for_probe<'a>(env: Env<'a>, handle: Lent<'_>, address: i64, object: Operand<'a>, request: Request) -> i64 {
    let read = |handle: &mut Handle| {
        let (reader, memory) = (handle.may_record().then(|| handle.context.reader(env))?, handle.memory.as_mut()?);
        copy_for_probe(reader, memory, address, object, request)
    };
    let end = contained(None, || handle.with_memory_hidden(read)?);
    env.resume_stop();
    end.unwrap_or(-1)
}

extern "system" fn heap_was_full(_: Env<'_>, _: Class<'_>) {
    let note = "the heap was full, so some objects are recorded without their type and contents";
    in_session((), |session| session.catalog.notes.add(Note::of_loss(Lack::Values, note)));
}

extern "system" fn stack_overflowed(_: Env<'_>, _: Class<'_>) {
    contained((), crate::weave::tell_of_overflow);
}

/// Defines the entry for one number of values, of which the receiver is the first. It returns the call's token.
macro_rules! entry {
    ($name:ident: $($bits:ident $object:ident),*) => {
        extern "system" fn $name<'a>(env: Env<'a>, class: Class<'a>, handle: Lent<'_>, method: i32, $($bits: i64, $object: Ref<'a>),*) -> i32 {
            // Out of line, so that the quickest way saves few registers.
            #[inline(never)]
            extern "system" fn drafted<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, method: i32, $($bits: i64, $object: Ref<'a>),*) -> i32 {
                match handle.quickly(|handle| quick::enter_drafted(handle, method_id(method), [$($bits),*])) {
                    Some(token) => token.0,
                    None => enter(env, handle, method_id(method), &[$(operand!($bits, $object)),*]),
                }
            }
            #[inline(never)]
            extern "system" fn budgeted<'a>(env: Env<'a>, class: Class<'a>, handle: Lent<'_>, method: i32, $($bits: i64, $object: Ref<'a>),*) -> i32 {
                let counted = match handle.quickly(|handle| quick::spend(handle, method_id(method))) {
                    Some(false) => None,
                    Some(true) => catch_up(env, handle),
                    None => count(env, handle, method_id(method), &[$(operand!($bits, $object)),*]),
                };
                counted.unwrap_or_else(|| drafted(env, class, handle, method, $($bits, $object),*))
            }
            if handle.with(|handle| handle.context.counts_calls) == Some(true) {
                return budgeted(env, class, handle, method, $($bits, $object),*);
            }
            match handle.quickly(|handle| quick::enter_in_place(handle, method_id(method), [$($bits),*])) {
                Some(token) => token.0,
                None => drafted(env, class, handle, method, $($bits, $object),*),
            }
        }
    };
}

entry!(enter_0: receiver_bits receiver);
entry!(enter_1: receiver_bits receiver, b0 r0);
entry!(enter_2: receiver_bits receiver, b0 r0, b1 r1);
entry!(enter_4: receiver_bits receiver, b0 r0, b1 r1, b2 r2, b3 r3);

#[inline(never)]
fn enter<'a>(env: Env<'a>, handle: Lent<'_>, method: MethodId, given: &[Operand<'a>]) -> i32 {
    handle.event_giving(env, |thread| thread.enter(method, &all_operands(given)).0)
}

/// Like the next, it returns the token of a call that is not to be entered.
#[inline(never)]
fn count<'a>(env: Env<'a>, handle: Lent<'_>, method: MethodId, given: &[Operand<'a>]) -> Option<i32> {
    let mut counted = None;
    handle.possible_event(env, |thread| counted = thread.admit(method, &all_operands(given)));
    counted.map(|token| token.0).or_else(|| env.has_resumed_stop().then_some(0))
}

#[inline(never)]
fn catch_up(env: Env<'_>, handle: Lent<'_>) -> Option<i32> {
    handle.event(env, |_| {});
    env.has_resumed_stop().then_some(0)
}

#[inline(always)]
fn all_operands<'a>(given: &[Operand<'a>]) -> [Operand<'a>; POSITIONS] {
    std::array::from_fn(|position| given.get(position).copied().unwrap_or(Operand::NULL))
}

extern "system" fn stage_argument<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    method: i32,
    index: i32,
    bits: i64,
    object: Ref<'a>,
) {
    handle
        .possible_event(env, |thread| thread.stage_argument(method_id(method), index as usize, operand!(bits, object)));
}

extern "system" fn exit<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    token: i32,
    bits: i64,
    object: Ref<'a>,
) -> i32 {
    #[inline(never)]
    fn drafted<'a>(env: Env<'a>, handle: Lent<'_>, token: Token, bits: i64, object: Ref<'a>) -> i32 {
        match handle.quickly(|handle| quick::exit_drafted(handle, token, bits)) {
            Some(()) => 0,
            None => leave(env, handle, token, false, operand!(bits, object)),
        }
    }
    match handle.quickly(|handle| quick::exit_in_place(handle, Token(token), bits)) {
        Some(()) => 0,
        None => drafted(env, handle, Token(token), bits, object),
    }
}

extern "system" fn threw<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    token: i32,
    bits: i64,
    exception: Ref<'a>,
) -> i32 {
    leave(env, handle, Token(token), true, operand!(bits, exception))
}

#[inline(never)]
fn leave<'a>(env: Env<'a>, handle: Lent<'_>, token: Token, threw: bool, value: Operand<'a>) -> i32 {
    if let Some(slot) = token.secret_result() {
        return handle.possible_event(env, |thread| thread.learn_from_result(slot, value));
    }
    let Some(ends_turn) = handle.with(|handle| handle.ends_turn(token)).flatten() else {
        return handle.event(env, |thread| thread.exit(token, threw, value));
    };
    let outcome = handle.event(env, |thread| {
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
    handle: Lent<'_>,
    token: i32,
    site: i32,
    bits: i64,
    exception: Ref<'a>,
) -> i32 {
    handle.event(env, |thread| thread.caught(Token(token), SiteId(site as u32), operand!(bits, exception)))
}
