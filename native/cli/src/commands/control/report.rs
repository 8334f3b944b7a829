//! Prints what the JVMs have answered.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use bytesize::ByteSize;
use calltape_control::{Reply, State, Status, Target};
use calltape_query::text::plural;
use jiff::SignedDuration;
use serde::Serialize;

use crate::terminal::Finish;
use crate::terminal::output::{Output, PLAIN, warn};

#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    pub reply: Reply,
    /// Of a dump.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        Answer { reply, file: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    OneLine,
    Full,
}

#[derive(Serialize)]
struct Line<'a> {
    jvm: String,
    #[serde(flatten)]
    answer: Option<&'a Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// It fails if any JVM did, once all have been reported.
pub fn report(answers: Vec<(Target, Result<Answer>)>, detail: Detail, json: bool, out: &mut Output) -> Result<Finish> {
    let mut failures = Vec::new();
    for (index, (jvm, answer)) in answers.iter().enumerate() {
        let error = answer.as_ref().err().map(|error| format!("{error:#}"));
        failures.extend(error.iter().map(|error| format!("{jvm}: {error}")));
        match answer {
            _ if json => out.json(&Line { jvm: jvm.to_string(), answer: answer.as_ref().ok(), error })?,
            Ok(answer) => {
                if detail == Detail::Full {
                    write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                    in_full(jvm, &answer.reply.status, out)?;
                } else {
                    out.row(format_args!("{jvm}  "), PLAIN, in_a_line(answer))?;
                }
                out.flush()?;
                answer.reply.remarks.iter().for_each(|remark| warn(&format!("{jvm}: {remark}")));
            }
            Err(_) => {}
        }
    }
    let Some(last) = failures.pop() else { return Ok(Finish::Done) };
    failures.iter().for_each(|failure| warn(failure));
    bail!(last)
}

fn in_a_line(Answer { reply: Reply { status, .. }, file }: &Answer) -> String {
    match file {
        Some(file) => format!("wrote {} ({})", file.display(), ByteSize(file.metadata().map_or(0, |it| it.len()))),
        None if status.state == State::Detached && status.tape.is_none() => {
            "detached; the tape in memory is gone".to_owned()
        }
        None => format!("{}; {} in {}", state(status), recordings(status), place(status)),
    }
}

fn in_full(jvm: &Target, status: &Status, out: &mut Output) -> io::Result<()> {
    out.field("JVM", format_args!("{jvm} {}", status.main_class))?;
    out.field("State", state(status))?;
    out.field("Methods", if status.methods.is_empty() { "none is set" } else { &status.methods })?;
    out.field("Tape", format_args!("{} ({})", place(status), ByteSize(status.tape_bytes)))?;
    out.field("Recorded", recordings(status))?;
    if !status.options.is_empty() {
        out.field("Options", status.options.join("; "))?;
    }
    status.dumps.iter().try_for_each(|dump| out.field("Dump", dump))
}

fn state(status: &Status) -> String {
    let time = |ms: u64| format!("{:#}", SignedDuration::from_secs(ms.div_ceil(1000) as i64));
    let mut parts = vec![match (status.state, status.starts_in_ms) {
        (State::Recording, _) => "recording".to_owned(),
        (State::Stalled, _) => "stalled: the disk does not answer, so calls are dropped".to_owned(),
        (State::Waiting, Some(ms)) => format!("starts in {}", time(ms)),
        (State::Waiting, None) if status.methods.is_empty() => "waiting for a start method".to_owned(),
        (State::Waiting, None) => "waiting for a trigger".to_owned(),
        (State::Stopped, _) => "stopped".to_owned(),
        (State::Unwoven, _) => "stopped, running the original code".to_owned(),
        (State::Detached, _) => "detached".to_owned(),
        (State::Failed, _) => format!("failed: {}", status.fault.as_deref().unwrap_or("no reason is known")),
        (State::Unknown, _) => "in a state that this calltape does not know".to_owned(),
    }];
    if matches!(status.state, State::Recording | State::Waiting) {
        parts.extend(status.stops_in_ms.map(|ms| format!("stops in {}", time(ms))));
        parts.extend(status.starts_left.map(|left| format!("stops after {}", plural(left, "more recording"))));
    }
    parts.join(", ")
}

fn recordings(status: &Status) -> String {
    let kept = plural(status.recordings.saturating_sub(status.discarded), "recording");
    if status.discarded == 0 { kept } else { format!("{kept} kept of {}", status.recordings) }
}

fn place(status: &Status) -> &str {
    status.tape.as_deref().unwrap_or("memory")
}
