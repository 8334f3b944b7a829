use std::io::{self, Write};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use calltape_format::{Change, Follower, Gain, OpenError, Tape};
use calltape_options::NamePattern;
use calltape_query::questions::tail::{self, News};
use calltape_query::tapes::cannot_read;
use calltape_query::{Reader, latest_ns};
use serde::Serialize;

use super::list::{ID_WIDTH, RecordingJson};
use crate::input::OneTape;
use crate::input::selection::FilterArguments;
use crate::terminal::Finish;
use crate::terminal::output::{Output, warn};

const PAUSE: Duration = Duration::from_millis(100);
const LOOK_BACK_NS: u64 = 10_000_000_000;

/// Print recordings and events as they end, until the tape is closed
///
/// It begins with the last ten seconds that are on the tape.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape tail run.tape
  calltape tail run.tape --new --min-duration 200ms
  calltape tail run.tape --all --json | jq -c 'select(.outcome == \"threw\")'")]
pub struct Tail {
    #[command(flatten)]
    tape: OneTape,

    /// Begin with all that is on the tape
    #[arg(long)]
    all: bool,

    /// Begin with what comes next
    #[arg(long, conflicts_with = "all")]
    new: bool,

    /// Print no recordings, and only events of this name; written as for events
    #[arg(long, value_name = "PATTERN")]
    name: Option<NamePattern>,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Serialize)]
struct Line<T> {
    kind: &'static str,
    #[serde(flatten)]
    row: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    counted_calls: Option<u64>,
}

impl Tail {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let new_tail = || tail::Tail::new(self.filter.to_filter(), self.name.clone());
        let (path, mut tail) = (&self.tape.path, new_tail());
        let mut follower = wait_for_header(path)?;
        let tape = follower.tape();
        let mut gain = Gain::default();
        if self.new {
            tail.start_after(tape, tape.event_chunks())?;
        } else {
            tail.since_ns = if self.all { 0 } else { latest_ns(tape)?.saturating_sub(LOOK_BACK_NS) };
            gain = Gain { events: tape.event_chunks().collect(), activity: tape.activity_chunks().collect() };
        }
        if !self.tape.json {
            super::list::print_heading(out, ID_WIDTH, ["ID", "CALLS", "CALL OR EVENT"])?;
        }
        loop {
            tail.tell(follower.tape(), &gain, |reader, news| self.print(out, reader, news))?;
            out.flush()?;
            tail.since_ns = 0;
            gain = match follower.poll().map_err(|error| cannot_read(path, &error))? {
                Change::Nothing if tail.is_over => return Ok(finish(follower.tape())),
                Change::Nothing if follower.is_over() => {
                    tail.is_over = true;
                    Gain::default()
                }
                Change::Nothing => {
                    sleep(PAUSE);
                    Gain::default()
                }
                Change::Grew(gain) => gain,
                Change::Replaced(gain) => {
                    tail = new_tail();
                    gain
                }
                Change::Trimmed(gain) => {
                    let tape = follower.tape();
                    tail.start_after(tape, tape.event_chunks().take_while(|chunk| Some(chunk) != gain.events.first()))?;
                    gain
                }
            };
        }
    }

    fn print(&self, out: &mut Output, reader: &Reader, news: News) -> io::Result<()> {
        match news {
            News::Event(row) if self.tape.json => out.json(&Line { kind: "event", row, counted_calls: None }),
            News::Event(row) => super::events::print(out, &row, ID_WIDTH),
            _ if self.name.is_some() => Ok(()),
            News::Outlasted(top, trunk) if self.tape.json => {
                let row = RecordingJson::of(reader, &top, top.calls())?.of_trunk(trunk);
                out.json(&Line { kind: "task", row, counted_calls: None })
            }
            News::Outlasted(top, trunk) => {
                let note = format!("a task of {}.1", trunk.0);
                super::list::print_row(out, reader, &top, (top.calls(), 0), (ID_WIDTH, Some(&note)))
            }
            News::Ended(top, calls) => {
                let counted = top.call.as_ref().map_or(Ok(0), |call| reader.counted_calls_under(call))?;
                if !self.tape.json {
                    return super::list::print_row(out, reader, &top, (calls, counted), (ID_WIDTH, None));
                }
                let counted_calls = (counted > 0).then_some(counted);
                let row = RecordingJson::of(reader, &top, calls)?.of_trunk(top.recording.trunk());
                out.json(&Line { kind: "recording", row, counted_calls })
            }
        }
    }
}

/// A JVM claims its file a moment before it writes to it.
fn wait_for_header(path: &Path) -> Result<Follower> {
    for attempt in 0u64.. {
        match Follower::open(path) {
            Err(OpenError::Empty) if attempt == 10 => warn(&format!("{} is empty; waiting for a JVM", path.display())),
            Err(OpenError::Empty) => sleep(PAUSE),
            opened => return Ok(opened.map_err(|error| cannot_read(path, &error))?),
        }
    }
    unreachable!("the attempts do not run out")
}

fn finish(tape: &Tape) -> Finish {
    tape.problems().iter().for_each(|problem| warn(problem));
    if !tape.is_complete() {
        warn("the JVM ended without closing the tape");
    }
    Finish::Done
}
