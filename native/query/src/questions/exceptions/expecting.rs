//! Exceptions that a test asked for.

use calltape_format::CallId;
use calltape_format::definition::{Definitions, Method, SpanKind, SpanOutcome};

use super::Expectation;
use super::fate::End;
use crate::tree::definitions::method;
use crate::tree::scan::Track;

/// A method that runs code in order to take its exception.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taker {
    /// It returns only if the exception is the right one.
    Checks,
    /// It leaves that to the assertions that follow.
    Collects,
}

impl Taker {
    pub fn of(method: &Method) -> Option<Self> {
        let is_in = |packages: &[&str]| packages.iter().any(|package| method.class.starts_with(package));
        let name = method.name.as_str();
        if is_in(&["org.junit.", "org.testng."]) {
            matches!(name, "assertThrows" | "assertThrowsExactly" | "expectThrows").then_some(Taker::Checks)
        } else if is_in(&["kotlin.test."]) {
            // `assertFailsWith` is inlined. The test catches the exception itself, and has it checked.
            (name.starts_with("assertFails") || name.starts_with("checkResultIsFailure")).then_some(Taker::Checks)
        } else if !is_in(&["org.assertj."]) {
            None
        } else if name == "isThrownBy" {
            Some(Taker::Checks)
        } else {
            let takes_code = method.descriptor.contains("$ThrowingCallable;");
            takes_code.then_some(Taker::Collects)
        }
    }
}

/// For an exception that leaves the top frame: how it ends, if that is as its test meant it to.
pub(super) fn by_test(definitions: &Definitions, track: &mut Track) -> Option<End> {
    let (left, left_method) = (track.id(), track.top().method);
    let span_of = |call: CallId| definitions.spans.get(&call).filter(|span| span.kind() != SpanKind::Block);
    let span = span_of(left).or_else(|| span_of(track.caller()?.id))?;
    let is_test_method = || span.method.split(['[', '(']).next() == Some(&method(definitions, left_method).name);
    let how = match span.outcome() {
        SpanOutcome::Aborted => Expectation::Skip,
        SpanOutcome::Passed if span.call_id() == left || is_test_method() => Expectation::Test,
        _ => return None,
    };
    Some(End::expected(span.call_id(), how))
}
