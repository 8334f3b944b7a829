//! What happened on a line, in words.

use serde::Serialize;
use ts_rs::TS;

use crate::text::printable;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    /// To a local, an array or a field.
    Stored,
    Called,
    Caught,
    /// The way that a condition or a switch went.
    Went,
    Returned,
    Threw,
    /// Stands for passes or calls that are not listed.
    LeftOut,
}

#[derive(Serialize, TS)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
    /// Of the callee, if it has a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub id: Option<String>,
    /// For asking `why` about its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub at: Option<usize>,
    /// Its value is the call's own result or exception, which `why` follows unless it is told otherwise.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub ends_call: bool,
}

impl Note {
    pub(super) fn new(kind: NoteKind, text: &str) -> Self {
        Note { kind, text: printable(text).into_owned(), id: None, at: None, ends_call: false }
    }
}
