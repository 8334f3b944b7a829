//! One call tree in the making: its numbering, its limits, and the exits that were never seen.

use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::ring::{Draft, RunStamp};
use calltape_format::value::Scalar;
use calltape_format::{MethodId, RecordingId, SiteId, StackId};

use crate::lane::Heading;
use crate::{Lane, Recorder};

/// All that a Java thread keeps while it records.
pub struct Recording {
    run: RunStamp,
    /// Calls that a limit has left out since the last loss event.
    left_out: u64,
}

impl Default for Recording {
    fn default() -> Self {
        // No ring has this ticket, so the first event gets a run stamp.
        Recording { run: RunStamp { ticket: u64::MAX, ..RunStamp::default() }, left_out: 0 }
    }
}

/// Work that a recording has handed off, until its branch begins.
#[derive(Clone, Copy)]
pub struct HandOff {
    branch: RecordingId,
    trunk: RecordingId,
    from: RecordingId,
    events_before: u64,
}

impl Recording {
    pub fn id(&self) -> RecordingId {
        self.run.recording
    }

    /// Itself, unless it is a branch.
    pub fn trunk(&self) -> RecordingId {
        self.run.branch_of.unwrap_or(self.id())
    }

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
        *self.recording = Recording::default();
        self.recording.run.recording = self.recorder.draw_recording_id();
        self.instant(Code::BEGIN, stack.0, thread);
    }

    /// Starts the tree of work that was handed off. Its root must be entered next.
    pub fn begin_branch(&mut self, hand_off: HandOff, thread: impl FnOnce(&mut Draft)) {
        *self.recording = Recording::default();
        (self.recording.run.recording, self.recording.run.branch_of) = (hand_off.branch, Some(hand_off.trunk));
        self.instant(Code::BEGIN, 0, |draft| {
            thread(draft);
            [hand_off.from.0, hand_off.events_before].into_iter().for_each(|it| draft.scalar(Scalar::Long(it as i64)));
        });
    }

    /// Returns nothing beyond a limit.
    pub fn hand_off(&mut self, kind: HandOffKind) -> Option<HandOff> {
        self.limit_reached().is_none().then_some(())?;
        let (branch, recording) = (self.recorder.draw_recording_id(), &self.recording);
        let hand_off =
            HandOff { branch, trunk: recording.trunk(), from: recording.id(), events_before: recording.events() };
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

    /// Like [`Self::enter`] for at most five scalars, if that is quick. If not, nothing happens.
    #[inline(always)]
    pub fn try_enter(&mut self, method: MethodId, values: impl Iterator<Item = Scalar>) -> Option<()> {
        self.limit_reached().is_none().then(|| self.try_push(Code::ENTER, method.0, values))?
    }

    /// The same for a return.
    #[inline(always)]
    pub fn try_return(&mut self, value: Option<Scalar>) -> Option<()> {
        (self.recording.left_out == 0).then(|| self.try_push(Code::RETURN, 0, value.into_iter()))?
    }

    #[inline(always)]
    fn try_push(&mut self, code: Code, subject: u32, values: impl Iterator<Item = Scalar>) -> Option<()> {
        self.lane.try_push(
            &self.recording.run,
            Heading { code, subject, ticks: self.recorder.clock.ticks() },
            values,
        )?;
        self.recording.run.progress.advance(code);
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
    fn draft(&mut self, values: impl FnOnce(&mut Draft)) {
        self.lane.draft.clear();
        values(&mut self.lane.draft);
    }

    #[inline(always)]
    fn push(&mut self, heading: Heading) {
        self.lane.push(self.recorder, &mut self.recording.run, heading);
        self.recording.run.progress.advance(heading.code);
    }
}
