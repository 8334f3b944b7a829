//! The native methods for what the Java library cannot learn from a tape.

use calltape_format::RecordingId;
use calltape_options::{Matcher, Syntax};
use jni_sys::JNINativeMethod;

use super::in_session;
use super::parameters::StringParameter;
use crate::capture::Capture;
use crate::jvm::{Class, Env, Object};
use crate::links::open_hand_offs;
use crate::named_methods::doubt_about;

pub fn natives() -> [JNINativeMethod; 2] {
    super::natives! {
        c"openWork" c"(JI)[J" => open_work,
        c"doubtsAbout" c"(Ljava/lang/String;)Ljava/lang/String;" => doubts_about,
    }
}

extern "system" fn open_work<'a>(env: Env<'a>, _: Class<'a>, recording: i64, most: i32) -> Option<Object<'a>> {
    in_session(None, |session| {
        let open = open_hand_offs(&Capture::new(env, session), RecordingId(recording as u64));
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
            let (doubt, text) = doubt_about(env, session, pattern)?;
            Some(format!("{doubt:?}\0{}\0{text}\0", pattern.text))
        });
        env.new_string(&lines.collect::<String>())
    })
}
