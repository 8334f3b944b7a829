//! Holds a recording's events back until it is known whether their calls last as long as `threshold`.
//!
//! A call that returns sooner is taken back with all under it, and counted. A thread that is stuck in a call would hide
//! it for ever, so a [sweep](super::sweeping) writes out the calls that have lasted long enough. During a stall every
//! call that ends is taken back, so those that are open when it is over still have their place.

use std::time::Duration;

use calltape_format::event::{Code, Kind, LossReason, Progress};
use calltape_format::ring::{Draft, RunStamp, first_event, push_event};
use calltape_format::value::Scalar;

use super::intake::Intake;
use super::thread_ring::{EventHeader, ThreadRing};
use crate::shared::Shared;

/// Past this, the open calls are written however short they turn out.
const MAX_HELD_WORDS: usize = 1 << 14;

pub(crate) struct HeldEvents {
    /// Up to the first word held.
    written: RunStamp,
    /// Up to the last word held.
    pub progress: Progress,
    /// Ring records.
    words: Vec<u64>,
    /// The calls whose entries are held, outermost first.
    open: Vec<OpenCall>,
    /// Quick calls since the last event.
    quick: QuickCalls,
    /// All calls so far, also those that were taken back or left out.
    pub calls_seen: u64,
}

#[derive(Clone, Copy, Default)]
struct QuickCalls {
    calls: u64,
    /// When the last one ended.
    ticks: u64,
    /// A stall has taken some of them, or other events.
    has_stall: bool,
}

/// How things stood before a call's entry.
struct OpenCall {
    ticks: u64,
    words: usize,
    progress: Progress,
    quick: QuickCalls,
    calls_seen: u64,
}

/// Whether a recording's events are to be held back now.
pub(crate) fn holds_calls(shared: &Shared) -> bool {
    shared.settings.threshold.is_some() || shared.stall.is_on()
}

/// Whether `threshold` drops a call with these times.
fn is_quick(shared: &Shared, from_ticks: u64, to_ticks: u64) -> bool {
    let lasted = Duration::from_nanos(shared.clock.rate.to_ns(to_ticks.saturating_sub(from_ticks)));
    shared.settings.threshold.is_some_and(|threshold| lasted < threshold)
}

impl HeldEvents {
    /// For a recording whose events so far are written.
    pub(super) fn after(run: RunStamp) -> Self {
        let (words, open, quick) = Default::default();
        HeldEvents { written: run, progress: run.progress, words, open, quick, calls_seen: 0 }
    }

    /// Takes the event that the thread has drafted.
    pub fn add(&mut self, intake: &'static Intake, thread_ring: &mut ThreadRing, header: EventHeader) {
        if self.try_add(&intake.shared, &thread_ring.draft, header).is_none() {
            self.hold(&thread_ring.draft, header);
            self.pin(intake, thread_ring);
        }
    }

    /// Does nothing if the event would have to be written now.
    pub fn try_add(&mut self, shared: &Shared, draft: &Draft, header: EventHeader) -> Option<()> {
        let has_room = self.words.len() + draft.words() <= MAX_HELD_WORDS;
        let (kind, is_stalled) = (header.code.kind(), shared.stall.is_on());
        match kind {
            Kind::Begin if is_stalled => self.hold(draft, header),
            Kind::Enter if has_room && (is_stalled || self.progress.depth > 0 && holds_calls(shared)) => {
                let HeldEvents { progress, quick, calls_seen, .. } = *self;
                self.open.push(OpenCall { ticks: header.ticks, words: self.words.len(), progress, quick, calls_seen });
                self.hold(draft, header);
            }
            Kind::Return | Kind::Throw if self.progress.depth == 1 => {
                // All of the recording lay within the stall.
                (is_stalled && self.written.progress.events == 0).then(|| shared.stall.count_dropped_call())?;
                (self.words, self.open, self.quick, self.progress) = Default::default();
            }
            Kind::Return | Kind::Throw => {
                let is_quick = kind == Kind::Return && is_quick(shared, self.open.last()?.ticks, header.ticks);
                let call = self.open.pop_if(|_| is_quick || is_stalled)?;
                if !is_quick {
                    shared.stall.count_dropped_call();
                }
                self.words.truncate(call.words);
                self.progress = call.progress;
                let calls = call.quick.calls + self.calls_seen - call.calls_seen;
                self.quick = QuickCalls { calls, ticks: header.ticks, has_stall: call.quick.has_stall || !is_quick };
            }
            Kind::Catch | Kind::Write | Kind::Loss | Kind::Step | Kind::Queue if has_room && !self.open.is_empty() => {
                self.hold(draft, header)
            }
            Kind::Catch | Kind::Write | Kind::Loss | Kind::Step | Kind::Queue | Kind::Custom if is_stalled => {
                (self.quick.ticks, self.quick.has_stall) = (header.ticks, true);
            }
            _ => return None,
        }
        Some(())
    }

    /// Writes all that is held, so that the open calls stay and the numbers so far are final.
    pub fn pin(&mut self, intake: &'static Intake, thread_ring: &mut ThreadRing) {
        self.hold_count();
        self.write_calls(self.open.len(), intake, thread_ring);
    }

    /// The same, for a recording that goes on without holding. It returns where that is.
    pub fn finish(&mut self, intake: &'static Intake, thread_ring: &mut ThreadRing) -> RunStamp {
        self.pin(intake, thread_ring);
        self.written
    }

    /// Writes the calls that have lasted long enough. With `is_thorough` it also writes counts that might yet grow.
    pub(super) fn write_slow_calls(
        &mut self,
        intake: &'static Intake,
        thread_ring: &mut ThreadRing,
        is_thorough: bool,
    ) {
        let now = intake.shared.clock.ticks();
        let slow = self.open.partition_point(|call| !is_quick(&intake.shared, call.ticks, now));
        if is_thorough && slow == self.open.len() {
            self.pin(intake, thread_ring);
        } else {
            self.write_calls(slow, intake, thread_ring);
        }
    }

    fn hold(&mut self, draft: &Draft, header: EventHeader) {
        self.hold_count();
        self.words.extend(draft.event(header.code, header.subject, header.ticks));
        self.progress.advance(header.code);
        self.calls_seen += u64::from(header.code.kind() == Kind::Enter);
    }

    fn hold_count(&mut self) {
        let QuickCalls { calls, ticks, has_stall } = std::mem::take(&mut self.quick);
        if calls > 0 || has_stall {
            let reason = if has_stall { LossReason::Stall } else { LossReason::Threshold };
            push_event(&mut self.words, Code::LOSS, reason as u32, ticks, Scalar::Long(calls as i64));
            self.progress.advance(Code::LOSS);
        }
    }

    /// Writes up to the entry of the call after the outermost `count`.
    fn write_calls(&mut self, count: usize, intake: &'static Intake, thread_ring: &mut ThreadRing) {
        self.open.drain(..count);
        let length = self.open.first().map_or(self.words.len(), |call| call.words);
        let mut rest = &self.words[..length];
        while let Some((code, record)) = first_event(&mut rest) {
            thread_ring.push_record(intake, &mut self.written, record.len(), record.iter().copied());
            self.written.progress.advance(code);
        }
        self.words.drain(..length);
        self.open.iter_mut().for_each(|call| call.words -= length);
    }
}
