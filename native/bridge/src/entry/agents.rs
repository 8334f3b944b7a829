//! The native methods behind the probe's `Agents`.

use calltape_jvm::{Class, Env};
use jni::sys::JNINativeMethod;

use super::handles::Lent;
use super::natives::{Ref, natives};
use super::sessions::in_session;
use crate::events::mocks;
use crate::weave;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"weaveLast" () -> void => weave_last,
        c"expectRealCall" (long, JObject) -> void => expect_real_call,
        c"mockitosWriteSite" () -> int => mockitos_write_site,
    }
}

extern "system" fn weave_last(_: Env<'_>, _: Class<'_>) {
    in_session((), |session| weave::go_last(&session.weaver));
}

extern "system" fn expect_real_call<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, method: Ref<'a>) {
    handle.event(env, |thread| thread.expect_real_call(method));
}

/// Zero if there is none.
extern "system" fn mockitos_write_site(_: Env<'_>, _: Class<'_>) -> i32 {
    in_session(None, |_| mocks::write_site()).map_or(0, |site| site.0 as i32)
}
