//! The tests and classes that have failed, each in a line.

use std::io;

use calltape_format::CallId;
use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_format::value::Value;

use super::causes::{causes, parts_of};
use crate::render::Renderer;
use crate::text::{on_one_line, shortened, simple_name};
use crate::{Outcome, Reader};

const LONGEST_TITLE: usize = 400;
const LONGEST_MESSAGE: usize = 300;

pub struct Failure {
    pub call: CallId,
    /// Its name and what it threw.
    pub text: String,
}

/// In the order in which they began.
pub fn failures(reader: &Reader) -> impl Iterator<Item = io::Result<Failure>> {
    let spans = &reader.definitions().spans;
    let failed = spans.values().filter(|span| span.kind() != SpanKind::Block && span.outcome() == SpanOutcome::Failed);
    failed.map(move |span| {
        let is_retry = |it: &Span| (it.kind, &it.id, &it.name) == (span.kind, &span.id, &span.name);
        let mut later = spans.range(span.call_id()..).map(|(_, it)| it).filter(|it| it.kind() == SpanKind::Test);
        let is_flaky = later.any(|it| is_retry(it) && it.outcome() == SpanOutcome::Passed);
        let verdict = if is_flaky { "failed, and passed when it ran again" } else { "failed" };
        let reason = reason(reader, span.call_id())?.map(|reason| format!(": {reason}")).unwrap_or_default();
        let text = format!("{} {verdict}{reason}", shortened(&span.title(), LONGEST_TITLE));
        Ok(Failure { call: span.call_id(), text })
    })
}

/// What a call threw, with its deepest cause; or what a test had to do with the JVM's end.
pub(super) fn reason(reader: &Reader, id: CallId) -> io::Result<Option<String>> {
    let call = reader.recording(id.recording)?.map(|recording| reader.call(&recording, id.number)).transpose()?;
    let thrown = match call.flatten().map(|call| call.outcome()) {
        Some(Outcome::Threw(thrown)) if thrown.reference().is_some() => thrown,
        _ => return Ok(reader.definitions().spans.get(&id).and_then(|span| span.jvm_end().text()).map(String::from)),
    };
    Ok(Some(with_deepest_cause(&thrown, Renderer(reader.definitions()))))
}

pub(super) fn with_deepest_cause(exception: &Value, renderer: Renderer<'_>) -> String {
    let root = causes(exception).last().map(|root| format!(", caused by {}", describe(root, renderer)));
    describe(exception, renderer) + &root.unwrap_or_default()
}

/// As the first line of a stack trace, but for the package.
fn describe(exception: &Value, renderer: Renderer<'_>) -> String {
    let class = simple_name(renderer.type_name(exception));
    let parts = parts_of(exception);
    match parts.as_ref().map(|parts| parts.message) {
        Some(Value::Text(message)) if !message.units.is_empty() => {
            let message = on_one_line(&message.to_string_lossy());
            format!("{class}: {}", shortened(&message, LONGEST_MESSAGE))
        }
        _ => class + &parts.and_then(|parts| renderer.fields_of_message(&parts)).unwrap_or_default(),
    }
}
