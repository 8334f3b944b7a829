//! Holds a recording's events back until it is known whether their calls last as long as `threshold`.
//!
//! A call that returns sooner is taken back with all under it, and counted. A thread that is stuck in a call would hide
//! it for ever, so a sweeper writes out the calls that have lasted long enough. During a [stall](crate::waiting) every
//! call that ends is taken back, so those that are open when it is over still have their place.

use std::sync::{Arc, Weak};

use calltape_format::event::{Code, Kind, LossReason, Progress};
use calltape_format::ring::{Draft, RunStamp, first_event, push_event};
use calltape_format::value::Scalar;
use parking_lot::Mutex;

use crate::lane::Heading;
use crate::{Lane, Recorder};

/// Past this, the open calls are written however short they turn out.
const MAX_HELD_WORDS: usize = 1 << 14;

/// The recordings that may hold events back.
#[derive(Default)]
pub(crate) struct Undecided {
    recordings: Mutex<Vec<Weak<Mutex<Held>>>>,
    lane: Mutex<Lane>,
}

pub(crate) struct Held {
    /// Up to the first word held.
    written: RunStamp,
    /// Up to the last word held.
    pub progress: Progress,
    /// Ring records.
    words: Vec<u64>,
    /// The calls whose entries are held, outermost first.
    open: Vec<Open>,
    /// Quick calls since the last event.
    quick: Quick,
    /// All calls so far, also those that were taken back or left out.
    pub calls_seen: u64,
}

#[derive(Clone, Copy, Default)]
struct Quick {
    calls: u64,
    /// When the last one ended.
    ticks: u64,
    /// A stall has taken some of them, or other events.
    has_stall: bool,
}

/// How things stood before a call's entry.
struct Open {
    ticks: u64,
    words: usize,
    progress: Progress,
    quick: Quick,
    calls_seen: u64,
}

impl Recorder {
    pub(crate) fn holds_calls(&self) -> bool {
        self.settings.threshold.is_some() || self.is_stalled()
    }
}

impl Undecided {
    /// For a recording whose events so far are written.
    pub fn enrol(&self, run: RunStamp) -> Arc<Mutex<Held>> {
        let (words, open, quick) = Default::default();
        let held =
            Arc::new(Mutex::new(Held { written: run, progress: run.progress, words, open, quick, calls_seen: 0 }));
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

    /// Writes the calls that have lasted long enough. With `is_thorough` it also writes counts that might yet grow.
    pub fn sweep(&self, recorder: &'static Recorder, is_thorough: bool) {
        let mut live = Vec::new();
        self.recordings.lock().retain(|held| held.upgrade().map(|held| live.push(held)).is_some());
        let lane = &mut self.lane.lock();
        for held in live {
            let (mut held, now) = (held.lock(), recorder.clock.ticks());
            let slow = held.open.partition_point(|call| !recorder.is_quick(call.ticks, now));
            if is_thorough && slow == held.open.len() {
                held.pin(recorder, lane);
            } else {
                held.write_calls(slow, recorder, lane);
            }
        }
    }
}

impl Held {
    /// Takes the event that the lane has drafted.
    pub fn add(&mut self, recorder: &'static Recorder, lane: &mut Lane, heading: Heading) {
        if self.try_add(recorder, &lane.draft, heading).is_none() {
            self.hold(&lane.draft, heading);
            self.pin(recorder, lane);
        }
    }

    /// Does nothing if the event would have to be written now.
    pub fn try_add(&mut self, recorder: &Recorder, draft: &Draft, heading: Heading) -> Option<()> {
        let has_room = self.words.len() + draft.words() <= MAX_HELD_WORDS;
        let (kind, is_stalled) = (heading.code.kind(), recorder.is_stalled());
        match kind {
            Kind::Begin if is_stalled => self.hold(draft, heading),
            Kind::Enter if has_room && (is_stalled || self.progress.depth > 0 && recorder.holds_calls()) => {
                let Held { progress, quick, calls_seen, .. } = *self;
                self.open.push(Open { ticks: heading.ticks, words: self.words.len(), progress, quick, calls_seen });
                self.hold(draft, heading);
            }
            Kind::Return | Kind::Throw if self.progress.depth == 1 => {
                // All of the recording lay within the stall.
                (is_stalled && self.written.progress.events == 0).then(|| recorder.count_dropped_call())?;
                (self.words, self.open, self.quick, self.progress) = Default::default();
            }
            Kind::Return | Kind::Throw => {
                let is_quick = kind == Kind::Return && recorder.is_quick(self.open.last()?.ticks, heading.ticks);
                let call = self.open.pop_if(|_| is_quick || is_stalled)?;
                if !is_quick {
                    recorder.count_dropped_call();
                }
                self.words.truncate(call.words);
                self.progress = call.progress;
                let calls = call.quick.calls + self.calls_seen - call.calls_seen;
                self.quick = Quick { calls, ticks: heading.ticks, has_stall: call.quick.has_stall || !is_quick };
            }
            Kind::Catch | Kind::Write | Kind::Loss if has_room && !self.open.is_empty() => self.hold(draft, heading),
            Kind::Catch | Kind::Write | Kind::Loss | Kind::Custom if is_stalled => {
                (self.quick.ticks, self.quick.has_stall) = (heading.ticks, true);
            }
            _ => return None,
        }
        Some(())
    }

    /// Writes all that is held, so that the open calls stay and the numbers so far are final.
    pub fn pin(&mut self, recorder: &'static Recorder, lane: &mut Lane) {
        self.hold_count();
        self.write_calls(self.open.len(), recorder, lane);
    }

    /// The same, for a recording that goes on without holding. It returns where that is.
    pub fn finish(&mut self, recorder: &'static Recorder, lane: &mut Lane) -> RunStamp {
        self.pin(recorder, lane);
        self.written
    }

    fn hold(&mut self, draft: &Draft, heading: Heading) {
        self.hold_count();
        self.words.extend(draft.event(heading.code, heading.subject, heading.ticks));
        self.progress.advance(heading.code);
        self.calls_seen += u64::from(heading.code.kind() == Kind::Enter);
    }

    fn hold_count(&mut self) {
        let Quick { calls, ticks, has_stall } = std::mem::take(&mut self.quick);
        if calls > 0 || has_stall {
            let reason = if has_stall { LossReason::Stall } else { LossReason::Threshold };
            push_event(&mut self.words, Code::LOSS, reason as u32, ticks, Scalar::Long(calls as i64));
            self.progress.advance(Code::LOSS);
        }
    }

    /// Writes up to the entry of the call after the outermost `count`.
    fn write_calls(&mut self, count: usize, recorder: &'static Recorder, lane: &mut Lane) {
        self.open.drain(..count);
        let length = self.open.first().map_or(self.words.len(), |call| call.words);
        let mut rest = &self.words[..length];
        while let Some((code, record)) = first_event(&mut rest) {
            lane.push_record(recorder, &mut self.written, record.len(), record.iter().copied());
            self.written.progress.advance(code);
        }
        self.words.drain(..length);
        self.open.iter_mut().for_each(|call| call.words -= length);
    }
}
