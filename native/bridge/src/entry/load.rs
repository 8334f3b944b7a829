//! The loading of the library.

use std::ffi::c_void;

use calltape_jvm::{Env, Jvmti, Object, Vm};
use jni::sys::{JNI_ERR, JNI_VERSION_1_6, JavaVM};

use super::exit::on_vm_death;
use super::sessions::{TOOLS, contained, in_session};
use super::{
    agents, calls, class_loads, control, counts, executors, flight, inquiries, links, queues, requests, spans, steps,
    streams, writes,
};
use crate::java::{is_ahead_of_time, probe_class};

/// Binds all native methods now: looking one up on its first call would run Java code at any stack depth.
///
/// # Safety
/// Only the JVM calls it, when it loads the library.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _: *mut c_void) -> i32 {
    // A caught panic is reported in one line. The hook belongs to this library's own copy of the standard library.
    std::panic::set_hook(Box::new(|_| {}));
    // SAFETY: the JVM is running.
    let vm = unsafe { Vm::new(vm) };
    contained(None, || vm.with_own_env(|env| load(env, vm))?).map_or(JNI_ERR, |()| JNI_VERSION_1_6)
}

fn load(env: Env<'_>, vm: Vm) -> Option<()> {
    let control = [control::natives(), flight::control_natives()];
    let bridge = [
        agents::natives(),
        calls::natives(),
        counts::natives(),
        steps::natives(),
        writes::natives(),
        spans::natives(),
        inquiries::natives(),
        links::natives(),
        executors::natives(),
        queues::natives(),
        streams::natives(),
        requests::natives(),
        flight::bridge_natives(),
    ];
    for (class, natives) in [("Control", control.concat()), ("Bridge", bridge.concat())] {
        // SAFETY: the tables match the functions in them, and the probe keeps what their parameters' types promise.
        unsafe { env.bind(probe_class(env, class)?, &natives) }?;
    }
    env.watch_for_stops();
    if is_ahead_of_time() {
        return TOOLS.set((vm, None)).ok();
    }
    let jvmti = Jvmti::attach(vm)?;
    jvmti.set_callbacks(on_vm_death, on_thread_start, class_loads::on_class_load::<false>)?;
    crate::weave::weave_in(class_loads::on_class_load::<true>);
    TOOLS.set((vm, Some(jvmti))).ok()
}

/// A thread's own `run` may be overridden, so no hook in the JDK sees it begin.
extern "system" fn on_thread_start<'a>(jvmti: Jvmti, env: Env<'a>, _: Object<'a>) {
    in_session(None, |session| {
        (!session.context.links.tasks.is_empty()).then(|| session.catalog.probe.thread_begins(env))
    });
    env.take_stop().map(|death| jvmti.stop_this_thread(death));
}
