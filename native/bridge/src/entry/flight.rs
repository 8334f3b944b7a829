//! The native methods for the library's controls and events, and for what the JDK's flight recorder has seen.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::StackId;
use calltape_format::activity::{Activity, Field, FieldValue};
use calltape_format::definition::{Frame, Lack, NoteKind};
use jni_sys::JNINativeMethod;

use super::events::{Ref, method_id};
use super::handles::{self, event};
use super::parameters::{Bytes, Ints, Longs, ObjectsParameter, StringParameter, StringsParameter};
use super::{contained, in_session, session};
use crate::capture::Capture;
use crate::commands::Commands;
use crate::custom_events::{MAX_FIELDS, register_type};
use crate::gate::Phase;
use crate::handle::Handle;
use crate::jvm::{Class, Env, Object};
use crate::say::say;
use crate::start::{Origin, Source, ThreadName};
use crate::weave::Sites;

const MAX_NAME: usize = 200;
const MAX_TEXT: usize = 2000;
const MAX_FRAMES: usize = 256;

pub fn bridge_natives() -> [JNINativeMethod; 4] {
    super::natives! {
        c"control" c"(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;" => control,
        c"eventType" c"(Ljava/lang/String;[Ljava/lang/String;)I" => event_type,
        c"openForEvent" c"(Ljava/lang/Thread;)J" => open_for_event,
        c"event" c"(JIJ[Ljava/lang/Object;)I" => custom_event,
    }
}

pub fn control_natives() -> [JNINativeMethod; 2] {
    super::natives! {
        c"problem" c"(Ljava/lang/String;)V" => problem,
        c"activity" c"(Ljava/lang/String;JJJLjava/lang/String;[Ljava/lang/String;[B[J[Ljava/lang/String;[Ljava/lang/String;[I)V" => activity,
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
            session.note_loss(Lack::Unsaid, "events of further types are not recorded: there are too many".to_owned())
        });
    }
    number.map_or(-1, |method| method.0 as i32)
}

/// Returns zero between `stop` and the next `start`.
extern "system" fn open_for_event<'a>(env: Env<'a>, _: Class<'a>, thread: Object<'a>) -> i64 {
    in_session(0, |session| {
        if session.gate.stops.load(Relaxed) > 0 && session.gate.window().phase() == Phase::Closed {
            return 0;
        }
        let (thread, source) =
            (ThreadName::of(&Capture::new(env, session), thread), Source::Root(Sites::EVENT, StackId(0)));
        handles::publish(Handle::new(session, Some(Origin { thread, source, serves: None })))
    })
}

extern "system" fn custom_event<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    type_number: i32,
    duration_ns: i64,
    values: ObjectsParameter<'a>,
) -> i32 {
    event(env, handle, |thread| _ = thread.custom_event(method_id(type_number), duration_ns, values.array(env)))
}

extern "system" fn problem<'a>(env: Env<'a>, _: Class<'a>, line: StringParameter<'a>) {
    in_session((), |session| {
        let line = line.start(env, MAX_TEXT);
        say(&line);
        session.note(NoteKind::Loss, line);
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
        let values = kinds.read(env).into_iter().zip(numbers.read(env)).zip(texts.read(env, MAX_FIELDS, MAX_TEXT));
        let field = |(name, ((kind, number), text)): (String, _)| {
            let is_secret = session.options.secrets.matches(&name);
            let value = if is_secret {
                Some(FieldValue::Text("<redacted>".to_owned()))
            } else {
                field_value(kind, number, text)
            };
            Field { value: value.filter(|_| session.options.values || kind != 1), name }
        };
        let frame = |([class, method], line): (&[String; 2], i64)| Frame {
            class: class.clone(),
            method: method.clone(),
            source_file: String::new(),
            line: line.max(0) as u32,
        };
        session.recorder.write_activity(&Activity {
            name: name.start(env, MAX_NAME),
            start_unix_ns,
            duration_ns: duration_ns.max(0) as u64,
            thread_id,
            thread_name: thread_name.start(env, MAX_TEXT),
            fields: field_names.read(env, MAX_FIELDS, MAX_NAME).into_iter().zip(values).map(field).collect(),
            frames: frames
                .read(env, 2 * MAX_FRAMES, MAX_TEXT)
                .as_chunks()
                .0
                .iter()
                .zip(lines.read(env))
                .map(frame)
                .collect(),
        });
    });
}

fn field_value(kind: i64, number: i64, text: String) -> Option<FieldValue> {
    Some(match kind {
        1 => FieldValue::Text(text),
        2 => FieldValue::Integer(number),
        3 => FieldValue::Real(f64::from_bits(number as u64)),
        4 => FieldValue::Flag(number != 0),
        5 => FieldValue::Nanoseconds(number),
        6 => FieldValue::Bytes(number),
        _ => return None,
    })
}
