//! The numbers that threads draw.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use calltape_format::RecordingId;

/// A ticket begins with its recorder's serial, after this many bits.
const TICKET_BITS: u32 = 44;

/// Apart from the fields that every event reads, since all threads write these.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Counters {
    next_ticket: AtomicU64,
    recordings: AtomicU64,
    trunks: AtomicU64,
}

impl Counters {
    pub(super) fn of_recorder(serial: u64) -> Self {
        Counters { next_ticket: AtomicU64::new(serial << TICKET_BITS | 1), ..Counters::default() }
    }

    /// Releases the recording's earlier events to a writer that sees a later [`Self::next_ticket`].
    pub fn draw_ticket(&self) -> u64 {
        self.next_ticket.fetch_add(1, AcqRel)
    }

    pub fn next_ticket(&self) -> u64 {
        self.next_ticket.load(Acquire)
    }

    pub fn draw_recording_id(&self) -> RecordingId {
        RecordingId(self.recordings.fetch_add(1, Relaxed) + 1)
    }

    pub fn last_recording_id(&self) -> RecordingId {
        RecordingId(self.recordings.load(Relaxed))
    }

    pub fn count_trunk(&self) {
        self.trunks.fetch_add(1, Relaxed);
    }

    pub fn trunks(&self) -> u64 {
        self.trunks.load(Relaxed)
    }
}
