//! The native methods for what the Java library cannot learn from a tape.

use calltape_format::RecordingId;
use calltape_jvm::{Class, Env, Object, StringParameter};
use calltape_options::{Matcher, Syntax};
use jni::sys::JNINativeMethod;

use super::natives::natives;
use super::sessions::in_session;
use crate::session::named_methods::doubt_about;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"openWork" (long, int) -> [long] => open_work,
        c"doubtsAbout" (JString) -> JString => doubts_about,
        c"recordsWritesTo" (JString) -> boolean => records_writes_to,
        c"fieldsWrittenBy" (JString, JString) -> JString => fields_written_by,
    }
}

extern "system" fn open_work<'a>(env: Env<'a>, _: Class<'a>, recording: i64, most: i32) -> Option<Object<'a>> {
    in_session(None, |session| {
        let open = session.context.links.open_hand_offs(session.context.reader(env), RecordingId(recording as u64));
        let places = open.iter().take(most as usize).map(|hand_off| hand_off.place());
        let numbers: Vec<_> = places.flat_map(|(recording, events)| [recording.0 as i64, events as i64]).collect();
        (!env.is_throwing()).then(|| env.new_long_array(&numbers))?
    })
}

extern "system" fn doubts_about<'a>(env: Env<'a>, _: Class<'a>, methods: StringParameter<'a>) -> Option<Object<'a>> {
    in_session(None, |session| {
        let matcher = Matcher::parse(&methods.read(env), Syntax::Methods).ok()?;
        let patterns = matcher.patterns().iter().filter(|pattern| !pattern.excludes);
        let lines = patterns.filter_map(|pattern| {
            let (doubt, text) = doubt_about(env, session.catalog, pattern)?;
            Some(format!("{doubt:?}\0{}\0{text}\0", pattern.text))
        });
        env.new_string(&lines.collect::<String>())
    })
}

extern "system" fn records_writes_to<'a>(env: Env<'a>, _: Class<'a>, class: StringParameter<'a>) -> bool {
    in_session(false, |session| {
        let class = class.read(env);
        session.catalog.classes.is_woven(&class) && session.catalog.records_fields(&class)
    })
}

extern "system" fn fields_written_by<'a>(
    env: Env<'a>,
    _: Class<'a>,
    class: StringParameter<'a>,
    method: StringParameter<'a>,
) -> Option<Object<'a>> {
    in_session(None, |session| {
        let fields = session.catalog.sites.fields_written_by(&class.read(env), &method.read(env));
        env.new_string(&fields.into_iter().map(|field| field.unwrap_or("*".to_owned()) + "\0").collect::<String>())
    })
}
