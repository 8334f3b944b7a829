//! Which trunks stay: under `keep`, and within `max-size` and `max-age`.

use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::{RecordingId, Verdicts};
use parking_lot::Mutex;

use crate::Recorder;

/// Far more than are open at once, since triggers rest between two firings.
const REMEMBERED_SPARED: usize = 1024;

#[derive(Default)]
pub(crate) struct Judging {
    pub kept: Mutex<BTreeSet<u64>>,
    spared: Mutex<VecDeque<RecordingId>>,
    discarded: AtomicU64,
}

impl Recorder {
    /// Saves a failed test's trunk and branches from all bounds. Call it before the trunk's last event.
    pub fn keep(&self, trunk: RecordingId) {
        self.note_failure();
        self.judging.kept.lock().insert(trunk.0);
    }

    /// Saves a trunk and its branches from being discarded. Under [`crate::Settings::revives`] it may have been already.
    pub(crate) fn spare(&self, trunk: RecordingId) {
        let mut spared = self.judging.spared.lock();
        if self.settings.judges && !spared.contains(&trunk) {
            spared.truncate(REMEMBERED_SPARED - 1);
            spared.push_front(trunk);
            self.define(Verdicts::reviving(trunk));
        }
    }

    /// How many recordings have been discarded.
    pub fn discarded(&self) -> u64 {
        self.judging.discarded.load(Relaxed)
    }

    pub(crate) fn discard(&self, trunk: RecordingId) {
        // Held until the verdict is on its way, so that it cannot overtake a revival.
        let spared = self.judging.spared.lock();
        if self.settings.judges && !spared.contains(&trunk) && !self.judging.kept.lock().contains(&trunk.0) {
            self.judging.discarded.fetch_add(1, Relaxed);
            self.define(Verdicts::discarding(trunk));
        }
    }

    pub(crate) fn draw_trunk(&self) -> RecordingId {
        if !self.settings.judges {
            return self.draw_recording_id();
        }
        // Drawn under the lock, since openings must reach the tape by rising id.
        let mut feed = self.definitions.feed.lock();
        let trunk = self.draw_recording_id();
        self.push_definitions(&mut feed, &Verdicts::opening(trunk).into());
        trunk
    }
}
