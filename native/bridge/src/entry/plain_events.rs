//! Entries and returns whose values are all in their bits. They come through JNI or, on JDK 22 and later, as critical
//! downcalls, during which the JVM cannot reach a safepoint. So they call nothing of the JVM's and never wait: where
//! there is more to do than to write to the ring they answer `NOT_NOW`, and the probe sends the event in full.

use calltape_recorder::Pen;
use jni_sys::JNINativeMethod;

use super::contained;
use super::events::method_id;
use super::handles::{CARRIER, with_handle};
use crate::handle::Handle;
use crate::jvm::{Class, Env};
use crate::session::Session;
use crate::thread::{self, Token};

const NOT_NOW: i32 = -2;

pub fn natives() -> [JNINativeMethod; 3] {
    super::natives! {
        c"enterPlain" c"(JIJJJJJ)I" => enter_through_jni,
        c"exitPlain" c"(JIJ)I" => exit_through_jni,
        c"addressOf" c"(I)J" => address_of,
    }
}

#[inline(always)]
fn with_pen(handle: i64, work: impl FnOnce(&'static Session, Pen<'_>) -> Option<i32>) -> i32 {
    let attempt = move |handle: &mut Handle| {
        let Handle { session, strand, .. } = handle.may_record().then_some(handle)?;
        let on_carrier = CARRIER.try_with(move |carrier| {
            let lane = &mut carrier.try_borrow_mut().ok()?.lane;
            work(session, Pen { recorder: session.recorder, lane, recording: &mut strand.recording })
        });
        on_carrier.ok()?
    };
    contained(None, move || with_handle(handle, attempt)?).unwrap_or(NOT_NOW)
}

#[inline(never)]
extern "C" fn enter(handle: i64, method: i32, receiver: i64, b0: i64, b1: i64, b2: i64, b3: i64) -> i32 {
    let method = method_id(method);
    with_pen(handle, move |session, pen| Some(thread::enter_plain(session, pen, method, [receiver, b0, b1, b2, b3])?.0))
}

#[inline(never)]
extern "C" fn exit(handle: i64, token: i32, bits: i64) -> i32 {
    with_pen(handle, move |_, pen| thread::exit_plain(pen, Token(token), bits).map(|()| 0))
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

extern "system" fn exit_through_jni(_: Env<'_>, _: Class<'_>, handle: i64, token: i32, bits: i64) -> i32 {
    exit(handle, token, bits)
}

/// Zero is `enter`, and one `exit`.
extern "system" fn address_of(_: Env<'_>, _: Class<'_>, function: i32) -> i64 {
    (if function == 0 { enter as *const () } else { exit as *const () }).expose_provenance() as i64
}
