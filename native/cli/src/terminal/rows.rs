//! Prints the rows of a tree: id, branch lines, the call as code, and its weight.

use std::io::{self, Write};

use anstyle::Style;
use calltape_format::{CallId, RecordingId};
use calltape_query::questions::fold::{Folded, FoldedRow, Sql};
use calltape_query::render::{self, CallText, Detail, Ending, Fitter};
use calltape_query::text::{self, cut_to, plural, printable};
use calltape_query::{Call, Crossing, Mark, Outcome, Reader, Weight, lock_waits_text};
use unicode_width::UnicodeWidthStr;

use super::next::is_for_assistant;
use super::output::{BOLD, DIM, EVENT, OWN, Output, PLAIN, RESULT, THROWN, WARNING, WRITE};

/// Deeper rows are indented no further, and have their level written out.
const MAX_INDENT: usize = 30;
/// Where the weights stand when the output is no terminal. A longer row pushes them along.
const PIPED_WIDTH: usize = 130;
/// Where there is a width, indentation leaves this much of it, and a row with less than that for its code has no weight.
const BESIDE_INDENT: usize = 72;
const LEAST_CODE_WIDTH: usize = 40;

/// What a row says, apart from where it stands in the tree.
pub struct RowText<'a> {
    id: String,
    /// Such as `:42 `, or empty.
    call_line: String,
    /// Its code is written once its room is known.
    call: Option<(&'a Call, &'a Reader)>,
    sql: Option<&'a Sql>,
    /// After the code, or in its place.
    remark: (Style, String),
    handed_off: Option<HandedOff>,
    weight: Option<Weight>,
}

struct HandedOff {
    /// With the name of its tape.
    recording: (Option<String>, RecordingId),
    /// For the first row of that recording under one parent.
    in_full: String,
    thread: String,
}

impl<'a> RowText<'a> {
    pub fn of_mark(mark: &Mark, reader: &Reader) -> Self {
        let style = match mark {
            Mark::Write { .. } => WRITE,
            Mark::Suspended(_) | Mark::Custom(_) | Mark::Queued(_) | Mark::Request { .. } => EVENT,
            Mark::Counted(_) => DIM,
            _ => WARNING,
        };
        Self::remark(style, render::mark(mark, reader.definitions(), Detail::Brief))
    }

    pub fn of_call(
        call: &'a Call,
        parent: Option<CallId>,
        crossing: Option<Crossing>,
        reader: &'a Reader,
    ) -> io::Result<Self> {
        let verb = if matches!(call.outcome(), Outcome::Returned(None)) { " returned" } else { "" };
        let exit_line = reader.exit_line(call)?.filter(|it| it.is_telling).map(|it| format!("{verb} at :{}", it.line));
        let handed_off = match describe(crossing, call, reader)? {
            Some(in_full) => {
                let thread = printable(&reader.thread_of(call)?.to_string()).into_owned();
                Some(HandedOff { recording: (reader.name.clone(), call.id.recording), in_full, thread })
            }
            None => None,
        };
        // A first row has no caller above it, and the sender of a request lies on another tape.
        let call_line = parent.map(|parent| line_mark(call, parent, reader)).transpose()?.unwrap_or_default();
        let (id, weight) = (reader.id(call.id), Some(reader.weight(call)?));
        Ok(RowText {
            id,
            call_line,
            call: Some((call, reader)),
            handed_off,
            weight,
            ..match lock_waits_text(&reader.lock_waits_of(call)?) {
                Some(waits) => Self::remark(WARNING, format!("{} ({waits})", exit_line.unwrap_or_default())),
                None => Self::remark(DIM, exit_line.unwrap_or_default()),
            }
        })
    }

    /// Shows the statement in place of the driver's method.
    pub fn with_sql(self, sql: Option<&'a Sql>) -> Self {
        RowText { sql, ..self }
    }

    /// Adds what a ranked tree has left out above and beside it.
    pub fn among(mut self, row: &FoldedRow) -> Self {
        self.call_line += if row.skips_callers { "⋯ " } else { "" };
        if row.more_like_it > 0 {
            self.remark.1 += &format!(" (+{} more)", text::count(row.more_like_it));
        }
        self
    }

