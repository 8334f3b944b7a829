//! Where the JVM calls in. No panic gets past this module: it stops recording, and the application carries on.
//!
//! The `unsafe` here is trust in the probe: that a handle came from `open`, and that bits describe the object they
//! come with. Those native methods are private to `java.lang`.

mod agents;
mod class_loads;
mod control;
mod events;
mod flight;
mod handles;
mod inquiries;
mod links;
mod parameters;
mod plain_events;
mod spans;
mod writes;

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use jni_sys::{JNI_ERR, JNI_VERSION_1_6, JavaVM};

use crate::jvm::{Env, Jvmti, Object, Vm};
use crate::say::say;
use crate::session::Session;

/// The table that binds a class's native methods: Java name, descriptor and function.
macro_rules! natives {
    ($($name:literal $descriptor:literal => $function:expr,)*) => {
        [$(jni_sys::JNINativeMethod {
            name: $name.as_ptr().cast_mut(),
            signature: $descriptor.as_ptr().cast_mut(),
            fnPtr: $function as *mut std::ffi::c_void,
        }),*]
    };
}
use natives;

/// Classes that were woven ahead of time do without JVMTI.
static TOOLS: OnceLock<(Vm, Option<Jvmti>)> = OnceLock::new();
/// Long enough for a dump of several gigabytes.
const EXIT_PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);
/// One for each attach.
static SESSIONS: boxcar::Vec<Session> = boxcar::Vec::new();

/// The latest.
fn session() -> Option<&'static Session> {
    SESSIONS.get(SESSIONS.count().checked_sub(1)?)
}

fn install(session: Session) {
    SESSIONS.push(session);
}

/// Binds all native methods now: looking one up on its first call would run Java code at any stack depth.
///
/// # Safety
/// Only the JVM calls it, when it loads the library.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _: *mut c_void) -> i32 {
    // A caught panic is reported in one line. The hook belongs to this library's own copy of the standard library.
    std::panic::set_hook(Box::new(|_| {}));
    // SAFETY: the JVM is running, this thread is attached to it, and the tables match the functions in them.
    let load = || unsafe {
        let mut env = std::ptr::null_mut();
        (((**vm).v1_2.GetEnv)(vm, &mut env, JNI_VERSION_1_6) == 0).then_some(())?;
        let env = Env::from_raw(env.cast());
        let (control, bridge) = (env.probe_class("Control")?, env.probe_class("Bridge")?);
        env.bind(control, &control::natives())?;
        env.bind(control, &flight::control_natives())?;
        let tables: [&[_]; 8] = [
            &agents::natives(),
            &events::natives(),
            &writes::natives(),
            &plain_events::natives(),
            &spans::natives(),
            &inquiries::natives(),
            &links::natives(),
            &flight::bridge_natives(),
        ];
        tables.into_iter().try_for_each(|natives| env.bind(bridge, natives))?;
        env.watch_for_stops();
        let vm = Vm::new(vm);
        if env.is_ahead_of_time() {
            return TOOLS.set((vm, None)).ok();
        }
        let jvmti = Jvmti::attach(vm)?;
        jvmti.set_callbacks(on_vm_death, on_thread_start, class_loads::on_class_load::<false>)?;
        crate::weave::weave_in(class_loads::on_class_load::<true>);
        TOOLS.set((vm, Some(jvmti))).ok()
    };
    contained(None, load).map_or(JNI_ERR, |()| JNI_VERSION_1_6)
}

extern "system" fn on_vm_death(_: Jvmti, env: Env<'_>) {
    contained(None, || session()?.known.has_overflowed(env).then(crate::weave::tell_of_overflow));
    on_exit();
}

/// Closing is left to another thread, so that a disk that hangs cannot keep the JVM from exiting.
extern "C" fn on_exit() {
    let close = || {
        in_session((), crate::test_run::blame_running);
        in_session((), crate::unmatched::report);
        contained((), || session().into_iter().for_each(|session| session.close(true)));
    };
    let (done, waiting) = std::sync::mpsc::sync_channel(1);
    let close_and_tell = move || {
        close();
        done.send(())
    };
    match std::thread::Builder::new().name("calltape-exit".to_owned()).spawn(close_and_tell) {
        Ok(_) => drop(waiting.recv_timeout(EXIT_PATIENCE)),
        Err(_) => close(),
    }
}

/// A thread's own `run` may be overridden, so no hook in the JDK sees it begin.
extern "system" fn on_thread_start<'a>(jvmti: Jvmti, env: Env<'a>, _: Object<'a>) {
    in_session(None, |session| (!session.links.tasks.is_empty()).then(|| session.known.thread_begins(env)));
    env.take_stop().map(|death| jvmti.stop_this_thread(death));
}

/// Runs `work` unless recording has stopped.
#[inline(always)]
fn in_session<T: Copy>(otherwise: T, work: impl FnOnce(&'static Session) -> T) -> T {
    match session() {
        Some(session) if session.recorder.is_running() => contained(otherwise, || work(session)),
        _ => otherwise,
    }
}

#[inline(always)]
fn contained<T>(otherwise: T, work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let reason = calltape_recorder::describe_panic(&*panic);
        match session() {
            Some(session) => session.recorder.fail(&reason),
            None => say(&format!("{reason}; nothing is recorded, the application continues")),
        }
        otherwise
    })
}
