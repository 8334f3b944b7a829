use std::io::Write;
use std::path::Path;

use anyhow::Result;
use bytesize::ByteSize;
use calltape_query::Reader;
use calltape_query::questions::info::TapeInfo;
use calltape_query::text::{count, plural};

use crate::input::{TapeArguments, tapes};
use crate::terminal::Finish;
use crate::terminal::columns::local_time;
use crate::terminal::next::Next;
use crate::terminal::output::Output;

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
        for (index, opened) in tapes::named(&self.tape.paths)?.open_with_paths().enumerate() {
            let (path, reader) = opened?;
            if self.tape.json {
                out.json(&TapeInfo::of(&reader)?)?;
            } else {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                print(out, path, &reader)?;
            }
        }
        Ok(Finish::Done)
    }
}

fn print(out: &mut Output, path: &Path, reader: &Reader) -> Result<()> {
    let info = TapeInfo::of(reader)?;
    let state =
        if info.complete { "closed" } else { "not closed: its JVM is still running, was killed, or could not write" };
    out.field("Tape", format_args!("{}, {}, {state}", path.display(), ByteSize(info.bytes)))?;
    out.field("Program", format_args!("{} on Java {}, process {}", info.main_class, info.java_version, info.pid))?;
    out.field("Started", local_time(reader.definitions().process.started_unix_ns, "%Y-%m-%d %H:%M:%S %Z"))?;
    out.field("Options", if info.options.is_empty() { "none".to_owned() } else { info.options.join("  ") })?;
    let unfinished = match info.unfinished_recordings {
        0 => String::new(),
        unfinished => format!(", {} unfinished", count(unfinished)),
    };
    let discarded = match info.discarded_recordings {
        0 => String::new(),
        discarded => format!("; keep discarded {} more", count(discarded)),
    };
    out.field("Recordings", count(info.recordings) + &unfinished + &discarded)?;
    out.field("Calls", format_args!("{} of {}", count(info.calls), plural(info.methods as u64, "method")))?;
    if info.counted_calls > 0 {
        out.field(
            "Counted",
            format_args!(
                "{}, past the budget; {} has their methods",
                plural(info.counted_calls, "more call"),
                Next::of("stats", &[])
            ),
        )?;
    }
    if info.tests + info.failed_tests > 0 {
        out.field("Tests", format_args!("{}, {} failed", count(info.tests), count(info.failed_tests)))?;
    }
    for test in &info.ended_jvm {
        let next = Next::of("explain", &[path.into()]).flag("call", test.call.to_string());
        out.field("Last test", format_args!("{}. See: {next}", test.text))?;
    }
    info.problems.iter().try_for_each(|problem| out.field("Problem", problem))?;
    info.notes.iter().try_for_each(|note| out.field("Note", note))?;
    Ok(())
}
