//! The questions that read whole tapes.

use std::io;

use anyhow::Result;
use calltape_query::briefing::Briefing;
use calltape_query::browse::flames::Flames;
use calltape_query::find::Search;
use calltape_query::gaps::Kind;
use calltape_query::stats::{Grouping, Order, Profile};
use calltape_query::{Answer, Filter, Gaps, Reader, history};
use serde::Serialize;

use super::parameters::{Parameters, bad_request, not_found};
use super::routes::json;
use super::workers::Desk;
use crate::quantities;

const HITS: usize = 200;
const ROWS: usize = 500;
const SUMMARY_ROWS: usize = 8;
const STATS_ROWS: usize = 50_000;

/// Asks each tape in scope for as many rows as there is still room for.
fn gather<T: Serialize>(
    desk: &Desk,
    (tapes, filter): (Vec<usize>, Filter),
    limit: usize,
    mut ask: impl FnMut(usize, &Reader, &Filter, usize) -> io::Result<Answer<T>>,
) -> Result<Vec<u8>> {
    let mut all = Answer { gaps: unread(desk, &filter), ..Answer::default() };
    for tape in tapes {
        all.append(ask(tape, &*desk.reader(tape)?, &filter, limit - all.rows.len())?);
    }
    json(&all)
}

/// They bear on a question about all tapes.
fn unread(desk: &Desk, filter: &Filter) -> Gaps {
    let mut gaps = Gaps::default();
    let reasons = desk.shared.library.errors().into_iter().filter(|_| filter.call.is_none());
    reasons.for_each(|reason| gaps.merge(Gaps::of(Kind::Unread, reason)));
    gaps
}

/// With `after`, the hits that follow that one.
pub fn find(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    let text: String = parameters.required("text")?;
    let mut search = Search::new(&text, parameters.has("regex"), parameters.has("case")).map_err(bad_request)?;
    let after = parameters.has("after").then(|| parameters.place(desk, "after")).transpose()?;
    let (mut tapes, filter) = parameters.scope(desk)?;
    tapes.retain(|&tape| after.is_none_or(|(first, _)| tape >= first));
    gather(desk, (tapes, filter), HITS, |tape, reader, filter, limit| {
        search.after = after.filter(|(first, _)| tape == *first).map(|(_, call)| call);
        calltape_query::find::find(reader, filter, &search, limit)
    })
}

/// An identity means nothing outside its JVM, so `in` is any call of its tape.
pub fn object(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    let ((reader, _), identity) = (parameters.call(desk, "in")?, parameters.required("identity")?);
    json(&history::object(&reader, &Filter::default(), &identity, parameters.has("own"), ROWS)?)
}

pub fn summary(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    let (tapes, filter) = parameters.scope(desk)?;
    let brief = |tape| Ok(Briefing::of(&*desk.reader(tape)?, &filter, SUMMARY_ROWS)?);
    json(&tapes.into_iter().map(brief).collect::<Result<Vec<_>>>()?)
}

pub fn exceptions(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    gather(desk, parameters.scope(desk)?, ROWS, |_, reader, filter, limit| {
        calltape_query::exceptions::exceptions(reader, filter, parameters.has("own"), limit)
    })
}

pub fn sql(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    gather(desk, parameters.scope(desk)?, ROWS, |_, reader, filter, limit| {
        calltape_query::sql::transactions(reader, filter, false, limit)
    })
}

pub fn stats(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    let grouping = match parameters.optional::<String>("by")?.as_deref() {
        None | Some("method") => Grouping::Method,
        Some("class") => Grouping::Class,
        Some("package") => Grouping::Package,
        Some(other) => return Err(bad_request(format!("calls cannot be grouped by {other}"))),
    };
    let (mut profile, (tapes, filter)) = (Profile::new(grouping, None), parameters.scope(desk)?);
    let mut gaps = unread(desk, &filter);
    for tape in tapes {
        gaps.merge(profile.add(&*desk.reader(tape)?, &filter)?);
    }
    json(&Answer::of(profile.rows(Order::TotalTime), STATS_ROWS, gaps))
}

pub fn flames(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    let (mut flames, (tapes, filter)) = (Flames::new(parameters.has("own")), parameters.scope(desk)?);
    let (weight, mut gaps) = (parameters.choice("weight")?, unread(desk, &filter));
    for tape in tapes {
        gaps.merge(flames.add(&*desk.reader(tape)?, &filter)?);
    }
    json(&Answer::of(flames.finish(weight), usize::MAX, gaps))
}

/// Of the tape that has the call `in`.
pub fn timeline(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    let reader = desk.reader(parameters.place(desk, "in")?.0)?;
    let time_ns = |name| parameters.parsed(name, quantities::nanoseconds);
    let window = time_ns("from")?.zip(time_ns("to")?).map(|(from, to)| from..=to);
    json(&calltape_query::browse::timeline::timeline(&reader, window, parameters.has("own"))?)
}

/// `a` and `b` are each a call, or the name of a tape followed by a colon.
pub fn diff(desk: &Desk, parameters: &Parameters) -> Result<Vec<u8>> {
    let run = |side| -> Result<_> {
        if let Some(name) = parameters.required::<String>(side)?.strip_suffix(':') {
            let tape = desk.shared.library.index_of(Some(name).filter(|name| !name.is_empty()));
            let tape = tape.ok_or_else(|| not_found(format!("there is no tape {name}")))?;
            return Ok((desk.reader(tape)?, Filter::default()));
        }
        let (reader, call) = parameters.call(desk, side)?;
        Ok((reader, Filter { call: Some(call.id), ..Filter::default() }))
    };
    let ((a, a_filter), (b, b_filter)) = (run("a")?, run("b")?);
    json(&calltape_query::diff::diff([(&a, &a_filter), (&b, &b_filter)], parameters.has("own"), ROWS)?)
}
