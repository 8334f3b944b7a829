//! One call tree in the making: its numbering, its limits, and the exits that were never seen.

use std::sync::Arc;
use std::time::Duration;

use calltape_format::definition::{Batch, Request, Span};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::ring::{Draft, PlainValues, RunStamp};
use calltape_format::value::Scalar;
use calltape_format::{MethodId, RecordingId, SiteId, StackId};
use parking_lot::Mutex;

use crate::lane::{Heading, NO_TICKET};
use crate::threshold::Held;
use crate::{Lane, Recorder};

/// No tree is deeper, so that a depth and a byte fit a Java `int`.
pub const MAX_DEPTH: u32 = i32::MAX as u32 >> 8;

/// All that a Java thread keeps while it records.
pub struct Recording {
    run: RunStamp,
    /// Calls that a limit has left out since the last loss event.
    left_out: u64,
    /// Of its recorder.
    serial: u64,
    begun_ticks: u64,
    /// With `threshold`, and during a stall. Events then go through this, and `run` has no ticket.
    held: Option<Arc<Mutex<Held>>>,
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
    branch: RecordingId,
    trunk: RecordingId,
    from: RecordingId,
    events_before: u64,
    serial: u64,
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
        self.serial == recorder.serial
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
        self.serial == recorder.serial
    }

    /// This and [`Self::calls`] can go back unless [`Pen::pin`] came first.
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

/// Writes the events of one recording through one lane. Each method takes a closure that drafts the event's values.
pub struct Pen<'a> {
    pub recorder: &'static Recorder,
    pub lane: &'a mut Lane,
    pub recording: &'a mut Recording,
}

