//! The questions that read whole tapes.

use std::io;

use anyhow::Result;
use calltape_query::browse::flames::Flames;
use calltape_query::gaps::Kind;
use calltape_query::questions::find::Search;
use calltape_query::questions::stats::{Grouping, Order, Profile};
use calltape_query::questions::summary::TapeSummary;
use calltape_query::questions::{diff, exceptions, find, object, sql};
use calltape_query::{Answer, Filter, Gaps, Reader};
use serde::Serialize;

use super::context::{Context, json};
use super::parameters::Parameters;
use super::refusals::{bad_request, not_found};
use crate::input::quantities;

const HITS: usize = 200;
const ROWS: usize = 500;
const SUMMARY_ROWS: usize = 8;
const STATS_ROWS: usize = 50_000;

/// Asks each tape in scope for as many rows as there is still room for.
fn gather<T: Serialize>(
    context: &Context,
    (tapes, filter): (Vec<usize>, Filter),
    limit: usize,
    mut ask: impl FnMut(usize, &Reader, &Filter, usize) -> io::Result<Answer<T>>,
) -> Result<Vec<u8>> {
    let mut all = Answer { gaps: unread(context, &filter), ..Answer::default() };
    for tape in tapes {
        all.append(ask(tape, &*context.reader(tape)?, &filter, limit - all.rows.len())?);
    }
    json(&all)
}

/// They bear on a question about all tapes.
fn unread(context: &Context, filter: &Filter) -> Gaps {
    let mut gaps = Gaps::default();
    let reasons = context.shared.tapes.errors().into_iter().filter(|_| filter.call.is_none());
    reasons.for_each(|reason| gaps.merge(Gaps::of(Kind::Unread, reason)));
    gaps
}

/// With `after`, the hits that follow that one.
pub fn find(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let text: String = parameters.required("text")?;
    let mut search = Search::new(&text, parameters.has("regex"), parameters.has("case")).map_err(bad_request)?;
    search.is_paged = true;
    let after = parameters.has("after").then(|| parameters.place(context, "after")).transpose()?;
    let (mut tapes, filter) = parameters.scope(context)?;
    tapes.retain(|&tape| after.is_none_or(|(first, _)| tape >= first));
    gather(context, (tapes, filter), HITS, |tape, reader, filter, limit| {
        search.after = after.filter(|(first, _)| tape == *first).map(|(_, call)| call);
        find::find(reader, filter, &search, limit)
    })
}

/// An identity means nothing outside its JVM, so `in` is any call of its tape.
pub fn object(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let ((reader, _), identity) = (parameters.call(context, "in")?, parameters.required("identity")?);
    json(&object::object(&reader, &Filter::default(), &identity, parameters.has("own"), ROWS)?)
}

pub fn summary(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (tapes, filter) = parameters.scope(context)?;
    let brief = |tape| Ok(TapeSummary::of(&*context.reader(tape)?, &filter, SUMMARY_ROWS)?);
    json(&tapes.into_iter().map(brief).collect::<Result<Vec<_>>>()?)
}

pub fn exceptions(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    gather(context, parameters.scope(context)?, ROWS, |_, reader, filter, limit| {
        exceptions::exceptions(reader, filter, parameters.has("own"), limit)
    })
}

pub fn sql(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    gather(context, parameters.scope(context)?, ROWS, |_, reader, filter, limit| {
        sql::transactions(reader, filter, false, limit)
    })
}

pub fn stats(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let grouping = match parameters.optional::<String>("by")?.as_deref() {
        None | Some("method") => Grouping::Method,
        Some("class") => Grouping::Class,
        Some("package") => Grouping::Package,
        Some(other) => return Err(bad_request(format!("calls cannot be grouped by {other}"))),
    };
    let (mut profile, (tapes, filter)) = (Profile::new(grouping, None), parameters.scope(context)?);
    let mut gaps = unread(context, &filter);
    for tape in tapes {
        gaps.merge(profile.add(&*context.reader(tape)?, &filter)?);
    }
    json(&Answer::of(profile.rows(Order::TotalTime), STATS_ROWS, gaps))
}

pub fn flames(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (mut flames, (tapes, filter)) = (Flames::new(parameters.has("own")), parameters.scope(context)?);
    let (weight, mut gaps) = (parameters.choice("weight")?, unread(context, &filter));
    for tape in tapes {
        gaps.merge(flames.add(&*context.reader(tape)?, &filter)?);
    }
    json(&Answer::of(flames.finish(weight), usize::MAX, gaps))
}

/// Of the tape that has the call `in`.
pub fn timeline(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let reader = context.reader(parameters.place(context, "in")?.0)?;
    let time_ns = |name| parameters.parsed(name, quantities::nanoseconds);
    let window = time_ns("from")?.zip(time_ns("to")?).map(|(from, to)| from..=to);
    json(&calltape_query::browse::timeline::timeline(&reader, window, parameters.has("own"))?)
}

/// `a` and `b` are each a call, or the name of a tape followed by a colon.
pub fn diff(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let run = |side| -> Result<_> {
        if let Some(name) = parameters.required::<String>(side)?.strip_suffix(':') {
            let tape = context.shared.tapes.index_of(Some(name).filter(|name| !name.is_empty()));
            let tape = tape.ok_or_else(|| not_found(format!("there is no tape {name}")))?;
            return Ok((context.reader(tape)?, Filter::default()));
        }
        let (reader, call) = parameters.call(context, side)?;
        Ok((reader, Filter { call: Some(call.id), ..Filter::default() }))
    };
    let ((a, a_filter), (b, b_filter)) = (run("a")?, run("b")?);
    json(&diff::diff([(&a, &a_filter), (&b, &b_filter)], parameters.has("own"), ROWS)?)
}
