//! The native methods of the probe's `Control`, which the agent calls.

use jni_sys::JNINativeMethod;

use super::{JVMTI, SESSION, contained, in_session, on_vm_death};
use crate::jvm::{Class, Env, JavaString, Object, ObjectArray, Primitive, PrimitiveArray};
use crate::session::{Launch, Session};
use crate::weave::Choice;

pub fn natives() -> [JNINativeMethod; 5] {
    super::natives! {
        c"start" c"(Ljava/lang/String;[Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)Z" => start,
        c"choose" c"(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)I" => choose,
        c"recordsFieldsOf" c"(Ljava/lang/String;)Z" => records_fields_of,
        c"link" c"([BI[B)[B" => link,
        c"skipped" c"(Ljava/lang/String;Ljava/lang/String;)V" => skipped,
    }
}

/// A parameter that is declared as a `String`.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct StringParameter<'a>(Option<Object<'a>>);

impl<'a> StringParameter<'a> {
    fn read(self, env: Env<'a>) -> String {
        // SAFETY: the JVM has checked the parameter's type.
        self.0.map(|string| unsafe { JavaString::new(env, string) }.start(env, usize::MAX)).unwrap_or_default()
    }
}

/// A parameter that is declared as a `byte[]`.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct BytesParameter<'a>(Option<Object<'a>>);

impl<'a> BytesParameter<'a> {
    fn read(self, env: Env<'a>) -> Option<Vec<u8>> {
        // SAFETY: the JVM has checked the parameter's type.
        unsafe { PrimitiveArray::new(env, self.0?, Primitive::Byte) }.bytes(0..usize::MAX)
    }
}

/// Reads the options and opens the tape. `properties` has keys and values in turn.
extern "system" fn start<'a>(
    env: Env<'a>,
    _: Class<'a>,
    argument: StringParameter<'a>,
    properties: Option<Object<'a>>,
    main_class: StringParameter<'a>,
    launcher_class: StringParameter<'a>,
    build_id: StringParameter<'a>,
    cache_directory: StringParameter<'a>,
) -> bool {
    let start = || {
        let jvmti = *JVMTI.get().filter(|_| SESSION.get().is_none())?;
        // SAFETY: the parameter is declared as a `String[]`.
        let properties = unsafe { ObjectArray::new(env, properties?) };
        env.expect_locals(properties.len());
        let text = |index| StringParameter(properties.get(index)).read(env);
        let launch = Launch {
            argument: argument.read(env),
            properties: (0..properties.len()).step_by(2).map(|index| (text(index), text(index + 1))).collect(),
            main_class: main_class.read(env),
            launcher_class: launcher_class.read(env),
            build_id: build_id.read(env),
            cache_directory: cache_directory.read(env).into(),
        };
        SESSION.set(Session::start(env, jvmti, launch)?).ok()?;
        jvmti.on_vm_death(on_vm_death)
    };
    contained(None, start).is_some()
}

/// Returns the flags to weave a class with, or zero to leave it alone.
extern "system" fn choose<'a>(
    env: Env<'a>,
    _: Class<'a>,
    class: StringParameter<'a>,
    location: StringParameter<'a>,
    loader: StringParameter<'a>,
) -> i32 {
    in_session(0, |session| {
        session.classes.choose(&session.options, class.read(env), &location.read(env), &loader.read(env)).0
    })
}

/// By `record-fields` patterns alone, so that weaving does not depend on the order in which classes load.
extern "system" fn records_fields_of<'a>(env: Env<'a>, _: Class<'a>, class: StringParameter<'a>) -> bool {
    in_session(false, |session| session.options.records_fields_of(&class.read(env), false))
}

/// Returns the woven class with its ids filled in, or an empty array if there is nothing to weave. Without a weaving
/// it looks in the cache, and returns null if that has none.
extern "system" fn link<'a>(
    env: Env<'a>,
    _: Class<'a>,
    original: BytesParameter<'a>,
    choice: i32,
    weaving: BytesParameter<'a>,
) -> Option<Object<'a>> {
    in_session(None, |session| {
        env.new_byte_array(&crate::weave::link(session, &original.read(env)?, Choice(choice), weaving.read(env))?)
    })
}

extern "system" fn skipped<'a>(env: Env<'a>, _: Class<'a>, what: StringParameter<'a>, reason: StringParameter<'a>) {
    in_session((), |session| session.note_loss(format!("{} is not recorded: {}", what.read(env), reason.read(env))));
}
