//! Prints the rows of a tree: id, branch lines, the call as code, and its weight.

use std::io::{self, Write};

use anstyle::Style;
use calltape_format::CallId;
use calltape_query::fold::Sql;
use calltape_query::render::{self, CallText, Detail, Ending};
use calltape_query::{Call, Item, Mark, Reader};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::output::{BOLD, DIM, EVENT, OWN, Output, PLAIN, RESULT, THROWN, WARNING, WRITE};

/// Deeper rows are indented no further, and have their level written out.
const MAX_INDENT: usize = 30;
/// Where the weights stand when the output is no terminal. A longer row pushes them along.
const PIPED_WIDTH: usize = 130;
/// On a terminal a row is cut to fit, but keeps this much after its indentation.
const LEAST_CODE_WIDTH: usize = 50;

/// What a row says, apart from where it stands in the tree.
pub struct RowText {
    id: String,
    spans: Vec<(Style, String)>,
    /// How it was handed off, if it was.
    crossing: String,
    /// Duration and calls.
    weight: Option<(u64, u64)>,
}

impl RowText {
    /// `parent` is the call that it is shown under.
    pub fn of(item: &Item, parent: Option<CallId>, reader: &Reader) -> io::Result<Self> {
        match item {
            Item::Call(call) => Self::of_call(call, parent, reader),
            Item::Mark(mark) => {
                let style = match mark {
                    Mark::Write { .. } => WRITE,
                    Mark::Suspended(_) | Mark::Custom(_) => EVENT,
                    _ => WARNING,
                };
                Ok(Self::remark(style, render::mark(mark, reader.definitions(), Detail::Brief)))
            }
        }
    }

    pub fn of_call(call: &Call, parent: Option<CallId>, reader: &Reader) -> io::Result<Self> {
        let CallText { target, method, arguments, outcome, ending, is_own } = CallText::of(call, reader.definitions());
        let outcome_style = match ending {
            Ending::Returned => RESULT,
            Ending::Threw => THROWN,
            Ending::Unfinished => WARNING,
        };
        let spans = vec![
            (PLAIN, target),
            (if is_own { OWN } else { BOLD }, method),
            (PLAIN, arguments),
            (outcome_style, outcome),
        ];
        let crossing = crossing(reader, call, parent)?.map(|text| format!("[{text}] ")).unwrap_or_default();
        Ok(RowText { id: reader.id(call.id), spans, crossing, weight: Some((call.duration_ns, call.calls)) })
    }

    /// Shows the statement in place of the driver's method.
    pub fn with_sql(mut self, sql: &Sql) -> Self {
        self.spans.splice(..3, [(PLAIN, String::new()), (BOLD, "SQL ".to_owned()), (PLAIN, sql.to_string())]);
        self
    }

    pub fn remark(style: Style, text: String) -> Self {
        RowText { id: String::new(), spans: vec![(style, text)], crossing: String::new(), weight: None }
    }

    fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    /// Shortens the arguments first, then the outcome, then the rest from the end.
    fn cut_to(&mut self, width: usize) {
        const KEPT: usize = 24;
        let order = [(2, KEPT), (3, KEPT), (2, 1), (3, 1), (0, KEPT)];
        for (span, least) in if self.spans.len() == 1 { &[(0, 1)][..] } else { &order[..] } {
            let excess = self.width().saturating_sub(width);
            let text = &mut self.spans[*span].1;
            let allowed = text.width().saturating_sub(excess).max(*least);
            if text.width() > allowed {
                let mut used = 1;
                text.retain(|character| {
                    used += character.width().unwrap_or(0);
                    used <= allowed
                });
                text.push('…');
            }
        }
    }
}

/// How a call was handed off by the one that it is shown under, if there is anything to say.
pub fn crossing(reader: &Reader, call: &Call, parent: Option<CallId>) -> io::Result<Option<String>> {
    let Some(crossing) = reader.crossing(call, parent)? else { return Ok(None) };
    Ok(render::crossing(crossing, &*reader.thread_of(call)?, reader.definitions()))
}

/// Prints rows in the order of a walk.
#[derive(Default)]
pub struct RowPrinter {
    id_width: usize,
    calls_width: usize,
    /// Shares are of this many calls.
    total_calls: u64,
    is_timed: bool,
    /// For each level above the row in hand, whether a later sibling needs the line to go on.
    open_branches: Vec<bool>,
}

impl RowPrinter {
    /// For the tree under `top`.
    pub fn new(top: &Call, reader: &Reader) -> Self {
        RowPrinter {
            id_width: reader.id(reader.greatest_id(top)).chars().count(),
            calls_width: render::count(top.calls).len(),
            total_calls: top.calls,
            is_timed: !reader.definitions().process.untimed,
            open_branches: Vec::new(),
        }
    }

    pub fn print(&mut self, out: &mut Output, mut row: RowText, level: usize, is_last: bool) -> io::Result<()> {
        let branches = self.branches(level, is_last);
        let lead = format!("{:<1$}  {branches}", row.id, self.id_width);
        let weight = row.weight.map(|(duration_ns, calls)| self.weight(duration_ns, calls)).unwrap_or_default();
        let room =
            out.width.unwrap_or(PIPED_WIDTH).saturating_sub(lead.width() + row.crossing.width() + weight.width());
        if out.width.is_some() {
            row.cut_to(room.max(LEAST_CODE_WIDTH));
        }
        out.styled(DIM, lead)?;
        if !row.crossing.is_empty() {
            out.styled(EVENT, &row.crossing)?;
        }
        row.spans.iter().filter(|(_, text)| !text.is_empty()).try_for_each(|(style, text)| out.styled(*style, text))?;
        if !weight.is_empty() {
            out.styled(DIM, format_args!("{:1$}{weight}", "", room.saturating_sub(row.width())))?;
        }
        writeln!(out)
    }

    fn branches(&mut self, level: usize, is_last: bool) -> String {
        let Some(above) = level.checked_sub(1) else { return String::new() };
        self.open_branches.resize(above.min(MAX_INDENT), false);
        let lines: String = self.open_branches.iter().map(|&is_open| if is_open { "│  " } else { "   " }).collect();
        self.open_branches.push(!is_last);
        let number = if above >= MAX_INDENT { format!("[{level}] ") } else { String::new() };
        format!("{lines}{}─ {number}", if is_last { '└' } else { '├' })
    }

    fn weight(&self, duration_ns: u64, calls: u64) -> String {
        let duration = if self.is_timed { format!("  {:>6}", render::duration(duration_ns)) } else { String::new() };
        let share = match calls as f64 * 100.0 / self.total_calls as f64 {
            ..1.0 => "<1".to_owned(),
            share => format!("{share:.0}"),
        };
        let noun = if calls == 1 { "call " } else { "calls" };
        format!("{duration}  {:>1$} {noun} {share:>3}%", render::count(calls), self.calls_width)
    }
}
