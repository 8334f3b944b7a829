//! What a tape is and what it lacks. That takes little more than its directories and notes.

use std::io;

use calltape_format::CallId;
use calltape_format::definition::{NoteKind, Span, SpanKind, SpanOutcome};
use serde::Serialize;
use ts_rs::TS;

use crate::text::timestamp;
use crate::tree::definitions::landmark::event_roots;
use crate::{Reader, span};

/// Its JSON form is what `calltape info --json` prints.
#[derive(Serialize, TS)]
pub struct TapeInfo {
    pub recordings: u64,
    pub unfinished_recordings: u64,
    /// Those that `keep` discarded. They are not among `recordings`.
    #[serde(skip_serializing_if = "crate::text::is_zero")]
    #[ts(as = "Option<_>", optional)]
    pub discarded_recordings: u64,
    pub calls: u64,
    /// Those that the budget only counted. They are not among `calls`.
    pub counted_calls: u64,
    /// The JVM closed the tape.
    pub complete: bool,
    /// Damage, and whatever was not recorded: skipped classes, limits, faults.
    pub problems: Vec<String>,
    /// Mistaken options, patterns that matched nothing, and remarks.
    pub notes: Vec<String>,
    pub bytes: u64,
    pub methods: usize,
    pub main_class: String,
    pub pid: u32,
    pub java_version: String,
    pub agent_version: String,
    /// RFC 3339, in UTC.
    pub started: String,
    pub options: Vec<String>,
    pub tests: u64,
    /// With the containers that failed outside their tests.
    pub failed_tests: u64,
    /// The tests that ended the JVM, or were running when it ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub ended_jvm: Vec<LastTest>,
    /// Among several tapes: what its ids begin with.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tape: Option<String>,
}

#[derive(Serialize, TS)]
pub struct LastTest {
    pub id: String,
    pub text: String,
    /// Within its own tape.
    #[serde(skip)]
    pub call: CallId,
}

impl TapeInfo {
    pub fn of(reader: &Reader) -> io::Result<Self> {
        let (definitions, process) = (reader.definitions(), &reader.definitions().process);
        let notes = |of_loss| {
            definitions
                .notes
                .iter()
                .filter(move |note| (note.kind() == NoteKind::Loss) == of_loss)
                .map(|note| note.text.clone())
        };
        let tests = definitions.spans.values().filter(|span| span.kind() != SpanKind::Block);
        let last_test = |span: &Span| {
            let text = format!("{} {} failed: {}", span::kind(span), span::label(span), span.jvm_end().text()?);
            Some(LastTest { id: reader.id(span.call_id()), text, call: span.call_id() })
        };
        let mut info = TapeInfo {
            recordings: 0,
            unfinished_recordings: 0,
            discarded_recordings: definitions.dropped.count(),
            calls: 0,
            counted_calls: reader.counted_calls()?,
            complete: reader.tape.is_complete(),
            problems: reader.tape.problems().iter().cloned().chain(notes(true)).collect(),
            notes: notes(false).collect(),
            bytes: reader.tape.length(),
            methods: definitions.methods.len(),
            main_class: process.main_class.clone(),
            pid: process.pid,
            java_version: process.java_version.clone(),
            agent_version: process.agent_version.clone(),
            started: timestamp(process.started_unix_ns).to_string(),
            options: process.options.clone(),
            tests: tests.clone().filter(|test| test.kind() == SpanKind::Test).count() as u64,
            failed_tests: tests.clone().filter(|test| test.outcome() == SpanOutcome::Failed).count() as u64,
            ended_jvm: tests.filter_map(last_test).collect(),
            tape: reader.name.clone(),
        };
        let event_roots = event_roots(definitions);
        for recording in reader.recordings() {
            let recording = recording?;
            if !event_roots.is_empty()
                && recording.calls() == 1
                && reader.entry_of(&recording, 1)?.is_some_and(|(root, _)| event_roots.contains(&root.event().subject))
            {
                continue;
            }
            info.recordings += 1;
            info.unfinished_recordings += u64::from(recording.last().end.depth > 0);
            info.calls += recording.calls();
        }
        Ok(info)
    }
}
