//! The native methods for field writes.

use calltape_format::SiteId;
use calltape_jvm::{Class, Env};
use jni::sys::JNINativeMethod;

use super::handles::Lent;
use super::natives::{Ref, natives, operand};
use super::sessions::in_session;
use crate::events::writes::{self, IndirectWrite, note_handle};

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"wrote" (long, int, long, JObject, long, JObject) -> void => wrote,
        c"wroteShownField" (long, int, long, JObject, int, long, JObject) -> void => wrote_shown_field,
        c"wroteReflectively" (long, int, long, JObject, long, JObject) -> void => wrote_reflectively,
        c"wroteThrough" (long, int, long, JObject, long, JObject, long, long, JObject, long, JObject, long, JObject) -> void => wrote_through,
        c"mayWriteUnseen" (int, long, JObject) -> void => may_write_unseen,
    }
}

extern "system" fn wrote<'a>(
    env: Env<'a>,
    _: Class<'a>,
    recording: Lent<'_>,
    site: i32,
    owner_bits: i64,
    owner: Ref<'a>,
    bits: i64,
    object: Ref<'a>,
) {
    let (owner, value) = (operand!(owner_bits, owner), operand!(bits, object));
    recording.possible_event(env, |thread| writes::record(thread, SiteId(site as u32), owner, value));
}

/// Through a `Field`, which is the one with this index among those that the owner shows.
extern "system" fn wrote_shown_field<'a>(
    env: Env<'a>,
    _: Class<'a>,
    recording: Lent<'_>,
    site: i32,
    owner_bits: i64,
    owner: Ref<'a>,
    index: i32,
    bits: i64,
    object: Ref<'a>,
) {
    let (owner, value) = (operand!(owner_bits, owner), operand!(bits, object));
    recording.possible_event(env, |thread| {
        _ = writes::record_shown_field(thread, SiteId(site as u32), owner, index as usize, value)
    });
}

extern "system" fn wrote_reflectively<'a>(
    env: Env<'a>,
    _: Class<'a>,
    recording: Lent<'_>,
    site: i32,
    owner_bits: i64,
    owner: Ref<'a>,
    field_bits: i64,
    field: Ref<'a>,
) {
    let (owner, field) = (operand!(owner_bits, owner), operand!(field_bits, field));
    recording.possible_event(env, |thread| _ = writes::record_reflective(thread, SiteId(site as u32), owner, field));
}

/// Only the handle and the owner come with their descriptions.
extern "system" fn wrote_through<'a>(
    env: Env<'a>,
    _: Class<'a>,
    recording: Lent<'_>,
    site: i32,
    handle_bits: i64,
    handle: Ref<'a>,
    owner_bits: i64,
    owner: Ref<'a>,
    offset: i64,
    expected_bits: i64,
    expected: Ref<'a>,
    value_bits: i64,
    value: Ref<'a>,
    result_bits: i64,
    result: Ref<'a>,
) {
    let write = IndirectWrite {
        handle: operand!(handle_bits, handle),
        owner: operand!(owner_bits, owner),
        offset,
        expected: (expected_bits, expected),
        value: (value_bits, value),
        result: (result_bits, result),
    };
    recording.possible_event(env, |thread| _ = write.record(thread, SiteId(site as u32)));
}

extern "system" fn may_write_unseen<'a>(env: Env<'a>, _: Class<'a>, site: i32, bits: i64, handle: Ref<'a>) {
    in_session(None, |session| note_handle(env, session.context, SiteId(site as u32), operand!(bits, handle)));
    env.resume_stop();
}
