//! When recordings lack calls. Any of those may have steered a transaction.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use calltape_format::RecordingId;

const REMEMBERED: usize = 1 << 16;

/// A recording that is no branch, and a time.
type Moment = (RecordingId, u64);

#[derive(Default)]
pub(super) struct Holes {
    moments: BTreeSet<Moment>,
    /// Any moment up to this one is taken for a hole.
    forgotten: Option<Moment>,
}

impl Holes {
    pub fn add(&mut self, root: RecordingId, time_ns: u64) {
        self.moments.insert((root, time_ns));
        if self.moments.len() > REMEMBERED {
            self.forgotten = self.forgotten.max(self.moments.pop_first());
        }
    }

    pub fn has_any(&self, root: RecordingId, times_ns: RangeInclusive<u64>) -> bool {
        let first = (root, *times_ns.start());
        Some(first) <= self.forgotten
            || self.moments.range(first..).next().is_some_and(|&next| next <= (root, *times_ns.end()))
    }
}
