//! The values of locals that a tape lacks.

use calltape_format::definition::Lack;
use calltape_format::{CallId, StepKind};

use super::notes::notes;
use super::{Gap, Gaps, Kind};
use crate::Reader;
use crate::text::plural;

/// Each with how many there are, and the first call that has one.
#[derive(Default)]
pub(crate) struct MissingSteps {
    cut_loops: Option<(u64, CallId)>,
    losses: Option<(u64, CallId)>,
    calls_without_lines: Option<(u64, CallId)>,
}

impl MissingSteps {
    #[inline]
    pub fn see_step(&mut self, kind: StepKind, call: CallId) {
        match kind {
            StepKind::Cut => count(&mut self.cut_loops, call),
            StepKind::Lost => count(&mut self.losses, call),
            _ => {}
        }
    }

    pub fn see_call_without_lines(&mut self, call: CallId) {
        count(&mut self.calls_without_lines, call);
    }

    pub fn add_to(self, gaps: &mut Gaps, reader: &Reader) {
        let tallies = [
            (Kind::Loss, self.cut_loops, "loop", "cut short", "so the locals of later passes were not searched"),
            (Kind::Loss, self.losses, "place", "with lost steps", "may lack values of locals"),
            (Kind::Unwoven, self.calls_without_lines, "own call", "without lines", "had no locals to search"),
        ];
        for (kind, tally, noun, how, result) in tallies {
            if let Some((number, first)) = tally {
                let text = format!("{} {how}, first in {}, {result}", plural(number, noun), reader.id(first));
                gaps.insert(format!("steps {how}"), Gap { kind, text, name: None });
            }
        }
        gaps.state_first(reader, Kind::Loss, notes(reader, Lack::Steps));
    }
}

fn count(tally: &mut Option<(u64, CallId)>, call: CallId) {
    let (number, first) = tally.get_or_insert((0, call));
    (*number, *first) = (*number + 1, call.min(*first));
}
