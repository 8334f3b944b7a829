//! Waiting for the writer, and what happens when it does not answer.
//!
//! A thread that has waited in vain declares a **stall**. Until the writer finishes a pass, nobody waits: recordings
//! [hold](crate::threshold) their open calls and drop those that end. What must still be written to keep a tree right
//! goes to two **spills**, rings that are kept for this. All waits are native, so they leave a Java thread's interrupt flag alone.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use calltape_format::definition::{Lack, Note};

use crate::Recorder;
use crate::recorder::Signals;
use crate::ring_ends::Feed;

/// Waits are counted in steps, so that a time in which the whole process was frozen counts as one.
const STEP: Duration = Duration::from_millis(100);
const LEAST_STEPS: u32 = 5;
/// A writer that does get on, such as with a large trim, is waited for this many times the patience.
const PATIENCES_FOR_BUSY_WRITER: u32 = 6;

#[derive(Default)]
pub(crate) struct Stall {
    is_on: AtomicBool,
    has_happened: AtomicBool,
    dropped_calls: AtomicU64,
}

impl Recorder {
    #[inline(always)]
    pub(crate) fn is_stalled(&self) -> bool {
        self.stall.is_on.load(Relaxed)
    }

    /// Whether calls are being dropped, or will be as soon as a ring is full.
    pub fn waits_for_disk(&self) -> bool {
        self.is_running() && (self.is_stalled() || self.pulse.is_silent_for(self.settings.patience))
    }

    pub(crate) fn has_ever_stalled(&self) -> bool {
        self.stall.has_happened.load(Relaxed)
    }

    pub(crate) fn count_dropped_call(&self) {
        self.stall.dropped_calls.fetch_add(1, Relaxed);
    }

    /// Returns false if recording has stopped or stalled, or the ring is of no more use.
    pub(crate) fn wait_for_room(&self, feed: &mut Feed, words: usize) -> bool {
        let mut has_room = feed.producer.has_room(words);
        if !has_room {
            self.await_writer(|_| {
                has_room = feed.producer.has_room(words);
                has_room || !self.is_running() || !feed.is_current()
            });
        }
        has_room && self.is_running()
    }

    /// Waits for a pass that begins after this moment, or for the writer's end.
    pub(crate) fn await_pass(&self) -> bool {
        let pass = self.signals.lock().passes_begun + 1;
        self.await_writer(|signals| signals.passes_done >= pass || signals.writer_done)
    }

    /// Returns whether it was served.
    pub(crate) fn await_writer(&self, is_served: impl FnMut(&Signals) -> bool) -> bool {
        !self.is_stalled() && self.wait_patiently(is_served).inspect_err(|()| self.declare_stall()).unwrap_or(false)
    }

    /// Gives false if the writer has ended, and fails if it is stuck.
    pub(crate) fn wait_patiently(&self, mut is_served: impl FnMut(&Signals) -> bool) -> Result<bool, ()> {
        let (mut signals, mut steps, patience) = (self.signals.lock(), 0, self.settings.patience);
        while !is_served(&signals) {
            if signals.writer_done {
                return Ok(false);
            }
            let is_stuck = steps >= LEAST_STEPS && self.pulse.is_silent_for(patience);
            if is_stuck || STEP * steps > patience * PATIENCES_FOR_BUSY_WRITER {
                return Err(());
            }
            self.wake_writer(&mut signals);
            steps += u32::from(self.pass_done.wait_for(&mut signals, STEP).timed_out());
        }
        Ok(true)
    }

    pub(crate) fn wake_writer(&self, signals: &mut Signals) {
        signals.work_wanted = true;
        self.writer_wanted.notify_one();
    }

    /// Wakes the writer each time a quarter of the ring has been written.
    pub(crate) fn publish(&self, feed: &mut Feed) {
        feed.producer.publish();
        if feed.producer.written() >= feed.wake_at {
            feed.wake_at = feed.producer.written() + feed.producer.capacity() as u64 / 4;
            self.wake_writer(&mut self.signals.lock());
        }
    }

    fn declare_stall(&self) {
        if !self.stall.is_on.swap(true, Relaxed) {
            self.stall.has_happened.store(true, Relaxed);
            let tape = self.path();
            self.announce(format!(
                "the disk does not answer, so calls are dropped until {} can be written",
                tape.display()
            ));
        }
    }

    /// For a JVM that ends before the disk has answered.
    pub(crate) fn tell_of_unwritten_calls(&self) {
        let calls = self.stall.dropped_calls.load(Relaxed);
        if self.is_stalled() && !self.has_failed() {
            let line = format!("the disk did not answer until the end; at least {calls} calls were dropped");
            self.rings_header.lock().clone().iter().for_each(|header| header.store_fault(&line));
        }
    }

    /// For the writer, after a pass.
    pub(crate) fn end_stall(&'static self) {
        if self.stall.is_on.swap(false, Relaxed) {
            let calls = self.stall.dropped_calls.swap(0, Relaxed);
            let line = format!("the disk did not answer for a time; at least {calls} calls were dropped meanwhile");
            self.definitions.add_note(Note::of_loss(Lack::Recordings, &line).up_to(self.last_recording_id()));
            self.wake_writer(&mut self.signals.lock());
            (self.settings.report)(&line);
            // For the calls that threads are stuck in. It may have to wait for the writer.
            let sweeper = std::thread::Builder::new().name("calltape-sweeper".to_owned());
            let _ = sweeper.spawn(move || self.undecided.sweep(self, true));
        } else if self.has_ever_stalled() && !self.has_failed() {
            // The note is on the tape by now.
            let header = self.rings_header.lock().clone();
            header.iter().filter(|_| !self.is_stalled()).for_each(|header| header.store_fault(""));
        }
    }
}
