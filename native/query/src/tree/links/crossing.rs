//! How a call came to run under a parent in another recording.

use calltape_format::event::HandOffKind;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Passage {
    Task,
    Thread,
    Stage,
    Repeat,
    Coroutine,
    /// At once and on the same thread, like any callee.
    Inline,
    /// Over HTTP.
    Request,
    /// The server has come back to a request, as it does for each part of a body.
    Resumption,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Crossing {
    #[serde(rename = "hand_off")]
    pub kind: Passage,
    /// From the hand-off until the work began.
    pub waited_ns: u64,
}

impl Passage {
    /// A kind that a later version added is a task.
    pub(crate) fn of_subject(subject: u32) -> Self {
        match HandOffKind::try_from(subject as i32).unwrap_or_default() {
            HandOffKind::Task => Passage::Task,
            HandOffKind::Thread => Passage::Thread,
            HandOffKind::Stage => Passage::Stage,
            HandOffKind::Repeat => Passage::Repeat,
            HandOffKind::Coroutine => Passage::Coroutine,
            HandOffKind::Inline => Passage::Inline,
            HandOffKind::Resumption => Passage::Resumption,
        }
    }
}
