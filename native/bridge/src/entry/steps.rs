//! The native methods behind the probe's `Steps`. A step comes as the subject of its event.

use calltape_format::definition::{Lack, Note};
use calltape_format::value::Scalar;
use calltape_format::{Step, StepKind};
use calltape_jvm::{Class, Env};
use jni::sys::JNINativeMethod;

use super::handles::Lent;
use super::natives::{Ref, method_id, natives, operand};
use super::sessions::in_session;
use crate::events::{Beside, quick};
use crate::threads::Token;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"setPlace" (long, long) -> void => set_place,
        c"step" (long, int, int) -> void => step,
        c"stepWithValue" (long, int, int, int, long, JObject) -> void => step_with_value,
        c"stepBeside" (long, int, int, int, long, JObject, long, JObject, int) -> void => step_beside,
        c"leftLoop" (long, int, int, long) -> void => left_loop,
        c"lostSteps" () -> void => lost_steps,
    }
}

extern "system" fn set_place(_: Env<'_>, _: Class<'_>, handle: Lent<'_>, word: i64) {
    handle.set_place(word as u64);
}

extern "system" fn step(env: Env<'_>, _: Class<'_>, handle: Lent<'_>, token: i32, subject: i32) {
    let (token, step) = (Token(token), Step::of_subject(subject as u32));
    if handle.quickly(|handle| quick::step(handle, token, step)).is_none() {
        handle.possible_event(env, |thread| thread.step(token, step, |_, _| {}));
    }
}

extern "system" fn step_with_value<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    token: i32,
    method: i32,
    subject: i32,
    bits: i64,
    object: Ref<'a>,
) {
    let (token, method, step) = (Token(token), method_id(method), Step::of_subject(subject as u32));
    if handle.quickly(|handle| quick::step_with_value(handle, token, method, step, bits)).is_none() {
        let value = operand!(bits, object);
        handle.possible_event(env, |thread| thread.step_with_value(token, method, step, value, Beside::Nothing));
    }
}

/// The other object is an array, or a key if the index is negative.
extern "system" fn step_beside<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    token: i32,
    method: i32,
    subject: i32,
    bits: i64,
    object: Ref<'a>,
    other_bits: i64,
    other: Ref<'a>,
    index: i32,
) {
    let (token, method, step) = (Token(token), method_id(method), Step::of_subject(subject as u32));
    let index = (index >= 0).then_some(index);
    if handle.quickly(|handle| quick::step_beside(handle, token, method, step, [bits, other_bits], index)).is_none() {
        let (value, other) = (operand!(bits, object), operand!(other_bits, other));
        let beside = index.map_or(Beside::Key(other), |index| Beside::Element { array: other, index });
        handle.possible_event(env, |thread| thread.step_with_value(token, method, step, value, beside));
    }
}

extern "system" fn left_loop(env: Env<'_>, _: Class<'_>, handle: Lent<'_>, token: i32, next: i32, passes: i64) {
    let step = Step { kind: StepKind::Left, instruction: next as u16 };
    handle.possible_event(env, |thread| thread.step(Token(token), step, |draft, _| draft.scalar(Scalar::Long(passes))));
}

extern "system" fn lost_steps(_: Env<'_>, _: Class<'_>) {
    let note = "the stack was all but full, so the lines of a call near a StackOverflowError may be wrong";
    in_session((), |session| session.catalog.notes.add(Note::of_loss(Lack::Steps, note)));
}
