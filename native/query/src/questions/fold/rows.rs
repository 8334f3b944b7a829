//! The rows of a folded tree.

use calltape_format::CallId;
use serde::Serialize;

use crate::Mark;
use crate::text::printable;

pub struct FoldedRow {
    pub content: Folded,
    pub parent: Option<CallId>,
    pub level: usize,
    pub is_last: bool,
}

pub enum Folded {
    Call { id: CallId, sql: Option<Sql> },
    Mark(Mark),
    Run(Run),
}

#[derive(Clone, Serialize)]
pub struct Sql {
    pub text: String,
    pub values: Vec<String>,
}

/// Stands for calls that are not shown.
#[derive(Serialize)]
pub struct Run {
    pub folded: Reason,
    pub calls: u64,
    /// The first of those calls.
    pub first: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// Library code, proxies, and what the filter or `hidden` leaves out.
    Hidden,
    /// They have the shape of earlier siblings.
    Repeats,
    /// There was no room.
    Room,
    /// They lie under the last level that a folded tree has.
    Depth,
}

pub struct FoldedTree {
    pub rows: Vec<FoldedRow>,
    /// Nothing was left out for lack of room or for its depth.
    pub is_whole: bool,
}

impl std::fmt::Display for Sql {
    /// On one line.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&printable(&self.text.split_whitespace().collect::<Vec<_>>().join(" ")))?;
        if self.values.is_empty() { Ok(()) } else { write!(f, "  [{}]", self.values.join(", ")) }
    }
}
