//! The native methods behind the probe's `Agents`.

use jni_sys::JNINativeMethod;

use super::events::Ref;
use super::handles::event;
use super::in_session;
use crate::jvm::{Class, Env};

pub fn natives() -> [JNINativeMethod; 3] {
    super::natives! {
        c"weaveLast" c"()V" => weave_last,
        c"expectRealCall" c"(JLjava/lang/Object;)V" => expect_real_call,
        c"mockitosWriteSite" c"()I" => mockitos_write_site,
    }
}

extern "system" fn weave_last(_: Env<'_>, _: Class<'_>) {
    in_session((), crate::weave::go_last);
}

extern "system" fn expect_real_call<'a>(env: Env<'a>, _: Class<'a>, handle: i64, method: Ref<'a>) {
    event(env, handle, |thread| thread.expect_real_call(method));
}

/// Zero if there is none.
extern "system" fn mockitos_write_site(_: Env<'_>, _: Class<'_>) -> i32 {
    in_session(None, |_| crate::mocks::write_site()).map_or(0, |site| site.0 as i32)
}
