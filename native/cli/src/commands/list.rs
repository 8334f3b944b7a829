use std::io::{self, Write};

use anyhow::Result;
use calltape_format::{CallId, RecordingId};
use calltape_query::gaps::Kind;
use calltape_query::render::json::SpanJson;
use calltape_query::render::{CallText, Ending, Fitter, RequestJson, call_duration};
use calltape_query::tapes::{Group, MergedTopCalls, Turn};
use calltape_query::text::{self, cut_to, plural, printable, timestamp};
use calltape_query::{Call, Filter, Gaps, Outcome, Reader, TopCall, TopCalls, Weight, served};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::input::selection::{FilterArguments, Selection};
use crate::input::{TapeArguments, quantities};
use crate::terminal::Finish;
use crate::terminal::columns::local_time;
use crate::terminal::next::{Next, is_for_assistant};
use crate::terminal::output::{DIM, Output, PLAIN, THROWN, WARNING};
use crate::terminal::rows::set_up_of;

const FIRST_SCREEN: u64 = 200;
/// Among several tapes, a row of up to this size is drawn before its turn.
const DRAFT_BYTES: usize = 1 << 16;
pub const ID_WIDTH: usize = 9;
const THREAD_WIDTH: usize = 16;
/// With less room than this, a call that does not fit gets a row of its own.
const LEAST_CALL_WIDTH: usize = 70;
const ASSISTANT_SCREEN: u64 = 20;
/// Under a list that is cut, so many failed tests are named.
const FAILURES: usize = 40;
const LOST_ORIGIN: &str = "a task whose origin is not on the tape";

/// List the recordings of a tape, each with its duration, number of calls and outcome
///
/// With --test or --method it lists those tests, or the outermost calls of those methods.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape list run.tape
  calltape list build/calltape --failed
  calltape list shop.tape --request 'POST /orders' --status 4xx
  calltape list run.tape --json | jq 'select(.duration_ns > 1e8) | .id'")]
pub struct List {
    #[command(flatten)]
    tape: TapeArguments,

    /// List this many recordings [default: 200; all with --json]
    #[arg(long, value_name = "N", conflicts_with = "all", value_parser = quantities::count)]
    limit: Option<u64>,

    /// List every recording
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Serialize)]
pub struct RecordingJson<'a> {
    /// Of the root call.
    id: String,
    recording: u64,
    thread: String,
    thread_id: i64,
    started: String,
    class: Option<&'a str>,
    method: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<SpanJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<RequestJson<'a>>,
    /// It is work that was handed off, and the tape does not say where.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    origin_unknown: bool,
    outcome: Option<&'static str>,
    start_ns: u64,
    duration_ns: Option<u64>,
    calls: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    set_up_ns: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    set_up_calls: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    late: bool,
}

impl List {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let selection = Selection::of(&self.tape, &self.filter)?;
        let screen = if is_for_assistant() { ASSISTANT_SCREEN } else { FIRST_SCREEN };
        let limit = self.limit.unwrap_or(if self.all || self.tape.json { u64::MAX } else { screen });
        let (mut seen, mut failures) = (0, Vec::new());
        let names = selection.tapes.files().iter().flat_map(|file| &file.id_prefix).map(|name| name.chars().count());
        let id_width = ID_WIDTH + names.max().unwrap_or(0);
        for group in selection.tapes.open_groups() {
            let group = group?;
            selection.note_gaps(out, &group, Gaps::of_top_calls)?;
            let mut tops = MergedTopCalls::new(&group.readers, &selection.filters(&group))?.without_sequels();
            let print = |out: &mut Output, tape: usize, top: &TopCall| match self.tape.json {
                true => out.json(&RecordingJson::of(&group.readers[tape], top, top.calls())?),
                false => {
                    let origin = top.has_lost_its_trunk(&group.readers[tape]).then_some(LOST_ORIGIN);
                    print_row(out, &group.readers[tape], top, (top.calls(), 0), (id_width, origin))
                }
            };
            // One more tells whether any are left out.
            while seen <= limit
                && let Some(turn) = tops.next_turn(|tape, top| out.draft(DRAFT_BYTES, |out| print(out, tape, top)))?
            {
                if seen == 0 && !self.tape.json {
                    print_heading(out, id_width, ["ID", "CALLS", "CALL"])?;
                }
                seen += 1;
                match turn {
                    _ if seen > limit => {}
                    Turn::Drawn(row) => out.write_all(&row)?,
                    Turn::Undrawn(tape, top) => print(out, tape, &top)?,
                }
            }
            if self.tape.json && seen > limit {
                out.gaps.merge(Gaps::of(
                    Kind::Rows,
                    format!("there are more than {}; raise --limit", plural(limit, "row")),
                ));
                return Ok(Finish::Done);
            }
            seen += tops.count_rest()?;
            if self.limit.is_none() && limit < u64::MAX {
                add_failed_rows(&mut failures, &selection, &group, |tape, top| {
                    out.draft(DRAFT_BYTES, |out| print(out, tape, top))
                })?;
            }
        }
        if seen == 0 {
            return selection.nothing_found("there is nothing to list");
        }
        if seen > limit {
            let all = Next::default().flag("all", true);
            out.hint(format_args!("… {} more; {all} lists them", text::count(seen - limit)))?;
            if !failures.is_empty() {
                out.hint("Of all, these failed:")?;
                failures.iter().try_for_each(|row| out.write_all(row))?;
            }
        }
        Ok(Finish::Done)
    }
}

