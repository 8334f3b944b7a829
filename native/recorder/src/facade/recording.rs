//! One call tree in the making, and the work that it hands off.

use std::sync::Arc;

use calltape_format::RecordingId;
use calltape_format::ring::RunStamp;
use parking_lot::Mutex;

use super::recorder::Recorder;
use crate::produce::{HeldEvents, NO_TICKET};

/// All that a Java thread keeps while it records.
pub struct Recording {
    pub(super) run: RunStamp,
    /// Calls that a limit has left out since the last loss event.
    pub(super) left_out: u64,
    /// Of its recorder.
    pub(super) serial: u64,
    pub(super) begun_ticks: u64,
    /// With `threshold`, and during a stall. Events then go through this, and `run` has no ticket.
    pub(super) held: Option<Arc<Mutex<HeldEvents>>>,
}

impl Default for Recording {
    fn default() -> Self {
        let run = RunStamp { ticket: NO_TICKET, ..RunStamp::default() };
        Recording { run, left_out: 0, serial: 0, begun_ticks: 0, held: None }
    }
}

/// Work that a recording has handed off, until its branch begins.
#[derive(Clone, Copy)]
pub struct HandOff {
    pub(super) branch: RecordingId,
    pub(super) trunk: RecordingId,
    pub(super) from: RecordingId,
    pub(super) events_before: u64,
    pub(super) serial: u64,
}

impl HandOff {
    pub fn trunk(&self) -> RecordingId {
        self.trunk
    }

    /// The recording that it was made in, and how many events that had with it.
    pub fn place(&self) -> (RecordingId, u64) {
        (self.from, self.events_before + 1)
    }

    /// False once the agent has been detached and attached again.
    pub fn belongs_to(&self, recorder: &Recorder) -> bool {
        self.serial == recorder.shared().serial
    }
}

impl Recording {
    pub fn id(&self) -> RecordingId {
        self.run.recording
    }

    /// Itself, unless it is a branch.
    pub fn trunk(&self) -> RecordingId {
        self.run.branch_of.unwrap_or(self.id())
    }

    /// False before it has begun, and once the agent has been detached and attached again.
    pub fn belongs_to(&self, recorder: &Recorder) -> bool {
        self.serial == recorder.shared().serial
    }

    /// This and [`Self::calls`] can go back unless [`crate::Emitter::pin`] came first.
    pub fn events(&self) -> u64 {
        self.run.progress.events
    }

    /// How many have been entered, which is the number of the latest.
    pub fn calls(&self) -> u64 {
        self.run.progress.calls
    }

    /// How many recorded calls are open. Zero before the root is entered and after it is left.
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.run.progress.depth
    }
}
