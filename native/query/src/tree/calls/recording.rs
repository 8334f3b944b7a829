//! One call tree, as the stretches of it that a tape has.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use calltape_format::RecordingId;
use calltape_format::chunk::Run;

use crate::Thread;
use crate::tree::events::{Stretch, shown_calls};
use crate::tree::links::{Link, Links};

pub struct Recording {
    pub id: RecordingId,
    /// In order, and never empty.
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) wall_offset_ns: i64,
    /// Where it hangs in another recording, if it does.
    pub(crate) link: Option<Link>,
    /// The links that hang directly in it.
    pub(crate) slots: Range<u32>,
    pub(crate) has_gaps: bool,
    /// If it has gaps, for each stretch: the calls that were lost between the first one and it.
    missing_before: Vec<u64>,
    calls: u64,
    /// A stretch, and the thread that it begins on.
    pub(crate) known_thread: RefCell<Option<(usize, Rc<Thread>)>>,
}

impl Recording {
    pub(crate) fn new(
        id: RecordingId,
        stretches: Vec<Stretch>,
        wall_offset_ns: i64,
        link: Option<Link>,
        links: &Links,
    ) -> Self {
        let slots = links.under(id);
        let calls = stretches.iter().map(|it| shown_calls(&it.run)).fold(links.calls(&slots), u64::saturating_add);
        let (has_gaps, missing_before, known_thread) = Default::default();
        let mut recording =
            Recording { id, stretches, wall_offset_ns, link, slots, has_gaps, missing_before, calls, known_thread };
        recording.has_gaps = (0..recording.stretches.len()).any(|stretch| recording.has_gap_before(stretch));
        if recording.has_gaps {
            let mut present = recording.stretches[0].run.start.calls;
            for Stretch { run, .. } in &recording.stretches {
                recording.missing_before.push(run.start.calls - present);
                present += run.call_count();
            }
        }
        recording
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(self.stretches.as_slice()) + size_of_val(self.missing_before.as_slice())
    }

    /// The calls that were entered between two stretches, and are not on the tape.
    pub(crate) fn missing_calls(&self, first: usize, last: usize) -> u64 {
        if self.has_gaps { self.missing_before[last] - self.missing_before[first] } else { 0 }
    }

    /// Those on the tape, with those of the work that it handed off. Damage or trimming may have taken others.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    pub fn start_ns(&self) -> u64 {
        self.stretches[0].run.start_ns
    }

    /// A time of its events as nanoseconds since 1970.
    pub fn unix_ns(&self, time_ns: u64) -> i64 {
        self.wall_offset_ns.saturating_add_unsigned(time_ns)
    }

    /// It records work that was handed off. Its call 1 stands for the task, and is never shown.
    pub fn is_branch(&self) -> bool {
        self.stretches[0].run.branch_of.is_some()
    }

    /// The recording that its work began in.
    pub fn trunk(&self) -> RecordingId {
        self.last().trunk()
    }

    /// The depth of its outermost calls that are shown.
    pub(crate) fn top_depth(&self) -> u32 {
        1 + u32::from(self.is_branch())
    }

    pub(crate) fn last(&self) -> &Run {
        &self.stretches[self.stretches.len() - 1].run
    }

    /// Whether events are missing just before this stretch.
    pub(crate) fn has_gap_before(&self, stretch: usize) -> bool {
        let reached = stretch.checked_sub(1).map(|previous| self.stretches[previous].run.end).unwrap_or_default();
        self.stretches[stretch].run.start != reached
    }

    /// Whether they are missing by accident, so that the calls open before the gap need not be those after it.
    pub(crate) fn has_damage_before(&self, stretch: usize) -> bool {
        let is_cut = |before: &Run| before.precedes_cut && before.end.depth == self.stretches[stretch].run.start.depth;
        self.has_gap_before(stretch) && !stretch.checked_sub(1).is_some_and(|it| is_cut(&self.stretches[it].run))
    }
}
