//! The native methods for the library's controls and events, and for what the JDK's flight recorder has seen.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::StackId;
use calltape_format::activity::{Activity, Field, FieldValue};
use calltape_format::definition::{Frame, Lack, NoteKind};
use calltape_jvm::{Bytes, Class, Env, Ints, Longs, Object, ObjectsParameter, StringParameter, StringsParameter};
use calltape_secrets::{HIDDEN, Secrecy};
use jni::sys::JNINativeMethod;

use super::handles::{Lent, Owned};
use super::natives::{Ref, method_id, natives};
use super::sessions::{contained, in_session, session};
use crate::catalog::Sites;
use crate::events::Handle;
use crate::events::custom::{MAX_FIELDS, register_type};
use crate::policy::Phase;
use crate::read::ThreadName;
use crate::say::say;
use crate::session::{Commands, Session};

const MAX_NAME: usize = 200;
const MAX_TEXT: usize = 2000;
const MAX_FRAMES: usize = 256;

/// What a field of an activity holds. Zero is nothing.
pub mod field_kinds {
    pub const TEXT: u8 = 1;
    pub const INTEGER: u8 = 2;
    /// The bits of a `double`.
    pub const REAL: u8 = 3;
    pub const FLAG: u8 = 4;
    pub const NANOSECONDS: u8 = 5;
    pub const BYTES: u8 = 6;
}

pub fn bridge_natives() -> Vec<JNINativeMethod> {
    natives! {
        c"control" (JString, JString) -> JString => control,
        c"eventType" (JString, [JString]) -> int => event_type,
        c"openForEvent" (JThread) -> long => open_for_event,
        c"event" (long, int, long, [JObject]) -> int => custom_event,
    }
}

pub fn control_natives() -> Vec<JNINativeMethod> {
    natives! {
        c"problem" (JString) -> void => problem,
        c"activity" (JString, long, long, long, JString, [JString], [byte], [long], [JString], [JString], [int]) -> void => activity,
    }
}

extern "system" fn control<'a>(
    env: Env<'a>,
    _: Class<'a>,
    request: StringParameter<'a>,
    dump_file: StringParameter<'a>,
) -> Ref<'a> {
    let answer = || {
        let commands = Commands(session().filter(|session| !session.is_detached.load(Relaxed))?);
        Some(calltape_control::answer_in_process(&commands, &request.read(env), Path::new(&dump_file.read(env))))
    };
    env.new_string(&contained(None, answer)?)
}

extern "system" fn event_type<'a>(
    env: Env<'a>,
    _: Class<'a>,
    name: StringParameter<'a>,
    fields: StringsParameter<'a>,
) -> i32 {
    let number = contained(None, || register_type(name.start(env, MAX_NAME), fields.read(env, MAX_FIELDS, MAX_NAME)));
    if number.is_none() {
        in_session((), |session| {
            session
                .catalog
                .notes
                .loss(Lack::Unsaid, "events of further types are not recorded: there are too many".to_owned())
        });
    }
    number.map_or(-1, |method| method.0 as i32)
}

/// Returns no handle between `stop` and the next `start`.
extern "system" fn open_for_event<'a>(env: Env<'a>, _: Class<'a>, thread: Object<'a>) -> Owned {
    in_session(Owned::default(), |&Session { context, .. }| {
        if context.gate.stops.load(Relaxed) > 0 && context.gate.window().phase() == Phase::Closed {
            return Owned::default();
        }
        Owned::new(Handle::of_root(context, ThreadName::of(context.reader(env), thread), Sites::EVENT, StackId(0)))
    })
}

extern "system" fn custom_event<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    type_number: i32,
    duration_ns: i64,
    values: ObjectsParameter<'a>,
) -> i32 {
    handle.event(env, |thread| _ = thread.custom_event(method_id(type_number), duration_ns, values.array(env)))
}

extern "system" fn problem<'a>(env: Env<'a>, _: Class<'a>, line: StringParameter<'a>) {
    in_session((), |session| {
        let line = line.start(env, MAX_TEXT);
        say(&line);
        session.catalog.notes.note(NoteKind::Loss, line);
    });
}

/// A field's kind says whether its number or its text counts. `frames` has classes and methods in turn.
extern "system" fn activity<'a>(
    env: Env<'a>,
    _: Class<'a>,
    name: StringParameter<'a>,
    start_unix_ns: i64,
    duration_ns: i64,
    thread_id: i64,
    thread_name: StringParameter<'a>,
    field_names: StringsParameter<'a>,
    kinds: Bytes<'a>,
    numbers: Longs<'a>,
    texts: StringsParameter<'a>,
    frames: StringsParameter<'a>,
    lines: Ints<'a>,
) {
    in_session((), |session| {
        let values = kinds
            .read(env)
            .into_iter()
            .flatten()
            .zip(numbers.read(env).unwrap_or_default())
            .zip(texts.read(env, MAX_FIELDS, MAX_TEXT));
        let field = |(name, ((kind, number), text)): (String, (_, String))| {
            let is_secret = session.catalog.options.secrets.of(&name) != Secrecy::None;
            let value = if is_secret {
                Some(FieldValue::Text(HIDDEN.to_owned()))
            } else {
                field_value(kind, number, session.context.encoder.secrets().hide_in(&text).into_owned())
            };
            Field { value: value.filter(|_| session.catalog.options.values || kind != field_kinds::TEXT), name }
        };
        let frame = |([class, method], line): (&[String; 2], i32)| Frame {
            class: class.clone(),
            method: method.clone(),
            source_file: String::new(),
            line: line.max(0) as u32,
        };
        session.catalog.recorder.write_activity(&Activity {
            name: name.start(env, MAX_NAME),
            start_unix_ns,
            duration_ns: duration_ns.max(0) as u64,
            thread_id,
            thread_name: session.context.encoder.secrets().hide_in(&thread_name.start(env, MAX_TEXT)).into_owned(),
            fields: field_names.read(env, MAX_FIELDS, MAX_NAME).into_iter().zip(values).map(field).collect(),
            frames: frames
                .read(env, 2 * MAX_FRAMES, MAX_TEXT)
                .as_chunks()
                .0
                .iter()
                .zip(lines.read(env).unwrap_or_default())
                .map(frame)
                .collect(),
        });
    });
}

fn field_value(kind: u8, number: i64, text: String) -> Option<FieldValue> {
    Some(match kind {
        field_kinds::TEXT => FieldValue::Text(text),
        field_kinds::INTEGER => FieldValue::Integer(number),
        field_kinds::REAL => FieldValue::Real(f64::from_bits(number as u64)),
        field_kinds::FLAG => FieldValue::Flag(number != 0),
        field_kinds::NANOSECONDS => FieldValue::Nanoseconds(number),
        field_kinds::BYTES => FieldValue::Bytes(number),
        _ => return None,
    })
}
