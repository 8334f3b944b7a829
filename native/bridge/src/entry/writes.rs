//! The native methods behind the probe's `Handles`.

use calltape_format::SiteId;
use jni_sys::JNINativeMethod;

use super::events::{Ref, operand};
use super::handles::event;
use super::in_session;
use crate::capture::Capture;
use crate::jvm::{Class, Env};
use crate::writes::{IndirectWrite, note_handle};

pub fn natives() -> [JNINativeMethod; 2] {
    super::natives! {
        c"wroteThrough" c"(JIJLjava/lang/Object;JLjava/lang/Object;JJLjava/lang/Object;JLjava/lang/Object;JLjava/lang/Object;)V" => wrote_through,
        c"mayWriteUnseen" c"(IJLjava/lang/Object;)V" => may_write_unseen,
    }
}

/// Only the handle and the owner come with their descriptions.
extern "system" fn wrote_through<'a>(
    env: Env<'a>,
    _: Class<'a>,
    recording: i64,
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
        handle: operand(handle_bits, handle),
        owner: operand(owner_bits, owner),
        offset,
        expected: (expected_bits, expected),
        value: (value_bits, value),
        result: (result_bits, result),
    };
    event(env, recording, |thread| _ = write.record(thread, SiteId(site as u32)));
}

extern "system" fn may_write_unseen<'a>(env: Env<'a>, _: Class<'a>, site: i32, bits: i64, handle: Ref<'a>) {
    in_session(None, |session| note_handle(&Capture::new(env, session), SiteId(site as u32), operand(bits, handle)));
    env.resume_stop();
}
