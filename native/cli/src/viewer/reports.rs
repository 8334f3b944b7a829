//! The questions that read whole tapes.

use std::io;

use anyhow::Result;
use calltape_query::questions::find::Search;
use calltape_query::questions::info::TapeInfo;
use calltape_query::questions::stats::{Grouping, Order, Profile};
use calltape_query::questions::summary::Summary;
use calltape_query::questions::{diff, exceptions, find, object, sql};
use calltape_query::{Answer, Filter, Ordered, Reader};
use serde::Serialize;
use ts_rs::TS;

use super::context::{Context, json};
use super::parameters::{Parameters, Scope};
use super::refusals::{bad_request, not_found};
use crate::input::selection::JSON_LIMIT;

const HITS: usize = 200;
const ROWS: usize = 500;
const SUMMARY_ROWS: usize = 8;
const STATS_ROWS: usize = 50_000;

#[derive(Serialize, TS)]
pub struct RunSummary {
    tapes: Vec<TapeInfo>,
    summary: Summary,
}

/// One ranked list for all tapes in scope, with the rows that the command's `--json` has.
fn merged<T: Serialize + Ordered>(
    context: &Context,
    Scope { tapes, filter, gaps }: Scope,
    ask: impl Fn(&Reader, &Filter, usize) -> io::Result<Answer<T>>,
) -> Result<Vec<u8>> {
    let mut all = Answer { gaps, ..Answer::default() };
    for tape in tapes {
        all.merge(ask(&*context.reader(tape)?, &filter, JSON_LIMIT)?, JSON_LIMIT);
    }
    json(&all)
}

/// With `after`, the hits that follow that one. They go tape by tape, so that a page need not read the earlier tapes.
pub fn find(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let text: String = parameters.required("text")?;
    let mut search = Search::new(&text, parameters.has("regex"), parameters.has("case")).map_err(bad_request)?;
    search.is_paged = true;
    let after = parameters.has("after").then(|| parameters.place(context, "after")).transpose()?;
    let Scope { tapes, filter, gaps } = parameters.scope(context)?;
    let mut all = Answer { gaps, ..Answer::default() };
    for tape in tapes.into_iter().skip_while(|&tape| after.is_some_and(|(first, _)| tape != first)) {
        search.after = after.filter(|(first, _)| tape == *first).map(|(_, call)| call);
        all.append(find::find(&*context.reader(tape)?, &filter, &search, HITS - all.rows.len())?);
    }
    json(&all)
}

/// An identity means nothing outside its JVM, so `in` is any call of its tape.
pub fn object(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let ((reader, _), identity) = (parameters.call(context, "in")?, parameters.required("identity")?);
    json(&object::object(&reader, &Filter::default(), &identity, parameters.has("own"), ROWS)?)
}

pub fn summary(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let Scope { tapes: keys, filter, gaps } = parameters.scope(context)?;
    let (mut tapes, mut all) = (Vec::new(), None::<Summary>);
    for key in keys {
        let reader = context.reader(key)?;
        tapes.push(TapeInfo::of(&reader)?);
        let summary = Summary::of(&reader, &filter, SUMMARY_ROWS)?;
        match &mut all {
            Some(all) => all.merge(summary, SUMMARY_ROWS),
            None => all = Some(summary),
        }
    }
    let mut summary = all.ok_or_else(|| not_found("no tape can be read"))?;
    summary.gaps.merge(gaps);
    json(&RunSummary { tapes, summary })
}

pub fn exceptions(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    merged(context, parameters.scope(context)?, |reader, filter, limit| {
        exceptions::exceptions(reader, filter, parameters.has("own"), limit)
    })
}

pub fn sql(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    merged(context, parameters.scope(context)?, |reader, filter, limit| sql::transactions(reader, filter, false, limit))
}

pub fn stats(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let grouping = match parameters.optional::<String>("by")?.as_deref() {
        None | Some("method") => Grouping::Method,
        Some("class") => Grouping::Class,
        Some("package") => Grouping::Package,
        Some(other) => return Err(bad_request(format!("calls cannot be grouped by {other}"))),
    };
    let (mut profile, Scope { tapes, filter, mut gaps }) = (Profile::new(grouping, None), parameters.scope(context)?);
    for tape in tapes {
        gaps.merge(profile.add(&*context.reader(tape)?, &filter)?);
    }
    json(&Answer::of(profile.rows(Order::TotalTime), STATS_ROWS, gaps))
}

/// `a` and `b` are each a call, or the name of a tape followed by a colon.
pub fn diff(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let run = |side| -> Result<_> {
        if let Some(name) = parameters.required::<String>(side)?.strip_suffix(':') {
            let tape = context.shared.tapes.key_of(Some(name).filter(|name| !name.is_empty()))?;
            return Ok((context.reader(tape)?, Filter::default()));
        }
        let (reader, call) = parameters.call(context, side)?;
        Ok((reader, Filter { call: Some(call.id), ..Filter::default() }))
    };
    let ((a, a_filter), (b, b_filter)) = (run("a")?, run("b")?);
    json(&diff::diff([(&a, &a_filter), (&b, &b_filter)], parameters.has("own"), ROWS)?)
}
