//! `Thread.stop`, on JDKs that have it. Its `ThreadDeath` can strike in any Java method that the library calls. No
//! further JNI call may be made while it is pending, so it is put aside and thrown when the native method returns.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::env::{GlobalObject, call};
use crate::{Env, GlobalClass, Object};

static THREAD_DEATH: OnceLock<GlobalClass> = OnceLock::new();
/// Spares the hot path a look at the thread-local in all JVMs that never stop a thread.
static HAS_HAPPENED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static PUT_ASIDE: Cell<Option<GlobalObject>> = const { Cell::new(None) };
}

/// A `ThreadDeath`.
pub struct Stop(pub(crate) GlobalObject);

impl Env<'_> {
    pub fn watch_for_stops(self) {
        self.jdk_class(c"java/lang/ThreadDeath").map(|class| THREAD_DEATH.set(class));
    }

    pub(crate) fn put_aside_if_stop(self, thrown: Object<'_>) {
        if THREAD_DEATH.get().is_some_and(|&class| self.is_instance(thrown, class)) {
            PUT_ASIDE.set(PUT_ASIDE.get().or_else(|| self.global(thrown)));
            HAS_HAPPENED.store(true, Ordering::Relaxed);
        }
    }

    /// For a callback, which cannot throw. The reference to it is never deleted.
    pub fn take_stop(self) -> Option<Stop> {
        PUT_ASIDE.take().map(Stop)
    }

    /// Must be the last JNI call of a native method.
    #[inline(always)]
    pub fn resume_stop(self) {
        if HAS_HAPPENED.load(Ordering::Relaxed) {
            self.throw_put_aside();
        }
    }

    /// Whether [`Self::resume_stop`] has thrown.
    #[inline(always)]
    pub fn has_resumed_stop(self) -> bool {
        HAS_HAPPENED.load(Ordering::Relaxed) && self.is_throwing()
    }

    #[cold]
    fn throw_put_aside(self) {
        if let Some(death) = PUT_ASIDE.take() {
            // SAFETY: it is a `Throwable`. The reference has no other holder, and may be deleted with it pending.
            unsafe {
                call!(self, Throw, death.get().raw());
                call!(self, DeleteGlobalRef, death.get().raw());
            }
        }
    }
}
