//! The native methods behind the probe's `Harness`.

use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_format::{CallId, RecordingId};
use calltape_jvm::{Class, Env, Object, StringParameter};
use jni::sys::JNINativeMethod;

use super::handles::{ENDED, Lent, Owned};
use super::natives::{natives, operand};
use super::sessions::{in_session, session};
use crate::events::{Handle, method_for};
use crate::read::ThreadName;
use crate::session::Session;

/// Of an id or a name.
const MAX_TEXT: usize = 2000;

pub fn natives() -> Vec<JNINativeMethod> {
    natives! {
        c"tapePath" () -> JString => tape_path,
        c"recordsTests" () -> boolean => records_tests,
        c"rerun" () -> JString => rerun,
        c"openForSpan" (int, JThread) -> long => open_for_span,
        c"beginSpan" (long, int, JString, JString, JString, JString, JString) -> [long] => begin_span,
        c"endSpan" (long, long, long, int, long, JObject) -> int => end_span,
        c"roam" (long, JThread) -> void => roam,
        c"endsJvm" (long) -> void => ends_jvm,
        c"countStage" (boolean) -> void => count_stage,
        c"doubtResult" () -> void => doubt_result,
        c"noteExitStatus" (int) -> void => note_exit_status,
    }
}

extern "system" fn rerun<'a>(env: Env<'a>, _: Class<'a>) -> Option<Object<'a>> {
    in_session(None, |session| {
        let rerun = session.catalog.options.rerun.as_ref().filter(|rerun| !rerun.class.is_empty())?;
        env.new_string(&format!("{}\0{}", rerun.class, rerun.method))
    })
}

extern "system" fn tape_path<'a>(env: Env<'a>, _: Class<'a>) -> Option<Object<'a>> {
    in_session(None, |session| {
        session
            .catalog
            .recorder
            .is_on_disk()
            .then(|| env.new_string(&session.catalog.recorder.path().to_string_lossy()))?
    })
}

extern "system" fn records_tests(_: Env<'_>, _: Class<'_>) -> bool {
    session().is_some_and(|session| session.catalog.options.tests)
}

/// Returns the handle of a new recording, whatever the options say about start methods, or zero.
extern "system" fn open_for_span<'a>(env: Env<'a>, _: Class<'a>, kind: i32, thread: Object<'a>) -> Owned {
    in_session(Owned::default(), |&Session { context, catalog, .. }| {
        let kind = SpanKind::try_from(kind).unwrap_or_default();
        // A test's callers are the framework's.
        let stack = if kind == SpanKind::Block { catalog.stacks.current(env) } else { Default::default() };
        Owned::new(Handle::of_root(context, ThreadName::of(context.reader(env), thread), method_for(kind), stack))
    })
}

/// Returns null if the recording is over.
extern "system" fn begin_span<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    kind: i32,
    id: StringParameter<'a>,
    name: StringParameter<'a>,
    class: StringParameter<'a>,
    method: StringParameter<'a>,
    within: StringParameter<'a>,
) -> Option<Object<'a>> {
    let [id, name, class, method, within] = [id, name, class, method, within].map(|text| text.start(env, MAX_TEXT));
    let mut place = [0; 2];
    let outcome = handle.event(env, |thread| {
        // The name of a parameterised test has its arguments.
        let name = thread.context.encoder.secrets().hide_in(&name).into_owned();
        place = thread.begin_span(Span { kind, id, name, class, method, within, ..Span::default() });
    });
    // The event may have ended by throwing a `ThreadDeath`.
    (outcome != ENDED && !env.is_throwing()).then(|| env.new_long_array(&place.map(|number| number as i64)))?
}

/// A test gets its outcome even if the handle is zero, or another recording's.
extern "system" fn end_span<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: Lent<'_>,
    recording: i64,
    call: i64,
    outcome: i32,
    bits: i64,
    thrown: Option<Object<'a>>,
) -> i32 {
    let outcome = SpanOutcome::try_from(outcome).unwrap_or_default();
    let id = CallId { recording: RecordingId(recording as u64), number: call as u64 };
    in_session((), |session| session.context.tests.conclude(id, outcome));
    handle.event(env, |thread| {
        thread.end_span([recording as u64, call as u64], outcome, operand!(bits, thrown));
    })
}

extern "system" fn roam<'a>(env: Env<'a>, _: Class<'a>, handle: Lent<'_>, thread: Object<'a>) {
    handle.event(env, |it| it.roam(ThreadName::of(it.values.reader, thread)));
}

extern "system" fn ends_jvm(env: Env<'_>, _: Class<'_>, handle: Lent<'_>) {
    // With no test to blame, the event still writes what has been counted.
    let is_testing = in_session(false, |session| session.context.tests.is_under_way());
    handle.event(env, |thread| {
        if is_testing {
            thread.end_jvm();
        }
    });
}

extern "system" fn count_stage(_: Env<'_>, _: Class<'_>, begins: bool) {
    session().into_iter().for_each(|session| session.context.tests.stages.count(begins));
}

extern "system" fn doubt_result(_: Env<'_>, _: Class<'_>) {
    session().into_iter().for_each(|session| session.context.tests.doubt_result());
}

extern "system" fn note_exit_status(_: Env<'_>, _: Class<'_>, status: i32) {
    session().into_iter().for_each(|session| session.context.tests.note_exit_status(status));
}