    pub fn remark(style: Style, text: String) -> Self {
        let (id, call_line, call, sql, handed_off, weight) = Default::default();
        RowText { id, call_line, call, sql, remark: (style, text), handed_off, weight }
    }

    fn spans(self, room: Option<usize>, fitter: &mut Fitter) -> Vec<(Style, String)> {
        let Some((call, reader)) = self.call else {
            return vec![(self.remark.0, cut_to(&self.remark.1, room.unwrap_or(usize::MAX)).into_owned())];
        };
        let room = room.map(|room| room.saturating_sub(self.remark.1.width()));
        let mut text = match room {
            Some(room) => fitter.call(call, reader.definitions(), room),
            None => CallText::of(call, reader.definitions()),
        };
        if let Some(sql) = self.sql {
            (text.target, text.method, text.is_own) = (String::new(), "SQL ".to_owned(), false);
            // A count of rows is worth its room, but a result set's identity is not.
            if room.is_some()
                && matches!(call.outcome(), Outcome::Returned(Some(it)) if it.reference().is_some_and(|it| it.identity != 0))
            {
                text.outcome.clear();
            }
            text.arguments = sql.within(room.map(|room| room.saturating_sub(text.method.len() + text.outcome.width())));
        }
        let CallText { target, method, arguments, outcome, ending, is_own } =
            room.into_iter().fold(text, CallText::cut_to);
        let outcome_style = match ending {
            Ending::Returned => RESULT,
            Ending::Threw => THROWN,
            Ending::Unfinished => WARNING,
        };
        vec![
            (PLAIN, target),
            (if is_own { OWN } else { BOLD }, method),
            (PLAIN, arguments),
            (outcome_style, outcome),
            self.remark,
        ]
    }
}

/// The set-up that a call is not charged, if there is any.
pub fn set_up_of(weight: Weight) -> Option<String> {
    let time = (weight.set_up_ns > 0).then(|| format!(" in {}", text::duration(weight.set_up_ns)));
    (weight.set_up_calls > 0).then(|| plural(weight.set_up_calls, "call") + &time.unwrap_or_default())
}

/// The line that a call's parent was on, as it stands before the call.
pub fn line_mark(call: &Call, parent: CallId, reader: &Reader) -> io::Result<String> {
    Ok(reader.call_line(call, Some(parent))?.map(|line| format!(":{line} ")).unwrap_or_default())
}

/// How a call was handed off, if there is anything to say.
pub fn describe(crossing: Option<Crossing>, call: &Call, reader: &Reader) -> io::Result<Option<String>> {
    let Some(crossing) = crossing else { return Ok(None) };
    Ok(render::crossing(crossing, &*reader.thread_of(call)?, reader.definitions()))
}

/// Prints rows in the order of a walk.
#[derive(Default)]
pub struct RowPrinter {
    id_width: usize,
    calls_width: usize,
    /// Shares are of this many calls.
    total_calls: u64,
    /// They are set-up. Otherwise set-up has no share in them.
    is_set_up: bool,
    is_timed: bool,
    /// For each level above the row in hand, whether a later sibling needs the line to go on.
    open_branches: Vec<bool>,
    /// For the levels down to the row in hand: the recording of the last row there that was handed off.
    last_handed_off: Vec<(usize, (Option<String>, RecordingId))>,
    fitter: Fitter,
    /// Rows have no weights, which leaves more room for their code.
    is_weightless: bool,
}

impl RowPrinter {
    /// For a tree of this weight that begins with `top`, and may lead to any of the `readers`.
    pub fn new(top: &Call, weight: Weight, reader: &Reader, readers: &[Reader]) -> Self {
        let served = readers.iter().filter(|_| top.has_links());
        let served = served.filter_map(|it| Some(it.id(CallId { recording: it.last_served()?, number: top.calls })));
        let ids = served.chain([reader.id(reader.greatest_id(top))]);
        RowPrinter {
            id_width: ids.map(|id| id.chars().count()).max().unwrap_or(0),
            calls_width: text::count(weight.calls.max(weight.set_up_calls)).len(),
            total_calls: weight.calls,
            is_set_up: weight.is_set_up,
            is_timed: !reader.definitions().process.untimed,
            ..RowPrinter::default()
        }
    }

