//! Calls that stand for a test, a group of tests or a labelled block.

use calltape_format::NESTING;
use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_options::NamePattern;

use crate::text::{printable, simple_name};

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
    let (class, path, method) = (simple_name(&span.class), path_within_method(span), printable(&span.method));
    let name = printable(&path);
    if class.is_empty() {
        name.into_owned()
    } else if span.is_class() && span.within.is_empty() {
        class
    } else if method.is_empty() {
        format!("{class} {name}")
    } else if name.starts_with(&*method) {
        format!("{class}.{name}")
    } else {
        format!("{class}.{method} {name}")
    }
}

/// A unique id has to be whole: that of a class begins those of its tests.
pub(crate) fn is_named_by(span: &Span, pattern: &NamePattern) -> bool {
    let Span { id, name, class, method, .. } = span;
    let spellings = || {
        let dotted = class.replace('$', ".");
        [label(span), format!("{dotted}.{method}()"), format!("{class}.{method}()"), format!("{class}#{method}()")]
    };
    let is_named = *id == pattern.text || pattern.matches(name) || pattern.matches(&span.title());
    is_named || !class.is_empty() && spellings().iter().any(|it| pattern.matches(it))
}

/// Its name after those of its containers, but for the one that stands for its method.
fn path_within_method(span: &Span) -> String {
    let is_method = |name: &&str| name.strip_prefix(&span.method).is_some_and(|rest| rest.starts_with('('));
    let mut containers = span.within.split(NESTING).filter(|name| !name.is_empty()).peekable();
    containers.next_if(is_method);
    containers.chain([span.name.as_str()]).collect::<Vec<_>>().join(NESTING)
}
