//! Prints the rows of a tree: id, branch lines, the call as code, and its weight.

use std::io::{self, Write};

use anstyle::Style;
use calltape_format::{CallId, RecordingId};
use calltape_query::questions::fold::Sql;
use calltape_query::render::{self, CallText, Detail, Ending};
use calltape_query::text::{self, plural, printable};
use calltape_query::{Call, Crossing, Mark, Reader, Weight};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::output::{BOLD, DIM, EVENT, OWN, Output, PLAIN, RESULT, THROWN, WARNING, WRITE};

/// Deeper rows are indented no further, and have their level written out.
const MAX_INDENT: usize = 30;
/// Where the weights stand when the output is no terminal. A longer row pushes them along.
const PIPED_WIDTH: usize = 130;
/// On a terminal a row is cut to fit, but keeps this much after its indentation.
const LEAST_CODE_WIDTH: usize = 50;

/// What a row says, apart from where it stands in the tree.
pub struct RowText {
    id: String,
    /// Such as `:42 `, or empty.
    call_line: String,
    spans: Vec<(Style, String)>,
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

impl RowText {
    pub fn of_mark(mark: &Mark, reader: &Reader) -> Self {
        let style = match mark {
            Mark::Write { .. } => WRITE,
            Mark::Suspended(_) | Mark::Custom(_) | Mark::Request { .. } => EVENT,
            Mark::Counted(_) => DIM,
            _ => WARNING,
        };
        Self::remark(style, render::mark(mark, reader.definitions(), Detail::Brief))
    }

    pub fn of_call(
        call: &Call,
        parent: Option<CallId>,
        crossing: Option<Crossing>,
        reader: &Reader,
    ) -> io::Result<Self> {
        let CallText { target, method, arguments, outcome, ending, is_own } = CallText::of(call, reader.definitions());
        let outcome_style = match ending {
            Ending::Returned => RESULT,
            Ending::Threw => THROWN,
            Ending::Unfinished => WARNING,
        };
        let verb = if outcome.is_empty() { " returned" } else { "" };
        let exit_line = reader.exit_line(call)?.filter(|it| it.is_telling).map(|it| format!("{verb} at :{}", it.line));
        let spans = vec![
            (PLAIN, target),
            (if is_own { OWN } else { BOLD }, method),
            (PLAIN, arguments),
            (outcome_style, outcome),
            (DIM, exit_line.unwrap_or_default()),
        ];
        let handed_off = match describe(crossing, call, reader)? {
            Some(in_full) => {
                let thread = printable(&reader.thread_of(call)?.to_string()).into_owned();
                Some(HandedOff { recording: (reader.name.clone(), call.id.recording), in_full, thread })
            }
            None => None,
        };
        // A first row has no caller above it, and the sender of a request lies on another tape.
        let call_line = parent.map(|parent| line_mark(call, parent, reader)).transpose()?.unwrap_or_default();
        Ok(RowText { id: reader.id(call.id), call_line, spans, handed_off, weight: Some(reader.weight(call)?) })
    }

    /// Shows the statement in place of the driver's method.
    pub fn with_sql(mut self, sql: &Sql) -> Self {
        self.spans.splice(..3, [(PLAIN, String::new()), (BOLD, "SQL ".to_owned()), (PLAIN, sql.to_string())]);
        self
    }

    pub fn remark(style: Style, text: String) -> Self {
        RowText {
            id: String::new(),
            call_line: String::new(),
            spans: vec![(style, text)],
            handed_off: None,
            weight: None,
        }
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

    pub fn print(&mut self, out: &mut Output, mut row: RowText, level: usize, is_last: bool) -> io::Result<()> {
        let (branches, crossing) = (self.branches(level, is_last), self.crossing(row.handed_off.take(), level));
        let lead = format!("{:<width$}  {branches}{}", row.id, row.call_line, width = self.id_width);
        let weight = row.weight.map(|weight| self.weight(weight)).unwrap_or_default();
        let room = out.width.unwrap_or(PIPED_WIDTH).saturating_sub(lead.width() + crossing.width() + weight.width());
        if out.width.is_some() {
            row.cut_to(room.max(LEAST_CODE_WIDTH));
        }
        out.styled(DIM, lead)?;
        if !crossing.is_empty() {
            out.styled(EVENT, &crossing)?;
        }
        row.spans.iter().filter(|(_, text)| !text.is_empty()).try_for_each(|(style, text)| out.styled(*style, text))?;
        if !weight.is_empty() {
            out.styled(DIM, format_args!("{:1$}{weight}", "", room.saturating_sub(row.width())))?;
        }
        writeln!(out)
    }

    fn crossing(&mut self, handed_off: Option<HandedOff>, level: usize) -> String {
        self.last_handed_off.truncate(self.last_handed_off.partition_point(|(known, _)| *known <= level));
        let Some(HandedOff { recording, in_full, thread }) = handed_off else { return String::new() };
        let is_again = self.last_handed_off.pop_if(|(known, _)| *known == level).is_some_and(|it| it.1 == recording);
        self.last_handed_off.push((level, recording));
        if is_again { format!("[on {thread}] ") } else { format!("[{in_full}] ") }
    }

    fn branches(&mut self, level: usize, is_last: bool) -> String {
        let Some(above) = level.checked_sub(1) else { return String::new() };
        self.open_branches.resize(above.min(MAX_INDENT), false);
        let lines: String = self.open_branches.iter().map(|&is_open| if is_open { "│  " } else { "   " }).collect();
        self.open_branches.push(!is_last);
        let number = if above >= MAX_INDENT { format!("[{level}] ") } else { String::new() };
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
