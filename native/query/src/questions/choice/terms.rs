//! What the library asks, and the tally that it gets.

use calltape_format::definition::SpanKind;
use calltape_format::event::Kind;
use calltape_format::{CallId, RecordingId};
use calltape_options::Matcher;
use serde::Serialize;

use crate::{Call, Gaps, Reader};

/// All that is set has to hold.
#[derive(Default)]
pub struct Choice {
    /// The call that they lie under, which is not chosen itself.
    pub top: Option<CallId>,
    /// How many levels under the top or the roots they may lie.
    pub depth: Option<usize>,
    pub to: Vec<Matcher>,
    pub under: Vec<Matcher>,
    pub threw: bool,
    pub own: bool,
    pub tests: bool,
    /// Where work was handed off that has not ended: after so many events of a recording.
    pub open_hand_offs: Vec<(RecordingId, u64)>,
}

impl Choice {
    pub(super) fn admits(&self, reader: &Reader, call: &Call) -> bool {
        let definitions = reader.definitions();
        Some(call.id) != self.top
            && (!self.threw || call.exit_kind() == Some(Kind::Throw))
            && (!self.own || call.method(definitions).own)
            && (!self.tests || call.span(definitions).is_some_and(|span| span.kind() == SpanKind::Test))
    }
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub count: u64,
    /// The chosen calls that the budget only counted. They are not among `count`, and have no rows.
    pub counted_calls: u64,
    /// A sentence about those.
    pub only_counted: Option<String>,
    /// The same about the chosen calls that lack their inputs and start.
    pub recorded_late: Option<String>,
    /// The first of the gaps by which the budget keeps even the sum of both counts from being known.
    pub past_budget: Option<String>,
    /// Work that was handed off under the top, and may yet add calls.
    pub open_work: Option<String>,
    /// Why such work would not be seen.
    pub unfollowed_work: Option<&'static str>,
    pub is_timed: bool,
    pub is_top_ended: bool,
    pub gaps: Gaps,
}

impl Tally {
    /// For what the chosen calls did, in place of themselves.
    pub(super) fn of_deeds(self, count: u64, gaps: Gaps) -> Self {
        let past_budget = gaps.past_budget();
        Tally { count, counted_calls: 0, only_counted: None, recorded_late: None, past_budget, gaps, ..self }
    }
}
