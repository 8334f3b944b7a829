//! A failure on one screen: what was thrown and compared, the calls that led there, and where the value came from.

use std::io;

use calltape_format::CallId;
use calltape_format::value::{Text, Value};
use serde::Serialize;
use ts_rs::TS;

use super::cause::Cause;
use super::failures::{reason, with_deepest_cause};
use super::fold::FoldedTree;
use super::mishaps::LastException;
use super::screen::{Lens, Shaper, Shaping};
use super::why::{Link, LinkKind};
use crate::render::{CallText, Detail, Renderer, fitted_value};
use crate::text::{count, push_units, simple_name};
use crate::{Call, Filter, Gaps, Reader, Rows, TopCalls, served};

/// Two texts are shown from so many characters before their first difference.
const BEFORE_DIFFERENCE: usize = 30;
const LINK_VALUE_WIDTH: usize = 44;

#[derive(Serialize, TS)]
pub struct Explanation {
    pub id: String,
    /// What has failed, and with which exception.
    pub text: String,
    /// If an assertion was given both.
    pub comparison: Option<Compared>,
    /// From the value behind the failure back to where it was made.
    pub trail: Rows<Link>,
    #[serde(skip)]
    pub gaps: Gaps,
    #[serde(skip)]
    cause: Cause,
}

#[derive(Serialize, TS)]
pub struct Compared {
    pub expected: String,
    pub actual: String,
    /// Where two texts first differ.
    pub note: Option<String>,
}

impl Explanation {
    /// The compared values have about `width` characters at most.
    pub fn of(reader: &Reader, failure: &Call, width: usize) -> io::Result<Self> {
        let (definitions, mut cause) = (reader.definitions(), Cause::of(reader, failure)?);
        let mut gaps = Gaps::of_trees(reader, &Filter { call: Some(failure.id), ..Filter::default() })?;
        gaps.absorb(std::mem::take(&mut cause.trail.gaps));
        let request = failure.served(definitions).filter(|it| it.has_failed());
        let name = match (failure.span(definitions), request) {
            (Some(span), _) => span.title(),
            (_, Some(request)) => served::label(request),
            _ => {
                let CallText { target, method, .. } = CallText::of(failure, definitions);
                target + &method
            }
        };
        let was = |exception| format!("was {}", with_deepest_cause(exception, Renderer(definitions)));
        let reason = match &cause.last {
            Some(LastException::InOwnCode(it)) => format!(". The last exception in own code {}", was(it)),
            Some(LastException::PassedAlong(it)) => format!(". The last error that was passed along {}", was(it)),
            None => reason(reader, failure.id)?.map(|reason| format!(": {reason}")).unwrap_or_default(),
        };
        let status = request.and_then(served::status).map(|status| format!(" with {status}")).unwrap_or_default();
        let values = cause.expected.as_ref().zip(cause.actual.as_ref());
        // A trail begins with the throw, which by itself adds nothing to the tree.
        let has_trail =
            cause.trail.total > 1 || !cause.is_assertion && cause.trail.rows.iter().any(|it| !it.inputs.is_empty());
        let links = cause.trail.rows.iter().filter(|_| has_trail);
        Ok(Explanation {
            id: reader.id(failure.id),
            text: format!("{name} failed{status}{reason}"),
            comparison: values.map(|values| Compared::of(values, Renderer(definitions), width)),
            trail: Rows {
                rows: links.map(|link| briefly(link, Renderer(definitions))).collect(),
                total: if has_trail { cause.trail.total } else { 0 },
            },
            gaps,
            cause,
        })
    }

    /// In at most `rows` rows.
    pub fn tree(&self, reader: &Reader, rows: usize) -> io::Result<FoldedTree> {
        let mut shaper = Shaper::new(reader, &Shaping { lens: Lens::Failure, hidden: None });
        shaper.failure(&TopCalls::new(reader, &Filter::default())?, &self.cause, rows)
    }

