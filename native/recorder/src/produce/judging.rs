//! Which trunks stay under `keep`.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::{RecordingId, Verdicts};
use parking_lot::Mutex;

use super::intake::Intake;

/// More than a service has open at once.
const REMEMBERED_SPARED: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct Judge {
    spared: Mutex<VecDeque<RecordingId>>,
    discarded: AtomicU64,
}

impl Judge {
    /// Draws the id of a new trunk, which stays until it is discarded.
    pub fn open_trunk(intake: &Intake) -> RecordingId {
        let counters = &intake.shared.counters;
        counters.count_trunk();
        if !intake.shared.settings.judges {
            return counters.draw_recording_id();
        }
        // Openings must reach the tape by rising id.
        intake.define_in_turn(|| {
            let trunk = counters.draw_recording_id();
            (trunk, Verdicts::opening(trunk).into())
        })
    }

    /// Saves a trunk and its branches from being discarded. Under [`crate::Settings::revives`] it may have been already.
    pub fn spare(&self, intake: &Intake, trunk: RecordingId) {
        let mut spared = self.spared.lock();
        if intake.shared.settings.judges && !spared.contains(&trunk) {
            spared.truncate(REMEMBERED_SPARED - 1);
            spared.push_front(trunk);
            intake.define(Verdicts::reviving(trunk));
        }
    }

    pub fn discard(&self, intake: &Intake, trunk: RecordingId) {
        // Held until the verdict is on its way, so that it cannot overtake a revival.
        let (spared, shared) = (self.spared.lock(), &intake.shared);
        if shared.settings.judges && !spared.contains(&trunk) && !shared.kept_trunks.lock().contains(&trunk.0) {
            self.discarded.fetch_add(1, Relaxed);
            intake.define(Verdicts::discarding(trunk));
        }
    }

    pub fn discarded(&self) -> u64 {
        self.discarded.load(Relaxed)
    }
}
