//! The native methods of the probe's `Control`, which the agent calls: `start`, `weaveFromNowOn` and `begin`, in turn.

use std::sync::atomic::Ordering::Relaxed;

use calltape_jvm::{Bytes, Class, Env, Jvmti, Object, StringParameter};
use calltape_options::Start;
use jni::sys::JNINativeMethod;

use super::class_loads::{LOADING, on_load_or_swap};
use super::exit::on_exit;
use super::natives::natives;
use super::sessions::{TOOLS, contained, in_session, install, session};
use crate::java::{Jfr, Loading};
use crate::policy::Schedule;
use crate::say::{ATTACH_REPORT, say, tell_attacher};
use crate::session::{CHANGING, Commands, Launch, Session, unmatched};
use crate::weave;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"start" (JString, JString, JString, JString, JString, JString, JString, [byte]) -> boolean => start,
        c"weaveFromNowOn" (JClass, JClassLoader, JClassLoader, boolean) -> boolean => weave_from_now_on,
        c"begin" (JClass) -> void => begin,
        c"reportTo" (JString) -> void => report_to,
        c"recordsFieldsOf" (JString) -> boolean => records_fields_of,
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
        let (&(vm, jvmti), tables) = (TOOLS.get()?, tables.read(env));
        install(Session::start(env, vm, jvmti, launch, tables.as_deref())?);
        if jvmti.is_none() {
            calltape_system::at_exit(on_exit);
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
        let jvmti = session.catalog.inspector.jvmti()?;
        let prepare = || {
            let loading = Loading::find(env, session.catalog.inspector, weavers, [system_loader, platform_loader])?;
            let watches_swaps =
                !jvmti.undoes_swaps() || Jvmti::watch_loads_and_swaps(session.vm, on_load_or_swap).is_some();
            watches_swaps.then_some(loading)
        };
        LOADING.get_or_try_init(|| prepare().ok_or(())).ok()?;
        jvmti.watch_loads_and_threads(true)?;
        weave::weave_loaded_classes(env, &session.weaver);
        if is_late {
            unmatched::start_methods_so_far(session).iter().for_each(|line| drop(tell_attacher(line)));
        }
        Some(())
    };
    in_session(None, install).is_some()
}

extern "system" fn begin<'a>(env: Env<'a>, _: Class<'a>, jvm_activity: Option<Class<'a>>) {
    in_session((), |session| {
        match jvm_activity.filter(|_| session.catalog.options.jfr) {
            Some(class) => drop(Jfr::start(env, class).map(|jfr| session.dumps.jfr.set(jfr))),
            None if session.catalog.options.jfr => say("jfr=true is ignored: it needs the agent"),
            None => {}
        }
        match session.catalog.options.start {
            Start::AtOnce => session.open_gate(env, Schedule::default()),
            Start::After(delay) => session.open_gate(env, Schedule { delay, ..Schedule::default() }),
            Start::Api => {}
        }
        session.dumps.watch_for_triggers();
        Commands::listen(session);
    });
}

extern "system" fn report_to<'a>(env: Env<'a>, _: Class<'a>, file: StringParameter<'a>) {
    contained((), || *ATTACH_REPORT.lock() = file.if_any(env, usize::MAX).map(Into::into));
}

/// By `record-fields` patterns alone, so that weaving does not depend on the order in which classes load.
extern "system" fn records_fields_of<'a>(env: Env<'a>, _: Class<'a>, class: StringParameter<'a>) -> bool {
    in_session(false, |session| session.catalog.options.records_fields_of(&class.read(env), false))
}