    /// The call whose lines are most likely to tell more: where the trail ends, as far as that is certain.
    pub fn suspect(&self, reader: &Reader, tree: &FoldedTree) -> io::Result<Option<CallId>> {
        let Cause { top, way, trail, is_assertion, .. } = &self.cause;
        let test_class = top.span(reader.definitions()).map_or("", |span| &span.class);
        let certain = trail.rows.iter().take_while(|link| link.guess.is_none());
        let makers: Vec<_> = certain.filter(|link| link.kind != LinkKind::Passed).map(|link| link.call).collect();
        // What came just before an assertion that was past the budget has no rows.
        let is_late = way.last().map(|&id| reader.seen(id)).transpose()?.is_some_and(|call| call.is_late());
        let throwers = way.iter().copied().filter(|_| !is_assertion);
        match last_with_lines(reader, throwers.chain(makers.iter().copied()), test_class)?
            .or(tree.suspect.filter(|_| *is_assertion && !is_late))
        {
            None => last_with_lines(reader, way.iter().chain(&makers).copied(), ""),
            found => Ok(found),
        }
    }
}

/// With a short form of its value. An exception has been named already.
fn briefly(link: &Link, renderer: Renderer<'_>) -> Link {
    let Some(value) = &link.subject else { return link.clone() };
    let short = match link.kind {
        LinkKind::Thrown if value.reference().is_some() => simple_name(renderer.type_name(value)),
        _ => fitted_value(value, renderer, LINK_VALUE_WIDTH),
    };
    Link { text: link.text.replace(&renderer.text(value, Detail::Brief), &short), ..link.clone() }
}

/// The last of these that has lines. A test's own class only says what it was given, so its calls may be left out.
fn last_with_lines(
    reader: &Reader,
    calls: impl DoubleEndedIterator<Item = CallId>,
    without_class: &str,
) -> io::Result<Option<CallId>> {
    for id in calls.rev() {
        let method = reader.seen(id)?.method(reader.definitions());
        if !method.flow.is_empty() && method.class != without_class {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

impl Compared {
    fn of((expected, actual): (&Value, &Value), renderer: Renderer<'_>, width: usize) -> Self {
        let is_long = |value| renderer.text(value, Detail::Full).chars().count() > width;
        match (expected, actual) {
            (Value::Text(one), Value::Text(other)) if is_long(expected) || is_long(actual) => {
                let same = one.units.iter().zip(&other.units).take_while(|(one, other)| one == other).count();
                let is_past_tape = [one, other].iter().any(|text| same == text.units.len() && text.is_truncated());
                let note = match is_past_tape {
                    true => format!("they agree in the {} characters that were recorded", count(same as u64)),
                    false => format!("they first differ at index {same}"),
                };
                let [expected, actual] =
                    [one, other].map(|it| window(it, same.saturating_sub(BEFORE_DIFFERENCE), width));
                Compared { expected, actual, note: (one != other || is_past_tape).then_some(note) }
            }
            _ => {
                let [one, other] = [expected, actual].map(|value| simple_name(renderer.type_name(value)));
                let parts = |value: &Value| {
                    if let Value::Object(it) = value { Some((it.size, it.parts.clone())) } else { None }
                };
                let have_same_parts = parts(expected).is_some() && parts(expected) == parts(actual);
                let [expected, actual] = [expected, actual].map(|value| fitted_value(value, renderer, width));
                let note = match expected == actual || have_same_parts {
                    true if one != other => Some(format!("their types are {one} and {other}")),
                    true if have_same_parts => Some("they agree in all that was recorded of their contents".to_owned()),
                    _ => None,
                };
                Compared { expected, actual, note }
            }
        }
    }
}

fn window(text: &Text, start: usize, width: usize) -> String {
    let mut shown = if start > 0 { "\"…" } else { "\"" }.to_owned();
    let mut end = start;
    for character in char::decode_utf16(text.units[start..].iter().copied()) {
        if shown.chars().count() + "\\u0000…\"".chars().count() > width {
            break;
        }
        let length = character.map_or(1, char::len_utf16);
        push_units(&mut shown, &text.units[end..end + length], Some('"'));
        end += length;
    }
    shown + if (end as u64) < text.length { "…\"" } else { "\"" }
}
