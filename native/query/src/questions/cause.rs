//! What a failure consists of: the way that its exception came up, the values that were compared, and their trail.

use std::io;

use calltape_format::CallId;
use calltape_format::definition::{Served, SpanOutcome};
use calltape_format::value::{Scalar, Value};

use super::mishaps::{LastException, Mishap};
use super::throwers::throwers_from;
use super::why::{Link, LinkKind, Subject, why};
use crate::render::Renderer;
use crate::tree::calls::OwnEvent;
use crate::tree::definitions::landmark::is_own;
use crate::tree::selection::lineage;
use crate::{Answer, Call, Outcome, Reader};

pub(crate) const MAX_LINKS: usize = 8;

pub(crate) struct Cause {
    pub top: Call,
    /// Of a request that has failed without throwing.
    pub last: Option<LastException>,
    /// From the top to the call that threw; or to the one that was running when the tape ended.
    pub way: Vec<CallId>,
    pub is_assertion: bool,
    pub expected: Option<Value>,
    pub actual: Option<Value>,
    pub trail: Answer<Link>,
}

pub fn has_failed(reader: &Reader, call: &Call) -> bool {
    match call.span(reader.definitions()) {
        Some(span) => span.outcome() == SpanOutcome::Failed,
        None => {
            matches!(call.outcome(), Outcome::Threw(_))
                || call.served(reader.definitions()).is_some_and(Served::has_failed)
        }
    }
}

impl Cause {
    pub fn of(reader: &Reader, top: &Call) -> io::Result<Self> {
        let Mishap { call: thrower, last } = Mishap::of(reader, top)?;
        let throwers = throwers_from(reader, thrower.clone())?;
        let class = throwers.last().and_then(|(_, it)| Renderer(reader.definitions()).definition(it.reference()?));
        let is_assertion = class.is_some_and(|class| lineage(class).any(|it| it == "java.lang.AssertionError"));
        // What an own helper was given need not be what it has compared.
        let last_own = throwers.iter().rposition(|(call, _)| is_own(call.method(reader.definitions()))).unwrap_or(0);
        let mut checks = throwers.iter().skip((last_own + 1).min(throwers.len().saturating_sub(1)));
        let mut compared = checks.clone().find_map(|(call, _)| compared(reader, call));
        if let (None, Some((caller, _)), Some((check, _))) = (&compared, throwers.get(last_own), checks.next()) {
            compared = compared_fluently(reader, caller, check)?;
        }
        let (expected, actual) = compared.filter(|_| is_assertion).unzip();
        let mut trail = trail_of(reader, &thrower)?;
        // Where a mock came from does not tell why it was not called.
        let is_of_mock = |link: &Link| {
            link.subject
                .as_ref()
                .and_then(|it| Renderer(reader.definitions()).stand_in(it.reference()?))
                .is_some_and(|(role, _)| role != "proxy")
        };
        if is_assertion && actual.is_none() && trail.rows.get(1).is_some_and(is_of_mock) {
            (trail.rows, trail.total) = (Vec::new(), 0);
        }
        let way = way_of(reader, top, &thrower, &throwers)?;
        Ok(Cause { top: top.clone(), last, way, is_assertion, expected, actual, trail })
    }
}

/// The own call that is nearest to where a call has failed.
pub(crate) fn own_call_at_failure(reader: &Reader, top: &Call) -> io::Result<Option<CallId>> {
    let thrower = Mishap::of(reader, top)?.call;
    for id in way_of(reader, top, &thrower, &throwers_from(reader, thrower.clone())?)?.into_iter().rev() {
        if is_own(reader.seen(id)?.method(reader.definitions())) {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

fn way_of(reader: &Reader, top: &Call, thrower: &Call, throwers: &[(Call, Value)]) -> io::Result<Vec<CallId>> {
    if thrower.id == top.id && throwers.len() <= 1 {
        return unfinished_from(reader, top);
    }
    let callers = reader.ancestors(thrower)?.into_iter().map(|call| call.id).skip_while(|&id| id != top.id);
    Ok(callers.chain([thrower.id]).chain(throwers.iter().skip(1).map(|(call, _)| call.id)).collect())
}

/// Nothing if the failure has passed through no call with lines.
pub(crate) fn trail_of(reader: &Reader, failure: &Call) -> io::Result<Answer<Link>> {
    let answer = why(reader, failure, &Subject::default(), MAX_LINKS)?.ok();
    Ok(answer.filter(|it| it.rows.first().is_some_and(|it| it.kind == LinkKind::Thrown)).unwrap_or_default())
}

fn compared(reader: &Reader, call: &Call) -> Option<(Value, Value)> {
    // In `assertNotEqual(actual, expected)` and the like, that is not what was expected.
    let is_denial = call.method(reader.definitions()).name.contains("Not");
    argument(reader, call, "expected").zip(argument(reader, call, "actual")).filter(|_| !is_denial)
}

/// In `assertThat(actual).isEqualTo(expected)`, the actual value went to the call that made the receiver.
fn compared_fluently(reader: &Reader, caller: &Call, check: &Call) -> io::Result<Option<(Value, Value)>> {
    let is_equality = ["isEqualTo", "isSameAs"].contains(&&*check.method(reader.definitions()).name);
    let receiver = check.inputs(reader.definitions()).0.and_then(|it| it.reference()).filter(|it| it.identity != 0);
    let Some((receiver, expected)) = receiver.zip(argument(reader, check, "expected")).filter(|_| is_equality) else {
        return Ok(None);
    };
    let mut actual = None;
    reader.each_own_event(caller, |event| {
        if let OwnEvent::Callee(callee) = event
            && matches!(callee.outcome(), Outcome::Returned(Some(result)) if result.reference() == Some(receiver))
        {
            actual = argument(reader, &callee, "actual").filter(|_| callee.method(reader.definitions()).is_static);
            return false;
        }
        true
    })?;
    Ok(actual.map(|actual| (expected, actual)))
}

/// JUnit 4 calls two arrays `expecteds` and `actuals`.
fn argument(reader: &Reader, call: &Call, name: &str) -> Option<Value> {
    let mut arguments = call.inputs(reader.definitions()).1.into_iter();
    let named = arguments.find(|it| it.name.is_some_and(|it| it.trim_end_matches('s') == name));
    named.map(|it| it.value).filter(|value| *value != Value::Scalar(Scalar::Missing))
}

fn unfinished_from(reader: &Reader, top: &Call) -> io::Result<Vec<CallId>> {
    let (mut way, mut next) = (Vec::new(), Some(top.clone()));
    while let Some(call) = next.take() {
        way.push(call.id);
        reader.each_own_event(&call, |event| {
            if let OwnEvent::Callee(callee) = event {
                next = Some(callee).filter(|it| it.exit_kind().is_none());
            }
            true
        })?;
    }
    Ok(way)
}
