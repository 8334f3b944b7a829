//! The rows of a folded tree.

use calltape_format::CallId;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::Mark;
use crate::text::{cut_to, on_one_line, printable};

pub struct FoldedRow {
    pub content: Folded,
    pub parent: Option<CallId>,
    pub level: usize,
    pub is_last: bool,
    /// Calls without rows lie between it and `parent`. Only a ranked tree says so.
    pub skips_callers: bool,
    /// The same: the recorded calls of its method by the same caller that have no row.
    pub more_like_it: u64,
}

impl FoldedRow {
    pub fn new(content: Folded, parent: Option<CallId>, level: usize, is_last: bool) -> Self {
        FoldedRow { content, parent, level, is_last, skips_callers: false, more_like_it: 0 }
    }

    pub fn sql(&self) -> Option<&Sql> {
        if let Folded::Call { sql, .. } = &self.content { sql.as_ref() } else { None }
    }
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
    /// More rows would have shown more.
    pub lacks_room: bool,
    /// Around a failure: the own call, outside the test's class, that is most likely to have caused it.
    pub suspect: Option<CallId>,
}

impl Sql {
    /// On one line, and in so many columns if there is a limit. The columns that it selects go first, and its values last.
    pub fn within(&self, width: Option<usize>) -> String {
        let mut text = printable(&on_one_line(&self.text)).into_owned();
        let values = if self.values.is_empty() { String::new() } else { format!("  [{}]", self.values.join(", ")) };
        let Some(width) = width.filter(|&width| text.width() + values.width() > width) else { return text + &values };
        let lower = text.to_ascii_lowercase();
        if let Some(from) = lower.find(" from ").filter(|&from| lower.starts_with("select ") && from > "select …".len())
        {
            text.replace_range("select ".len()..from, "…");
        }
        let values = cut_to(&values, width.saturating_sub(text.width()).max(width / 3));
        cut_to(&text, width.saturating_sub(values.width())).into_owned() + &values
    }
}
