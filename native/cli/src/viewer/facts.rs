//! What the page is told of a tape without asking.

use calltape_format::Tape;
use calltape_format::definition::NoteKind;
use calltape_query::tapes::TapeFile;
use calltape_query::text::timestamp;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Default, Serialize, TS)]
pub struct TapeFacts {
    /// What its ids begin with. A tape that has always been alone has none.
    pub name: Option<String>,
    path: String,
    /// Why it cannot be read.
    pub error: Option<String>,
    pub bytes: u64,
    chunks: usize,
    pub complete: bool,
    /// Its JVM still runs.
    pub has_writer: bool,
    untimed: bool,
    /// A later run that took the same file differs in this.
    started: String,
    problems: Vec<String>,
    notes: Vec<String>,
    #[serde(skip)]
    pub has_requests: bool,
    #[serde(skip)]
    pub started_unix_ns: i64,
}

impl TapeFacts {
    pub fn new(file: &TapeFile) -> Self {
        TapeFacts { name: file.id_prefix.clone(), path: file.path.display().to_string(), ..TapeFacts::default() }
    }

    pub fn take_from(&mut self, tape: &Tape) {
        let definitions = tape.definitions();
        let notes = |kind| definitions.notes.iter().filter(move |it| it.kind() == kind).map(|it| it.text.clone());
        (self.bytes, self.chunks) = (tape.length(), tape.event_chunks().count());
        (self.complete, self.untimed) = (tape.is_complete(), definitions.process.untimed);
        self.started_unix_ns = definitions.process.started_unix_ns;
        self.started = timestamp(self.started_unix_ns).to_string();
        self.problems = tape.problems().iter().cloned().chain(notes(NoteKind::Loss)).collect();
        self.has_requests = !definitions.requests.is_empty();
        self.notes = notes(NoteKind::Option).collect();
    }
}
