//! The native methods behind the probe's `Harness`.

use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_format::{CallId, RecordingId};
use jni_sys::JNINativeMethod;

use super::events::operand;
use super::handles::{self, ENDED, event};
use super::in_session;
use super::parameters::StringParameter;
use crate::capture::Capture;
use crate::handle::Handle;
use crate::jvm::{Class, Env, Object};
use crate::spans::method_for;
use crate::start::{Origin, Source, ThreadName};
use crate::test_run::conclude;

/// Of an id or a name.
const MAX_TEXT: usize = 2000;

pub fn natives() -> [JNINativeMethod; 10] {
    super::natives! {
        c"tapePath" c"()Ljava/lang/String;" => tape_path,
        c"recordsTests" c"()Z" => records_tests,
        c"openForSpan" c"(ILjava/lang/Thread;)J" => open_for_span,
        c"beginSpan" c"(JILjava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)[J" => begin_span,
        c"endSpan" c"(JJJIJLjava/lang/Object;)I" => end_span,
        c"roam" c"(JLjava/lang/Thread;)V" => roam,
        c"endsJvm" c"(J)V" => ends_jvm,
        c"countStage" c"(Z)V" => count_stage,
        c"doubtResult" c"()V" => doubt_result,
        c"noteExitStatus" c"(I)V" => note_exit_status,
    }
}

extern "system" fn tape_path<'a>(env: Env<'a>, _: Class<'a>) -> Option<Object<'a>> {
    in_session(None, |session| {
        session.recorder.is_on_disk().then(|| env.new_string(&session.recorder.path().to_string_lossy()))?
    })
}

extern "system" fn records_tests(_: Env<'_>, _: Class<'_>) -> bool {
    super::session().is_some_and(|session| session.options.tests)
}

/// Returns the handle of a new recording, whatever the options say about start methods, or zero.
extern "system" fn open_for_span<'a>(env: Env<'a>, _: Class<'a>, kind: i32, thread: Object<'a>) -> i64 {
    in_session(0, |session| {
        let kind = SpanKind::try_from(kind).unwrap_or_default();
        // A test's callers are the framework's.
        let stack = if kind == SpanKind::Block { session.stacks.current(env, session) } else { Default::default() };
        let (thread, source) =
            (ThreadName::of(&Capture::new(env, session), thread), Source::Root(method_for(kind), stack));
        handles::publish(Handle::new(session, Some(Origin { thread, source, serves: None })))
    })
}

/// Returns null if the recording is over.
extern "system" fn begin_span<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    kind: i32,
    id: StringParameter<'a>,
    name: StringParameter<'a>,
    class: StringParameter<'a>,
    method: StringParameter<'a>,
    within: StringParameter<'a>,
) -> Option<Object<'a>> {
    let [id, name, class, method, within] = [id, name, class, method, within].map(|text| text.start(env, MAX_TEXT));
    let mut place = [0; 2];
    let outcome = event(env, handle, |thread| {
        place = thread.begin_span(Span { kind, id, name, class, method, within, ..Span::default() });
    });
    // The event may have ended by throwing a `ThreadDeath`.
    (outcome != ENDED && !env.is_throwing()).then(|| env.new_long_array(&place.map(|number| number as i64)))?
}

/// A test gets its outcome even if the handle is zero, or another recording's.
extern "system" fn end_span<'a>(
    env: Env<'a>,
    _: Class<'a>,
    handle: i64,
    recording: i64,
    call: i64,
    outcome: i32,
    bits: i64,
    thrown: Option<Object<'a>>,
) -> i32 {
    let outcome = SpanOutcome::try_from(outcome).unwrap_or_default();
    let id = CallId { recording: RecordingId(recording as u64), number: call as u64 };
    in_session((), |session| conclude(session, id, outcome));
    event(env, handle, |thread| {
        thread.end_span([recording as u64, call as u64], outcome, operand(bits, thrown));
    })
}

extern "system" fn roam<'a>(env: Env<'a>, _: Class<'a>, handle: i64, thread: Object<'a>) {
    event(env, handle, |it| it.roam(ThreadName::of(&it.capture, thread)));
}

extern "system" fn ends_jvm(env: Env<'_>, _: Class<'_>, handle: i64) {
    if in_session(false, |session| session.tests.is_under_way()) {
        event(env, handle, |thread| thread.end_jvm());
    }
}

extern "system" fn count_stage(_: Env<'_>, _: Class<'_>, begins: bool) {
    super::session().into_iter().for_each(|session| session.tests.stages.count(begins));
}

extern "system" fn doubt_result(_: Env<'_>, _: Class<'_>) {
    super::session().into_iter().for_each(|session| session.tests.doubt_result());
}

extern "system" fn note_exit_status(_: Env<'_>, _: Class<'_>, status: i32) {
    super::session().into_iter().for_each(|session| session.tests.note_exit_status(status));
}
