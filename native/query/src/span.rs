//! Calls that stand for a test, a group of tests or a labelled block.

use calltape_format::CallId;
use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use serde::Serialize;

use crate::Reader;
use crate::render::{printable, simple_name};

#[derive(Serialize)]
pub struct SpanJson<'a> {
    kind: &'static str,
    id: &'a str,
    name: &'a str,
    class: &'a str,
    method: &'a str,
    outcome: &'static str,
}

impl<'a> SpanJson<'a> {
    pub fn of(span: &'a Span) -> Self {
        let Span { id, name, class, method, .. } = span;
        SpanJson { kind: kind(span), id, name, class, method, outcome: outcome(span) }
    }
}

pub fn kind(span: &Span) -> &'static str {
    match span.kind() {
        SpanKind::Block => "block",
        SpanKind::Test => "test",
        SpanKind::Container => "container",
    }
}

pub fn outcome(span: &Span) -> &'static str {
    match span.outcome() {
        SpanOutcome::Unfinished => "unfinished",
        SpanOutcome::Passed => "passed",
        SpanOutcome::Failed => "failed",
        SpanOutcome::Aborted => "aborted",
    }
}

/// Such as `CartTest.adds()`, or `CartTest.prices [2] tea` where the display name does not tell the method.
pub fn label(span: &Span) -> String {
    let (class, name, method) = (simple_name(&span.class), printable(&span.name), printable(&span.method));
    if class.is_empty() {
        name.into_owned()
    } else if span.name == span.class || class.ends_with(&*name) && method.is_empty() {
        class
    } else if method.is_empty() {
        format!("{class} {name}")
    } else if name.starts_with(&*method) {
        format!("{class}.{name}")
    } else {
        format!("{class}.{method} {name}")
    }
}

/// The span that a call's recording began with, or the one that it hangs under.
pub(crate) fn of_recording(reader: &Reader, call: CallId) -> Option<&Span> {
    let recording = reader.root_of(call.recording).ok()?;
    reader.definitions().spans.get(&CallId { recording, number: 1 })
}
