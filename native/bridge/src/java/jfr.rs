//! The agent's `JvmActivity`, which runs the JDK's flight recorder.

use calltape_jvm::{Class, Env, StaticMethod};

pub struct Jfr {
    flush: StaticMethod,
    stop: StaticMethod,
}

impl Jfr {
    pub fn start(env: Env<'_>, class: Class<'_>) -> Option<Self> {
        let class = env.keep_forever(class)?;
        let method = |name| StaticMethod::find(env, class, name, c"()V");
        // SAFETY: the method takes no arguments.
        unsafe { method(c"start")?.void(env, &[]) }?;
        Some(Jfr { flush: method(c"flush")?, stop: method(c"stop")? })
    }

    /// Returns once all that has happened is with the recorder.
    pub fn flush(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.flush.void(env, &[]) };
    }

    pub fn stop(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.stop.void(env, &[]) };
    }
}