fn add_failed_rows(
    rows: &mut Vec<Vec<u8>>,
    selection: &Selection,
    group: &Group,
    draw: impl Fn(usize, &TopCall) -> io::Result<Option<Vec<u8>>>,
) -> io::Result<()> {
    for (tape, (reader, filter)) in group.readers.iter().zip(selection.filters(group)).enumerate() {
        let has_labels = !reader.definitions().spans.is_empty() || !reader.definitions().served.is_empty();
        let Some(filter) = filter.filter(|it| !it.failed && has_labels) else { continue };
        for top in TopCalls::new(reader, &Filter { failed: true, ..filter })?.take(FAILURES - rows.len()) {
            rows.extend(draw(tape, &top?)?);
        }
    }
    Ok(())
}

pub fn print_heading(out: &mut Output, id_width: usize, [id, calls, what]: [&str; 3]) -> io::Result<()> {
    out.hint(format_args!(
        "{id:<id_width$} {:<12}  {:>8}  {calls:>11}  {:<16}  {what}",
        "STARTED", "DURATION", "THREAD"
    ))
}

fn id_of(reader: &Reader, top: &TopCall) -> String {
    reader.id(top.call.as_ref().map_or(CallId { recording: top.recording.id, number: 1 }, |call| call.id))
}

/// `calls` are all that it stands for, which for a branch may be more than its first call's.
fn weight_of(reader: &Reader, top: &TopCall, calls: u64) -> io::Result<Weight> {
    let weight = top.call.as_ref().map(|call| reader.weight(call)).transpose()?.unwrap_or_default();
    Ok(Weight { calls: calls.saturating_sub(weight.set_up_calls), ..weight })
}

/// `counted_calls` is 0 where it is not known.
pub fn print_row(
    out: &mut Output,
    reader: &Reader,
    top: &TopCall,
    (calls, counted_calls): (u64, u64),
    (id_width, origin): (usize, Option<&str>),
) -> io::Result<()> {
    let (id, unix_ns, thread) = (id_of(reader, top), top.unix_ns(), top.thread(reader)?.to_string());
    let timed = top.call.as_ref().filter(|_| !reader.definitions().process.untimed);
    let weight = weight_of(reader, top, calls)?;
    let duration = timed.map_or("-".to_owned(), |_| call_duration(weight.duration_ns, weight.is_late));
    out.styled(DIM, format_args!("{id:<id_width$} {}", local_time(unix_ns, "%H:%M:%S%.3f")))?;
    let thread = printable(&thread);
    let thread = cut_to(&thread, out.width.map_or(usize::MAX, |width| (width / 5).max(THREAD_WIDTH)));
    out.styled(PLAIN, format_args!("  {duration:>8}  {:>11}  {thread:<THREAD_WIDTH$}  ", text::count(weight.calls)))?;
    let is_cut =
        top.call.as_ref().and_then(|call| call.span(reader.definitions())).is_some_and(|it| it.is_cut_by_budget);
    let counted = match counted_calls {
        0 => is_cut.then(|| "  (and more only counted)".to_owned()),
        _ => Some(format!("  (and {} only counted)", plural(counted_calls, "call"))),
    };
    let origin = origin.map(|origin| format!("  ({origin})"));
    let notes: String = [set_up_of(weight).map(|set_up| format!("  (and set-up: {set_up})")), counted, origin]
        .into_iter()
        .flatten()
        .collect();
    let is_wider = |room| {
        top.call.as_ref().is_some_and(|call| CallText::of(call, reader.definitions()).to_string().width() > room)
    };
    if out.room().is_some_and(|room| room < LEAST_CALL_WIDTH && is_wider(room)) {
        out.styled(PLAIN, "\n  ")?;
    }
    let fitted = |call| match out.room() {
        Some(room) => Fitter::default().call(call, reader.definitions(), room).cut_to(room),
        None => CallText::of(call, reader.definitions()),
    };
    match top.call.as_ref().map(fitted) {
        Some(text) => {
            let style = match text.ending {
                Ending::Returned => PLAIN,
                Ending::Threw => THROWN,
                Ending::Unfinished => WARNING,
            };
            out.styled(style, text)?;
        }
        None => out.styled(WARNING, "(its start was lost to damage)")?,
    }
    if !notes.is_empty() && out.room().is_none_or(|room| notes.chars().count() <= room) {
        out.styled(DIM, notes)?;
    }
    writeln!(out)
}

impl<'a> RecordingJson<'a> {
    /// For a reader that has no links.
    pub fn of_trunk(self, trunk: RecordingId) -> Self {
        RecordingJson { recording: trunk.0, origin_unknown: self.origin_unknown && self.recording == trunk.0, ..self }
    }

    pub fn of(reader: &'a Reader, top: &TopCall, calls: u64) -> io::Result<Self> {
        let (thread, call) = (top.thread(reader)?, top.call.as_ref());
        let method = call.map(|call| call.method(reader.definitions()));
        let weight = weight_of(reader, top, calls)?;
        Ok(RecordingJson {
            id: id_of(reader, top),
            recording: reader.root_of(top.recording.id)?.0,
            thread: thread.to_string(),
            thread_id: thread.id,
            started: timestamp(top.unix_ns()).to_string(),
            class: method.map(|method| method.class.as_str()),
            method: method.map(|method| method.name.as_str()),
            span: call.and_then(|call| call.span(reader.definitions())).map(SpanJson::of),
            request: call.and_then(|call| call.served(reader.definitions())).map(RequestJson::of),
            origin_unknown: method.is_some_and(served::is_stray) || top.has_lost_its_trunk(reader),
            outcome: call.map(Call::outcome).as_ref().map(Outcome::name),
            start_ns: top.start_ns(),
            duration_ns: call.map(|_| weight.duration_ns),
            calls: weight.calls,
            set_up_ns: Some(weight.set_up_ns).filter(|&ns| ns > 0),
            set_up_calls: Some(weight.set_up_calls).filter(|&calls| calls > 0),
            late: weight.is_late,
        })
    }
}
