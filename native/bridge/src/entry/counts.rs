//! The native methods behind the probe's `Counts`.

use calltape_format::SiteId;
use calltape_jvm::{Class, Env};
use calltape_values::Description;
use jni::sys::JNINativeMethod;

use super::handles::Lent;
use super::natives::{method_id, natives};
use crate::events::Thread;
use crate::threads::Token;
use crate::threads::sheet::{address_of_sheets, leave};

/// In place of a token: the throw or the catch is not to be reported.
pub const UNREPORTED: i32 = -1;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"sheets" () -> long => sheets,
        c"leaveCounted" (int) -> int => leave_counted,
        c"admitThrow" (long, int, long) -> int => admit_throw,
        c"admitCatch" (long, int, int, long) -> int => admit_catch,
        c"reachLine" (long, int, int) -> void => reach_line,
    }
}

extern "system" fn sheets(_: Env<'_>, _: Class<'_>) -> i64 {
    address_of_sheets() as i64
}

/// For a probe that cannot reach the sheets by itself.
extern "system" fn leave_counted(_: Env<'_>, _: Class<'_>, token: i32) -> i32 {
    leave(Token(token)).0
}

/// Like the next, it takes the exception's description.
extern "system" fn admit_throw(env: Env<'_>, _: Class<'_>, handle: Lent<'_>, token: i32, exception: i64) -> i32 {
    let admitted = admitted(env, handle, |thread| thread.admit_throw(Token(token), Description(exception)));
    // A recorded call's exit crosses in any case, since it may have to end the recording.
    if token < 0 { admitted } else { token }
}

extern "system" fn admit_catch(
    env: Env<'_>,
    _: Class<'_>,
    handle: Lent<'_>,
    token: i32,
    site: i32,
    exception: i64,
) -> i32 {
    let exception = (exception != 0).then_some(Description(exception));
    admitted(env, handle, |thread| thread.admit_catch(Token(token), SiteId(site as u32), exception))
}

extern "system" fn reach_line(env: Env<'_>, _: Class<'_>, handle: Lent<'_>, method: i32, line: i32) {
    handle.possible_event(env, |thread| thread.reach_line(method_id(method), line as u16));
}

fn admitted<'a>(env: Env<'a>, handle: Lent<'_>, admit: impl FnOnce(&mut Thread<'a, '_>) -> Option<Token>) -> i32 {
    let mut token = None;
    handle.possible_event(env, |thread| token = admit(thread));
    token.map_or(UNREPORTED, |token| token.0)
}
