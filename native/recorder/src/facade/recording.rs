//! One call tree in the making, and the work that it hands off.

use std::num::NonZeroU32;
use std::sync::Arc;

use calltape_format::ring::RunStamp;
use calltape_format::{RecordingId, Step, StepKind};
use parking_lot::Mutex;

use super::recorder::Recorder;
use crate::produce::{HeldEvents, NO_TICKET};

/// All that a Java thread keeps while it records.
pub struct Recording {
    pub(super) run: RunStamp,
    /// Calls that a limit has left out since the last loss event.
    pub(super) left_out: u64,
    /// Where a call has come to, until the next event.
    pub place: Option<Place>,
    /// Of its recorder.
    pub(super) serial: u64,
    pub(super) begun_ticks: u64,
    /// With `threshold`, and during a stall. Events then go through this, and `run` has no ticket.
    pub(super) held: Option<Arc<Mutex<HeldEvents>>>,
}

impl Default for Recording {
    fn default() -> Self {
        let run = RunStamp { ticket: NO_TICKET, ..RunStamp::default() };
        Recording { run, left_out: 0, place: None, serial: 0, begun_ticks: 0, held: None }
    }
}

/// An instruction of the call at a depth.
#[derive(Clone, Copy)]
pub struct Place {
    pub depth: NonZeroU32,
    pub instruction: u16,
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
    pub fn branch(&self) -> RecordingId {
        self.branch
    }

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

    /// It forgets the place of any other call than the innermost.
    #[inline(always)]
    pub(super) fn place_as_step(&mut self) -> Option<Step> {
        let Place { depth, instruction } = self.place?;
        if depth.get() != self.depth() {
            self.place = None;
        }
        self.place.map(|_| Step { kind: StepKind::At, instruction })
    }

    /// How many recorded calls are open. Zero before the root is entered and after it is left.
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.run.progress.depth
    }
}