    /// For these rows alone.
    pub fn weightless(rows: &[FoldedRow], reader: &Reader) -> Self {
        let ids = rows
            .iter()
            .filter_map(|row| if let Folded::Call { id, .. } = row.content { Some(reader.id(id)) } else { None });
        RowPrinter {
            id_width: ids.map(|id| id.width()).max().unwrap_or(0),
            is_weightless: true,
            ..RowPrinter::default()
        }
    }

    pub fn print(&mut self, out: &mut Output, mut row: RowText<'_>, level: usize, is_last: bool) -> io::Result<()> {
        let most_indents =
            out.width.map_or(MAX_INDENT, |width| (width.saturating_sub(BESIDE_INDENT) / 3).clamp(2, MAX_INDENT));
        let (branches, crossing) = (self.branches(level, is_last, most_indents), row.handed_off.take());
        let lead = format!("{:<width$}  {branches}{}", row.id, row.call_line, width = self.id_width);
        let room = out.width.unwrap_or(PIPED_WIDTH).saturating_sub(lead.width());
        let crossing = self.crossing(crossing, level, out.width.map_or(usize::MAX, |_| room / 3));
        let room = room.saturating_sub(crossing.width());
        let weight = row.weight.filter(|_| !self.is_weightless).map(|weight| self.weight(weight));
        let weight =
            weight.filter(|it| out.width.is_none() || it.width() + LEAST_CODE_WIDTH <= room).unwrap_or_default();
        let room = room.saturating_sub(weight.width());
        let spans = row.spans(out.width.map(|_| room), &mut self.fitter);
        out.styled(DIM, lead)?;
        if !crossing.is_empty() {
            out.styled(EVENT, &crossing)?;
        }
        spans.iter().filter(|(_, text)| !text.is_empty()).try_for_each(|(style, text)| out.styled(*style, text))?;
        if !weight.is_empty() {
            let used = if is_for_assistant() { room } else { spans.iter().map(|(_, text)| text.width()).sum() };
            out.styled(DIM, format_args!("{:1$}{weight}", "", room.saturating_sub(used)))?;
        }
        writeln!(out)
    }

    fn crossing(&mut self, handed_off: Option<HandedOff>, level: usize, room: usize) -> String {
        self.last_handed_off.truncate(self.last_handed_off.partition_point(|(known, _)| *known <= level));
        let Some(HandedOff { recording, in_full, thread }) = handed_off else { return String::new() };
        let is_again = self.last_handed_off.pop_if(|(known, _)| *known == level).is_some_and(|it| it.1 == recording);
        self.last_handed_off.push((level, recording));
        if is_again || in_full.width() > room {
            format!("[on {}] ", cut_to(&thread, room.max(1)))
        } else {
            format!("[{in_full}] ")
        }
    }

    fn branches(&mut self, level: usize, is_last: bool, most: usize) -> String {
        let Some(above) = level.checked_sub(1) else { return String::new() };
        self.open_branches.resize(above.min(most), false);
        let lines: String = self.open_branches.iter().map(|&is_open| if is_open { "│  " } else { "   " }).collect();
        self.open_branches.push(!is_last);
        let number = if above >= most { format!("[{level}] ") } else { String::new() };
        format!("{lines}{}─ {number}", if is_last { '└' } else { '├' })
    }

    fn weight(&self, Weight { duration_ns, calls, is_set_up, is_late, .. }: Weight) -> String {
        let duration = render::call_duration(duration_ns, is_late);
        let duration = if self.is_timed { format!("  {duration:>6}") } else { String::new() };
        let share = match calls as f64 * 100.0 / self.total_calls as f64 {
            _ if is_set_up != self.is_set_up => String::new(),
            ..1.0 => "<1%".to_owned(),
            share => format!("{share:.0}%"),
        };
        let noun = if calls == 1 { "call " } else { "calls" };
        format!("{duration}  {:>1$} {noun} {share:>4}", text::count(calls), self.calls_width)
    }
}
