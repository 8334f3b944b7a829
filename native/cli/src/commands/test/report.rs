//! What is said when the build has ended.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use anyhow::Result;
use bytesize::ByteSize;
use calltape_control::RunEntry;
use calltape_format::Tape;
use calltape_format::definition::SpanKind;
use calltape_options::Rerun;
use calltape_query::Reader;
use calltape_query::questions::failures::failures;
use calltape_query::tapes::cannot_read;
use calltape_query::text::{count, plural};

use crate::input::last_run;
use crate::installation::own_name;
use crate::launch::{Logged, rerun};
use crate::terminal::output::warn;
use crate::terminal::quoted;

const MOST_DIRECTORIES: usize = 3;

type RerunCommand<'a> = &'a dyn Fn(&Rerun) -> String;

#[derive(Default)]
struct Totals {
    jvms: u64,
    passed_jvms: u64,
    tests: u64,
    failures: u64,
    bytes: u64,
}

pub fn print(logged: &Logged, status: ExitStatus, rerun_command: RerunCommand<'_>) {
    let (mut totals, tapes, command) = (Totals::default(), logged.tapes(), own_name());
    for entry in &logged.0 {
        match entry {
            RunEntry::Tests(_) | RunEntry::Tape(_) => {}
            RunEntry::Testing => totals.jvms += 1,
            RunEntry::Ended { tests, bytes, has_passed } => {
                (totals.tests, totals.bytes) = (totals.tests + tests, totals.bytes + bytes);
                totals.passed_jvms += u64::from(*has_passed);
            }
            RunEntry::Unrecorded(reason) => warn(reason),
        }
    }
    if totals.jvms == 0 {
        return warn("nothing was recorded: no JVM ran tests with the agent");
    }
    for tape in &tapes {
        print_failures(tape, &command, rerun_command, &mut totals).unwrap_or_else(|error| warn(&format!("{error:#}")));
    }
    warn(&summary(&totals, &tapes, status));
    last_run::remember(&tapes).unwrap_or_else(|it| warn(&format!("cannot remember this run ({it}); name its tapes")));
}

fn print_failures(path: &Path, command: &str, rerun_command: RerunCommand<'_>, totals: &mut Totals) -> Result<()> {
    let reader = Reader::new(Tape::open_trusting(path).map_err(|error| cannot_read(path, &error))?);
    // Its JVM has died before it could log these.
    if !reader.tape.is_complete() {
        totals.tests += reader.definitions().spans.values().filter(|span| span.kind() == SpanKind::Test).count() as u64;
        totals.bytes += reader.tape.length();
    }
    for failure in failures(&reader) {
        let failure = failure?;
        totals.failures += 1;
        warn(&failure.text);
        writeln!(io::stderr(), "  See: {command} explain {} --call {}", from_here(path), failure.call)?;
        if let Some(test) = rerun::of_failure(&reader.tape, &reader.definitions().spans[&failure.call]) {
            writeln!(io::stderr(), "{}", Rerun::line_with(&rerun_command(&test)))?;
        }
    }
    Ok(())
}

fn summary(totals: &Totals, tapes: &[PathBuf], status: ExitStatus) -> String {
    let (tests, jvms, size) = (plural(totals.tests, "test"), plural(totals.jvms, "JVM"), ByteSize(totals.bytes));
    let verdict = match totals.failures {
        0 if totals.passed_jvms < totals.jvms => {
            "no failure is on a tape, but the run is not known to have passed".to_owned()
        }
        0 if status.success() => "none failed".to_owned(),
        0 => "none of those failed, but the command did".to_owned(),
        failures => format!("{} failed", count(failures)),
    };
    let directories: BTreeSet<_> = tapes.iter().filter_map(|tape| tape.parent()).map(from_here).collect();
    let place = match directories.len() {
        ..=MOST_DIRECTORIES => Vec::from_iter(directories).join(", "),
        many => format!("{many} directories"),
    };
    let kept = match tapes.len() as u64 {
        0 => "kept no tape".to_owned(),
        kept => format!("kept {} in {place}", plural(kept, "tape")),
    };
    format!("recorded {tests} in {jvms} ({size}); {verdict}; {kept}")
}

/// As a shell in this directory takes it.
fn from_here(path: &Path) -> String {
    let near = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    let is_unclear = near.as_os_str().is_empty() || near.as_os_str().as_encoded_bytes().starts_with(b"-");
    quoted(if is_unclear { Path::new(".").join(near) } else { near.to_owned() })
}
