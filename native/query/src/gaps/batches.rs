//! The agent writes a batch of events in one go: the counts of calls, those of writes and throws, and then the late entries
//! of the calls that are still open. What a counted or late call did is in its own batch, and in no earlier one.

use calltape_format::chunk::Counted;
use calltape_format::{CallId, RecordingId};
use rustc_hash::FxHashMap;

use crate::tree::scan::Track;

/// Counted writes of one site, or throws.
pub(super) struct Deeds {
    pub of: Counted,
    pub id: u32,
    pub count: u64,
    pub place: CallId,
}

/// One that stands outside a question's scope.
#[derive(Default)]
pub(super) struct Batch {
    last_event: u64,
    /// Of its counted calls.
    pub methods: Vec<u32>,
    /// The scope may begin at one of those.
    pub has_counted_top: bool,
    /// Or at one of its late calls so far.
    pub has_late_top: bool,
    /// No call in scope is known yet to have had the chance to do these.
    pub unclaimed: Vec<Deeds>,
}

/// The latest of each recording.
#[derive(Default)]
pub(super) struct Batches(FxHashMap<RecordingId, Batch>);

impl Batches {
    /// For the event in hand, which has counts.
    pub fn of_counts(&mut self, track: &Track) -> &mut Batch {
        let batch = self.0.entry(track.recording).or_default();
        if batch.last_event + 1 != track.events() {
            *batch = Batch::default();
        }
        batch.last_event = track.events();
        batch
    }

    /// The same for a late entry. Nothing if no counts came just before it.
    pub fn of_late_entry(&mut self, track: &Track) -> Option<&mut Batch> {
        let batch = self.0.get_mut(&track.recording).filter(|batch| batch.last_event + 1 == track.events())?;
        batch.last_event = track.events();
        Some(batch)
    }

    #[inline]
    pub fn end(&mut self, track: &Track) {
        if !self.0.is_empty() {
            self.0.remove(&track.recording);
        }
    }
}
