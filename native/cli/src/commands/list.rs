use std::io::Write;

use anyhow::Result;
use calltape_format::CallId;
use calltape_query::render::{self, CallText, Ending, printable};
use calltape_query::span::SpanJson;
use calltape_query::{Call, Outcome, Reader, Standing, Top, Tops};
use serde::Serialize;

use crate::Finish;
use crate::input::TapeArguments;
use crate::output::{DIM, Output, PLAIN, THROWN, WARNING};
use crate::selection::{FilterArguments, Selection};

const FIRST_SCREEN: u64 = 200;
const ID_WIDTH: usize = 9;

/// List the recordings of a tape, each with its duration, number of calls and outcome
///
/// With --test or --method it lists those tests, or the outermost calls of those methods.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape list run.tape
  calltape list build/calltape --failed
  calltape list run.tape --json | jq 'select(.duration_ns > 1e8) | .id'")]
pub struct List {
    #[command(flatten)]
    tape: TapeArguments,

    /// List this many recordings [default: 200; all with --json]
    #[arg(long, value_name = "N", conflicts_with = "all")]
    limit: Option<u64>,

    /// List every recording
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Serialize)]
struct RecordingJson<'a> {
    /// Of the root call.
    id: String,
    recording: u64,
    thread: &'a str,
    thread_id: i64,
    started: String,
    class: Option<&'a str>,
    method: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<SpanJson<'a>>,
    outcome: Option<&'static str>,
    start_ns: u64,
    duration_ns: Option<u64>,
    calls: u64,
}

impl List {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let selection = Selection::of(&self.tape, &self.filter)?;
        let limit = self.limit.unwrap_or(if self.all || self.tape.json { u64::MAX } else { FIRST_SCREEN });
        let mut seen = 0;
        for reader in selection.tapes.open() {
            let reader = reader?;
            let id_width = ID_WIDTH + reader.name.as_ref().map_or(0, |name| name.chars().count());
            for top in Tops::new(&reader, &selection.filter)? {
                let top = top?;
                if top.standing == Standing::Sequel {
                    continue;
                }
                if seen == 0 && !self.tape.json {
                    let columns = format!("{:<12}  {:>8}  {:>11}  {:<16}", "STARTED", "DURATION", "CALLS", "THREAD");
                    out.hint(format_args!("{:<id_width$} {columns}  CALL", "ID"))?;
                }
                seen += 1;
                match (seen <= limit, self.tape.json) {
                    (true, true) => print_json(out, &reader, &top)?,
                    (true, false) => print_row(out, &reader, &top, id_width)?,
                    (false, true) => return Ok(Finish::Done),
                    (false, false) => {}
                }
            }
        }
        if seen == 0 {
            return selection.nothing_found("there is nothing to list");
        }
        if seen > limit {
            out.hint(format_args!("… {} more; --all lists them", render::count(seen - limit)))?;
        }
        Ok(Finish::Done)
    }
}

/// Its id, and when it began.
fn facts(reader: &Reader, top: &Top) -> (String, i64) {
    let id = top.call.as_ref().map_or(CallId { recording: top.recording.id, number: 1 }, |call| call.id);
    let start_ns = if top.standing == Standing::Part { top.start_ns() } else { top.recording.start_ns() };
    (reader.id(id), top.recording.unix_ns(start_ns))
}

fn print_row(out: &mut Output, reader: &Reader, top: &Top, id_width: usize) -> Result<()> {
    let ((id, unix_ns), thread) = (facts(reader, top), top.thread(reader)?.to_string());
    let timed = top.call.as_ref().filter(|_| !reader.definitions().process.untimed);
    let duration = timed.map_or("-".to_owned(), |call| render::duration(call.duration_ns));
    out.styled(DIM, format_args!("{id:<id_width$} {}", super::local_time(unix_ns, "%H:%M:%S%.3f")))?;
    write!(out, "  {duration:>8}  {:>11}  {:<16}  ", render::count(top.calls()), printable(&thread))?;
    match top.call.as_ref().map(|call| CallText::of(call, reader.definitions())) {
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
    Ok(writeln!(out)?)
}

fn print_json(out: &mut Output, reader: &Reader, top: &Top) -> Result<()> {
    let ((id, unix_ns), thread, call) = (facts(reader, top), top.thread(reader)?, top.call.as_ref());
    let method = call.map(|call| call.method(reader.definitions()));
    Ok(out.json(&RecordingJson {
        id,
        recording: reader.root_of(top.recording.id)?.0,
        thread: &thread.to_string(),
        thread_id: thread.id,
        started: render::timestamp(unix_ns).to_string(),
        class: method.map(|method| method.class.as_str()),
        method: method.map(|method| method.name.as_str()),
        span: call.and_then(|call| call.span(reader.definitions())).map(SpanJson::of),
        outcome: call.map(Call::outcome).as_ref().map(Outcome::name),
        start_ns: top.start_ns(),
        duration_ns: call.map(|call| call.duration_ns),
        calls: top.calls(),
    })?)
}
