use std::io::Write;
use std::path::Path;

use anyhow::Result;
use bytesize::ByteSize;
use calltape_query::render::count;
use calltape_query::{Reader, Summary};

use crate::Finish;
use crate::input::{TapeArguments, Tapes, quoted};
use crate::output::Output;

/// Say what a tape holds and what it lacks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape info run.tape
  calltape info run.tape --json | jq .problems")]
pub struct Info {
    #[command(flatten)]
    tape: TapeArguments,
}

impl Info {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        for (index, opened) in Tapes::of(&self.tape.paths)?.open_with_paths().enumerate() {
            let (path, reader) = opened?;
            if self.tape.json {
                out.json(&Summary::of(&reader)?)?;
            } else {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                print(out, path, &reader)?;
            }
        }
        Ok(Finish::Done)
    }
}

fn print(out: &mut Output, path: &Path, reader: &Reader) -> Result<()> {
    let summary = Summary::of(reader)?;
    let state = if summary.complete {
        "closed"
    } else {
        "not closed: its JVM is still running, was killed, or could not write"
    };
    out.field("Tape", format_args!("{}, {}, {state}", path.display(), ByteSize(summary.bytes)))?;
    out.field(
        "Program",
        format_args!("{} on Java {}, process {}", summary.main_class, summary.java_version, summary.pid),
    )?;
    out.field("Started", super::local_time(reader.definitions().process.started_unix_ns, "%Y-%m-%d %H:%M:%S %Z"))?;
    out.field("Options", if summary.options.is_empty() { "none".to_owned() } else { summary.options.join("  ") })?;
    let unfinished = match summary.unfinished_recordings {
        0 => String::new(),
        unfinished => format!(", {} unfinished", count(unfinished)),
    };
    let discarded = match summary.discarded_recordings {
        0 => String::new(),
        discarded => format!("; keep discarded {} more", count(discarded)),
    };
    out.field("Recordings", count(summary.recordings) + &unfinished + &discarded)?;
    out.field(
        "Calls",
        format_args!(
            "{} of {}",
            count(summary.calls),
            calltape_query::render::plural(summary.methods as u64, "method")
        ),
    )?;
    if summary.tests + summary.failed_tests > 0 {
        out.field("Tests", format_args!("{}, {} failed", count(summary.tests), count(summary.failed_tests)))?;
    }
    for test in &summary.ended_jvm {
        let (tape, call) = (quoted(path), test.call);
        out.field("Last test", format_args!("{}. See: calltape tree {tape} --call {call} --app", test.text))?;
    }
    summary.problems.iter().try_for_each(|problem| out.field("Problem", problem))?;
    summary.notes.iter().try_for_each(|note| out.field("Note", note))?;
    Ok(())
}
