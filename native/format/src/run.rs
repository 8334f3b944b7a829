//! A stretch of one recording's events, described without them.

use crate::RecordingId;
use crate::event::Progress;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub recording: RecordingId,
    pub start: Progress,
    pub end: Progress,
    /// The fewest calls that were open at any point. Calls open at the start and deeper than this end here.
    pub least_depth: u32,
    /// The times of its first and last events.
    pub start_ns: u64,
    pub end_ns: u64,
    /// For a branch, which is work that was handed off: the recording that it all began in. A branch's first call is
    /// no method's. It spans the task, and holds the calls that this made.
    pub branch_of: Option<RecordingId>,
    /// The recording's events up to its next run were dropped on purpose, and the calls open here are open there.
    pub precedes_cut: bool,
}

impl Run {
    /// The recording that is no branch: this one, or the one that it belongs to.
    pub fn trunk(&self) -> RecordingId {
        self.branch_of.unwrap_or(self.recording)
    }

    /// Whether the root ends in it.
    pub fn ends_recording(&self) -> bool {
        self.end.depth == 0 && self.end.calls > 0
    }

    pub fn event_count(&self) -> usize {
        self.end.events.wrapping_sub(self.start.events) as usize
    }

    pub fn call_count(&self) -> u64 {
        self.end.calls.wrapping_sub(self.start.calls)
    }
}
