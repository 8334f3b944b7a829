use std::io::Write;

use anyhow::Result;
use calltape_query::render::{self, CallText, Ending, printable};
use calltape_query::{Call, Outcome, Reader, Recording};
use serde::Serialize;

use crate::Finish;
use crate::input::TapeArguments;
use crate::output::{DIM, Output, PLAIN, THROWN, WARNING};

const FIRST_SCREEN: usize = 200;

/// List the recordings of a tape, each with its duration and number of calls
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape list run.tape
  calltape list run.tape --all | grep threw
  calltape list run.tape --json | jq 'select(.duration_ns > 1e8) | .id'")]
pub struct List {
    #[command(flatten)]
    tape: TapeArguments,

    /// List this many recordings [default: 200; all with --json]
    #[arg(long, value_name = "N", conflicts_with = "all")]
    limit: Option<usize>,

    /// List every recording
    #[arg(long)]
    all: bool,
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
    outcome: Option<&'static str>,
    start_ns: u64,
    duration_ns: Option<u64>,
    calls: u64,
}

impl List {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let reader = self.tape.open()?;
        let limit = self.limit.unwrap_or(if self.all || self.tape.json { usize::MAX } else { FIRST_SCREEN });
        let mut recordings = reader.recordings().peekable();
        if recordings.peek().is_none() {
            return Ok(self.tape.no_recordings(&reader));
        }
        if !self.tape.json {
            out.hint(format_args!(
                "{:<9} {:<12}  {:>8}  {:>11}  {:<16}  CALL",
                "ID", "STARTED", "DURATION", "CALLS", "THREAD"
            ))?;
        }
        for recording in recordings.by_ref().take(limit) {
            let recording = recording?;
            let root = reader.call(&recording, 1)?;
            if self.tape.json {
                print_json(out, &reader, &recording, root)?
            } else {
                print_row(out, &reader, &recording, root)?
            }
        }
        if !self.tape.json && recordings.peek().is_some() {
            out.hint(format_args!(
                "… {}; --all lists them",
                render::plural(recordings.count() as u64, "more recording")
            ))?;
        }
        Ok(Finish::Done)
    }
}

fn print_row(out: &mut Output, reader: &Reader, recording: &Recording, root: Option<Call>) -> Result<()> {
    let origin = recording.origin(reader)?;
    let timed_root = root.as_ref().filter(|_| !reader.definitions().process.untimed);
    let duration = timed_root.map_or("-".to_owned(), |root| render::duration(root.duration_ns));
    out.styled(
        DIM,
        format_args!("{:<9} {}", format!("{}.1", recording.id.0), super::local_time(origin.unix_ns, "%H:%M:%S%.3f")),
    )?;
    write!(out, "  {duration:>8}  {:>11}  {:<16}  ", render::count(recording.calls()), printable(&origin.thread()))?;
    match root.map(|root| CallText::of(&root, reader.definitions())) {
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

fn print_json(out: &mut Output, reader: &Reader, recording: &Recording, root: Option<Call>) -> Result<()> {
    let origin = recording.origin(reader)?;
    let method = root.as_ref().map(|root| root.method(reader.definitions()));
    Ok(out.json(&RecordingJson {
        id: format!("{}.1", recording.id.0),
        recording: recording.id.0,
        thread: &origin.thread(),
        thread_id: origin.thread_id,
        started: render::timestamp(origin.unix_ns).to_string(),
        class: method.map(|method| method.class.as_str()),
        method: method.map(|method| method.name.as_str()),
        outcome: root.as_ref().map(Call::outcome).as_ref().map(Outcome::name),
        start_ns: root.as_ref().map_or(recording.start_ns(), |root| root.start_ns),
        duration_ns: root.as_ref().map(|root| root.duration_ns),
        calls: recording.calls(),
    })?)
}
