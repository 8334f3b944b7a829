//! The native methods behind the probe's `Agents`.

use calltape_jvm::{Class, Env};
use calltape_values::Description;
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
        c"defineMock" (long, JObject, boolean) -> void => define_mock,
        c"mockitosWriteSite" () -> int => mockitos_write_site,
    }
}

extern "system" fn weave_last(_: Env<'_>, _: Class<'_>) {
    in_session((), |session| weave::go_last(&session.weaver));
}

extern "system" fn expect_real_call<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, method: Ref<'a>) {
    handle.possible_event(env, |thread| thread.expect_real_call(method));
}

extern "system" fn define_mock<'a>(env: Env<'a>, _: Class<'a>, mock: i64, settings: Ref<'a>, is_spy: bool) {
    in_session((), |session| mocks::define(env, session.context, Description(mock), settings, is_spy));
    env.resume_stop();
}

/// Zero if there is none.
extern "system" fn mockitos_write_site(_: Env<'_>, _: Class<'_>) -> i32 {
    in_session(None, |_| mocks::write_site()).map_or(0, |site| site.0 as i32)
}