impl Pen<'_> {
    /// Starts a tree. Its root must be entered next.
    pub fn begin(&mut self, stack: StackId, thread: impl FnOnce(&mut Draft)) {
        self.reset(self.recorder.open_trunk(), None, self.recorder.serial);
        self.instant(Code::BEGIN, stack.0, thread);
    }

    /// Starts the tree of work that was handed off. Its root must be entered next.
    pub fn begin_branch(&mut self, hand_off: HandOff, thread: impl FnOnce(&mut Draft)) {
        self.reset(hand_off.branch, Some(hand_off.trunk), hand_off.serial);
        self.instant(Code::BEGIN, 0, |draft| {
            thread(draft);
            [hand_off.from.0, hand_off.events_before].into_iter().for_each(|it| draft.scalar(Scalar::Long(it as i64)));
        });
    }

    fn reset(&mut self, recording: RecordingId, branch_of: Option<RecordingId>, serial: u64) {
        let (recorder, fresh) = (self.recorder, Recording::default());
        let run = RunStamp { recording, branch_of, ..fresh.run };
        let held = (recorder.holds_calls() && serial == recorder.serial).then(|| recorder.undecided.enrol(run));
        *self.recording = Recording { run, serial, begun_ticks: recorder.clock.ticks(), held, ..fresh };
    }

    /// Since the recording began.
    pub fn elapsed(&self) -> Duration {
        let clock = &self.recorder.clock;
        Duration::from_nanos(clock.rate.to_ns(clock.ticks().saturating_sub(self.recording.begun_ticks)))
    }

    /// Discards a trunk and all its branches, under [`crate::Settings::judges`]. Call it before the root's exit, so that
    /// no reader takes the recording for one that was kept.
    pub fn discard(&mut self) {
        if self.recording.run.branch_of.is_none() && self.recording.belongs_to(self.recorder) {
            self.recorder.discard(self.recording.id());
        }
    }

    /// Saves the whole trunk from being discarded, and the open calls from `threshold`.
    pub fn spare(&mut self) {
        if self.recording.belongs_to(self.recorder) {
            self.pin();
            self.recorder.spare(self.recording.trunk());
        }
    }

    /// Saves the open calls from `threshold`, and makes the recording's numbers so far final.
    pub fn pin(&mut self) {
        if let Some(held) = self.recording.held.as_ref().filter(|_| self.recording.belongs_to(self.recorder)) {
            let mut held = held.lock();
            held.pin(self.recorder, self.lane);
            self.recording.run.progress = held.progress;
        }
    }

    /// Writes a span of this recording, whose call is open.
    pub fn label(&mut self, span: Span) {
        self.pin();
        let (recording, branch_of) = self.ids();
        self.define(Span { recording, branch_of, ..span });
    }

    /// Writes one side of a request: all of this recording serves it, or its innermost call sends it now.
    pub fn request(&mut self, traceparent: String, is_served: bool) {
        self.pin();
        let ((recording, branch_of), events) = (self.ids(), self.recording.events());
        self.define(Request { traceparent, recording, is_served, events, branch_of });
    }

    fn define(&self, definition: impl Into<Batch>) {
        if self.recording.belongs_to(self.recorder) {
            self.recorder.define(definition);
        }
    }

    fn ids(&self) -> (u64, u64) {
        (self.recording.id().0, self.recording.run.branch_of.unwrap_or_default().0)
    }

    /// Returns nothing during a stall, and beyond a limit, where the work counts as one call that was left out.
    pub fn hand_off(&mut self, kind: HandOffKind) -> Option<HandOff> {
        if let Some(reason) = self.limit_reached() {
            self.leave_out(reason);
            return None;
        }
        if self.recorder.is_stalled() {
            self.instant(Code::LOSS, LossReason::Stall as u32, |draft| draft.scalar(Scalar::Long(0)));
            return None;
        }
        self.pin();
        let (branch, recording) = (self.recorder.draw_recording_id(), &self.recording);
        let (trunk, from, events_before) = (recording.trunk(), recording.id(), recording.events());
        let hand_off = HandOff { branch, trunk, from, events_before, serial: recording.serial };
        self.instant(Code::HAND_OFF, kind as u32, |draft| draft.scalar(Scalar::Long(branch.0 as i64)));
        Some(hand_off)
    }

    /// Returns false, and counts the call, if a limit leaves it out.
    #[inline(always)]
    pub fn enter(&mut self, method: MethodId, values: impl FnOnce(&mut Draft)) -> bool {
        if let Some(reason) = self.limit_reached() {
            self.leave_out(reason);
            return false;
        }
        // The clock is read last here and first on exit, so a call's time does not include recording its values.
        self.instant(Code::ENTER, method.0, values);
        true
    }

    /// Leaves the innermost call. `code` is a return or a throw.
    #[inline(always)]
    pub fn exit(&mut self, code: Code, value: impl FnOnce(&mut Draft)) {
        if self.recording.left_out != 0 {
            self.report_left_out();
        }
        let ticks = self.recorder.clock.ticks();
        self.draft(value);
        self.push(Heading { code, subject: 0, ticks });
    }

    /// Like [`Self::enter`], if that takes no waiting, no lock and no look at a limit. If it does, nothing happens.
    #[inline(always)]
    pub fn try_enter<const N: usize>(&mut self, method: MethodId, values: PlainValues<N>) -> Option<()> {
        (self.recording.depth() < MAX_DEPTH).then(|| self.try_push(Code::ENTER, method.0, values))?
    }

    /// The same for a return.
    #[inline(always)]
    pub fn try_return(&mut self, value: PlainValues<1>) -> Option<()> {
        (self.recording.left_out == 0).then(|| self.try_push(Code::RETURN, 0, value))?
    }

    /// Like [`Self::try_enter`] for any values, also under limits and `threshold`. Nothing happens if `values` returns nothing.
    #[inline(always)]
    pub fn try_enter_drafted(&mut self, method: MethodId, values: impl FnOnce(&mut Draft) -> Option<()>) -> Option<()> {
        self.limit_reached().is_none().then(|| self.draft(values))??;
        self.try_push_draft(Heading { code: Code::ENTER, subject: method.0, ticks: self.recorder.clock.ticks() })
    }

    /// The same for a return.
    #[inline(always)]
    pub fn try_return_drafted(&mut self, value: impl FnOnce(&mut Draft) -> Option<()>) -> Option<()> {
        let ticks = (self.recording.left_out == 0).then(|| self.recorder.clock.ticks())?;
        self.draft(value)?;
        self.try_push_draft(Heading { code: Code::RETURN, subject: 0, ticks })
    }

    #[inline(always)]
    fn try_push<const N: usize>(&mut self, code: Code, subject: u32, values: PlainValues<N>) -> Option<()> {
        self.lane.try_push(&self.recording.run, code, subject, values)?;
        self.recording.run.progress.advance(code);
        Some(())
    }

    #[inline(always)]
    fn try_push_draft(&mut self, heading: Heading) -> Option<()> {
        match self.lane.try_push_draft(&self.recording.run, heading) {
            Some(()) => self.recording.run.progress.advance(heading.code),
            None => self.try_hold(heading)?,
        }
        Some(())
    }

    #[inline(never)]
    fn try_hold(&mut self, heading: Heading) -> Option<()> {
        let mut held = self.recording.held.as_ref()?.try_lock()?;
        held.try_add(self.recorder, &self.lane.draft, heading)?;
        self.recording.run.progress = held.progress;
        Some(())
    }

    /// Ends the calls deeper than `depth`: their caller runs again, so they must have thrown.
    #[inline(always)]
    pub fn unwind_to(&mut self, depth: u32, mut exception: impl FnMut(&mut Draft)) {
        while self.recording.depth() > depth {
            self.infer_exit(&mut exception);
        }
    }

    pub fn at_site(&mut self, code: Code, site: SiteId, values: impl FnOnce(&mut Draft)) {
        self.mark(code, site.0, values);
    }

    /// Notes what happens between calls, unless it lies beyond `max-calls`.
    pub fn mark(&mut self, code: Code, subject: u32, values: impl FnOnce(&mut Draft)) {
        if self.recording.left_out == 0 || self.limit_reached() == Some(LossReason::MaxDepth) {
            self.instant(code, subject, values);
        }
    }

    #[inline(always)]
    fn limit_reached(&self) -> Option<LossReason> {
        let (progress, settings) = (&self.recording.run.progress, &self.recorder.settings);
        if progress.calls >= settings.max_calls {
            Some(LossReason::MaxCalls)
        } else {
            (progress.depth >= settings.max_depth).then_some(LossReason::MaxDepth)
        }
    }

    #[cold]
    fn leave_out(&mut self, reason: LossReason) {
        if self.recording.left_out == 0 {
            self.recorder.note_limit(reason);
        }
        self.recording.left_out += 1;
        self.recording.held.iter().for_each(|held| held.lock().calls_seen += 1);
    }

    #[cold]
    fn report_left_out(&mut self) {
        let count = std::mem::take(&mut self.recording.left_out);
        let reason = self.limit_reached().unwrap_or(LossReason::Unknown);
        self.instant(Code::LOSS, reason as u32, |draft| draft.scalar(Scalar::Long(count as i64)));
    }

    #[cold]
    fn infer_exit(&mut self, exception: &mut dyn FnMut(&mut Draft)) {
        self.exit(Code::THROW.with(Code::INFERRED), exception);
    }

    #[inline(always)]
    fn instant(&mut self, code: Code, subject: u32, values: impl FnOnce(&mut Draft)) {
        self.draft(values);
        self.push(Heading { code, subject, ticks: self.recorder.clock.ticks() });
    }

    #[inline(always)]
    fn draft<T>(&mut self, values: impl FnOnce(&mut Draft) -> T) -> T {
        self.lane.draft.clear();
        values(&mut self.lane.draft)
    }

    #[inline(always)]
    fn push(&mut self, heading: Heading) {
        match self.lane.try_push_draft(&self.recording.run, heading) {
            Some(()) => self.recording.run.progress.advance(heading.code),
            None => self.push_slowly(heading),
        }
    }

    /// The events of an earlier recorder's recording are only counted.
    #[inline(never)]
    fn push_slowly(&mut self, heading: Heading) {
        let (recorder, belongs) = (self.recorder, self.recording.belongs_to(self.recorder));
        let Recording { run, held, .. } = self.recording;
        match held {
            Some(shared) if belongs => {
                let mut holding = shared.lock();
                holding.add(recorder, self.lane, heading);
                run.progress = holding.progress;
                if !recorder.holds_calls() {
                    *run = holding.finish(recorder, self.lane);
                    drop(holding);
                    *held = None;
                }
            }
            None if belongs => {
                self.lane.push_draft(recorder, run, heading);
                run.progress.advance(heading.code);
                if recorder.is_stalled() && run.progress.depth > 0 {
                    (*held, run.ticket) = (Some(recorder.undecided.enrol(*run)), NO_TICKET);
                }
            }
            _ => run.progress.advance(heading.code),
        }
    }
}
