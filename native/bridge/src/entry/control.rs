//! The native methods of the probe's `Control`, which the agent calls.

use jni_sys::JNINativeMethod;

use super::class_loads::{LOADING, on_class_load};
use super::{JVMTI, SESSION, contained, in_session, on_thread_start, on_vm_death};
use crate::jvm::{Class, Env, JavaString, Loading, Object};
use crate::links::Traceparent;
use crate::session::{Launch, Session};

pub fn natives() -> [JNINativeMethod; 3] {
    super::natives! {
        c"start" c"(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Z" => start,
        c"weaveFromNowOn" c"(Ljava/lang/Class;Ljava/lang/ClassLoader;Ljava/lang/ClassLoader;)Z" => weave_from_now_on,
        c"recordsFieldsOf" c"(Ljava/lang/String;)Z" => records_fields_of,
    }
}

/// A parameter that is declared as a `String`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct StringParameter<'a>(Option<Object<'a>>);

impl<'a> StringParameter<'a> {
    fn read(self, env: Env<'a>) -> String {
        self.start(env, usize::MAX)
    }

    pub fn start(self, env: Env<'a>, limit: usize) -> String {
        self.if_any(env, limit).unwrap_or_default()
    }

    pub fn if_any(self, env: Env<'a>, limit: usize) -> Option<String> {
        // SAFETY: the JVM has checked the parameter's type.
        self.0.map(|string| unsafe { JavaString::new(env, string) }.start(env, limit))
    }

    pub fn traceparent(self, env: Env<'a>) -> Option<Traceparent> {
        Traceparent::parse(&self.if_any(env, 2 * Traceparent::LENGTH)?)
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
) -> bool {
    let start = || {
        let jvmti = *JVMTI.get().filter(|_| SESSION.get().is_none())?;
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
        SESSION.set(Session::start(env, jvmti, launch)?).ok()?;
        jvmti.set_callbacks(on_vm_death, on_thread_start, on_class_load)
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
) -> bool {
    let install = |session: &Session| {
        LOADING.set(Loading::find(env, session.jvmti, weavers, [system_loader, platform_loader])?).ok()?;
        session.jvmti.on_class_loads()?;
        if session.options.follow_async {
            session.jvmti.on_thread_starts();
            crate::weave::hook_loaded_classes(env, session);
        }
        Some(())
    };
    in_session(None, install).is_some()
}

/// By `record-fields` patterns alone, so that weaving does not depend on the order in which classes load.
extern "system" fn records_fields_of<'a>(env: Env<'a>, _: Class<'a>, class: StringParameter<'a>) -> bool {
    in_session(false, |session| session.options.records_fields_of(&class.read(env), false))
}
