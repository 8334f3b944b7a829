//! Finds the session, and contains panics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use calltape_jvm::{Jvmti, Vm};

use crate::say::say;
use crate::session::Session;

/// Classes that were woven ahead of time do without JVMTI.
pub static TOOLS: OnceLock<(Vm, Option<Jvmti>)> = OnceLock::new();
/// One for each attach.
static SESSIONS: boxcar::Vec<Session> = boxcar::Vec::new();

/// The latest.
pub fn session() -> Option<&'static Session> {
    SESSIONS.get(SESSIONS.count().checked_sub(1)?)
}

pub fn install(session: Session) {
    SESSIONS.push(session);
}

/// Runs `work` unless recording has stopped.
#[inline(always)]
pub fn in_session<T>(otherwise: T, work: impl FnOnce(&'static Session) -> T) -> T {
    match session() {
        Some(session) if session.catalog.recorder.is_running() => contained(otherwise, || work(session)),
        _ => otherwise,
    }
}

#[inline(always)]
pub fn contained<T>(otherwise: T, work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let reason = calltape_recorder::describe_panic(&*panic);
        match session() {
            Some(session) => session.catalog.recorder.fail(&reason),
            None => say(&format!("{reason}; nothing is recorded, the application continues")),
        }
        otherwise
    })
}
