//! Writes out held calls for threads that are stuck in them.

use std::sync::{Arc, Weak};

use calltape_format::ring::RunStamp;
use parking_lot::Mutex;

use super::held::HeldEvents;
use super::intake::Intake;
use super::thread_ring::ThreadRing;

/// The recordings that may hold events back.
#[derive(Default)]
pub(crate) struct Holders {
    recordings: Mutex<Vec<Weak<Mutex<HeldEvents>>>>,
    thread_ring: Mutex<ThreadRing>,
}

impl Holders {
    /// For a recording whose events so far are written.
    pub fn add(&self, run: RunStamp) -> Arc<Mutex<HeldEvents>> {
        let held = Arc::new(Mutex::new(HeldEvents::after(run)));
        let mut recordings = self.recordings.lock();
        // Without `threshold` there is no sweeper to do this.
        if recordings.len() == recordings.capacity() {
            recordings.retain(|held| held.strong_count() > 0);
            let live = recordings.len();
            recordings.reserve(live);
        }
        recordings.push(Arc::downgrade(&held));
        held
    }

    /// Writes the calls that have lasted long enough.
    pub fn sweep(&self, intake: &'static Intake) {
        self.write_slow_calls(intake, false);
    }

    /// Also writes the counts of quick calls, which might yet have grown.
    pub fn sweep_thoroughly(&self, intake: &'static Intake) {
        self.write_slow_calls(intake, true);
    }

    fn write_slow_calls(&self, intake: &'static Intake, is_thorough: bool) {
        let mut live = Vec::new();
        self.recordings.lock().retain(|held| held.upgrade().map(|held| live.push(held)).is_some());
        let thread_ring = &mut self.thread_ring.lock();
        live.into_iter().for_each(|held| held.lock().write_slow_calls(intake, thread_ring, is_thorough));
    }
}
