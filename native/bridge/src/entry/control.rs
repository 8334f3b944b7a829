//! The native methods of the probe's `Control`, which the agent calls: `start`, `weaveFromNowOn` and `begin`, in turn.

use std::sync::atomic::Ordering::Relaxed;

use calltape_options::Start;
use jni_sys::JNINativeMethod;

use super::class_loads::{LOADING, on_load_or_swap};
use super::parameters::{Bytes, StringParameter};
use super::{TOOLS, contained, in_session, install, on_exit, session};
use crate::commands::{CHANGING, Commands};
use crate::gate::Schedule;
use crate::jvm::{Class, Env, Jfr, Jvmti, Loading, Object};
use crate::launch::Launch;
use crate::say::{ATTACH_REPORT, say, tell_attacher};
use crate::session::Session;
use crate::{platform, unmatched, weave};

pub fn natives() -> [JNINativeMethod; 5] {
    super::natives! {
        c"start" c"(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[B)Z" => start,
        c"weaveFromNowOn" c"(Ljava/lang/Class;Ljava/lang/ClassLoader;Ljava/lang/ClassLoader;Z)Z" => weave_from_now_on,
        c"begin" c"(Ljava/lang/Class;)V" => begin,
        c"reportTo" c"(Ljava/lang/String;)V" => report_to,
        c"recordsFieldsOf" c"(Ljava/lang/String;)Z" => records_fields_of,
    }
}

/// Reads the options and opens the tape. `properties` has keys and values in turn, each ended by NUL.
extern "system" fn start<'a>(
    env: Env<'a>,
    _: Class<'a>,
    argument: StringParameter<'a>,
    properties: StringParameter<'a>,
    main_class: StringParameter<'a>,
    launcher_class: StringParameter<'a>,
    agent_jar: StringParameter<'a>,
    build_id: StringParameter<'a>,
    cache_directory: StringParameter<'a>,
    tables: Bytes<'a>,
) -> bool {
    let start = || {
        let _changing = CHANGING.lock();
        if session().is_some_and(|session| !session.is_detached.load(Relaxed)) {
            say("the agent is attached already; detach it first, or use `calltape start`");
            return None;
        }
        let properties = properties.read(env);
        let mut texts = properties.split('\0').map(str::to_owned);
        let launch = Launch {
            argument: argument.read(env),
            properties: std::iter::from_fn(|| texts.next().zip(texts.next())).collect(),
            main_class: main_class.read(env),
            launcher_class: launcher_class.read(env),
            agent_jar: agent_jar.read(env),
            build_id: build_id.read(env),
            cache_directory: cache_directory.read(env).into(),
        };
        let (&(vm, jvmti), tables) = (TOOLS.get()?, tables.array(env).and_then(|tables| tables.bytes(0..tables.len())));
        install(Session::start(env, vm, jvmti, launch, tables.as_deref())?);
        if jvmti.is_none() {
            platform::at_exit(on_exit);
        }
        Some(())
    };
    contained(None, start).is_some()
}

/// Installs the hook. `weavers` is the agent's class of that name.
extern "system" fn weave_from_now_on<'a>(
    env: Env<'a>,
    _: Class<'a>,
    weavers: Class<'a>,
    system_loader: Object<'a>,
    platform_loader: Object<'a>,
    is_late: bool,
) -> bool {
    let install = |session: &Session| {
        let jvmti = session.inspector.jvmti()?;
        if LOADING.get().is_none() {
            LOADING.set(Loading::find(env, session.inspector, weavers, [system_loader, platform_loader])?).ok()?;
            if jvmti.undoes_swaps() {
                Jvmti::watch_loads_and_swaps(session.vm, on_load_or_swap)?;
            }
        }
        jvmti.watch_loads_and_threads(true)?;
        weave::weave_loaded_classes(env, session);
        if is_late {
            unmatched::start_methods_so_far(session).iter().for_each(|line| drop(tell_attacher(line)));
        }
        Some(())
    };
    in_session(None, install).is_some()
}

extern "system" fn begin<'a>(env: Env<'a>, _: Class<'a>, jvm_activity: Option<Class<'a>>) {
    in_session((), |session| {
        match jvm_activity.filter(|_| session.options.jfr) {
            Some(class) => drop(Jfr::start(env, class).map(|jfr| session.jfr.set(jfr))),
            None if session.options.jfr => say("jfr=true is ignored: it needs the agent"),
            None => {}
        }
        match session.options.start {
            Start::AtOnce => session.open_gate(env, Schedule::default()),
            Start::After(delay) => session.open_gate(env, Schedule { delay, ..Schedule::default() }),
            Start::Api => {}
        }
        session.watch_for_triggers();
        Commands::listen(session);
    });
}

extern "system" fn report_to<'a>(env: Env<'a>, _: Class<'a>, file: StringParameter<'a>) {
    contained((), || *ATTACH_REPORT.lock() = file.if_any(env, usize::MAX).map(Into::into));
}

/// By `record-fields` patterns alone, so that weaving does not depend on the order in which classes load.
extern "system" fn records_fields_of<'a>(env: Env<'a>, _: Class<'a>, class: StringParameter<'a>) -> bool {
    in_session(false, |session| session.options.records_fields_of(&class.read(env), false))
}
