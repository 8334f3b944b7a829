//! What a tape says in words: remarks, and what it lacks.

use prost::Message;

use crate::RecordingId;

#[derive(Clone, PartialEq, Message)]
pub struct Note {
    #[prost(enumeration = "NoteKind", tag = "1")]
    pub kind: i32,
    #[prost(string, tag = "2")]
    pub text: String,
    #[prost(enumeration = "Lack", tag = "3")]
    pub lack: i32,
    /// For [`Lack::Writes`]: the class that declares the field, a dot, and the field.
    #[prost(string, tag = "4")]
    pub field: String,
    /// No recording with a higher id lacks anything for this. Zero if any may.
    #[prost(uint64, tag = "5")]
    pub last_recording: u64,
}

/// What a note says is missing, which decides the answers that it bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum Lack {
    /// Anything if the note is of a loss, and otherwise nothing.
    Unsaid = 0,
    /// Calls whose place an event marks, unless the call around them is unfinished.
    MarkedCalls = 1,
    /// Whole recordings, and marked calls.
    Recordings = 2,
    /// The calls of code that could not be woven.
    Code = 3,
    Values = 4,
    Writes = 5,
    /// The later runs of a periodic task, whose place an event always marks.
    Runs = 6,
    /// What the budget has only counted. Events have the counts, but for the last ones of a call that is unfinished.
    Counted = 7,
    /// Steps, at places that no event marks.
    Steps = 8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum NoteKind {
    /// Worth knowing, but nothing is missing.
    Remark = 0,
    /// An option was wrong or matched nothing.
    Option = 1,
    /// Something is missing: a skipped class or method, a limit, a fault.
    Loss = 2,
}

impl Note {
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        Note { kind: kind.into(), text: text.into(), ..Note::default() }
    }

    pub fn of_loss(lack: Lack, text: impl Into<String>) -> Self {
        Note::new(NoteKind::Loss, text).lacking(lack)
    }

    pub fn lacking(self, lack: Lack) -> Self {
        Note { lack: lack.into(), ..self }
    }

    pub fn up_to(self, last: RecordingId) -> Self {
        Note { last_recording: last.0, ..self }
    }

    pub fn may_concern(&self, recording: RecordingId) -> bool {
        self.last_recording == 0 || recording.0 <= self.last_recording
    }
}
