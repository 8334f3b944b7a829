//! Writes the events of a recording, with its numbering, its limits and the exits that were never seen.

use std::time::Duration;

use calltape_format::definition::{Batch, Request, Span};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::ring::{Draft, PlainValues, RunStamp};
use calltape_format::value::Scalar;
use calltape_format::{MethodId, RecordingId, SiteId, StackId, Step, StepKind};

use super::recorder::Recorder;
use super::recording::{HandOff, Recording};
use crate::produce::{EventHeader, Judge, NO_TICKET, ThreadRing, holds_calls};
use crate::settings::MAX_DEPTH;

/// An event has 255 values at most.
const MAX_COUNTS: usize = 127;

/// Writes the events of one recording through its thread's ring. Each method takes a closure that drafts the event's values.
pub struct Emitter<'a> {
    pub recorder: &'static Recorder,
    pub thread_ring: &'a mut ThreadRing,
    pub recording: &'a mut Recording,
}

impl Emitter<'_> {
    /// Starts a tree. Its root must be entered next.
    pub fn begin(&mut self, stack: StackId, thread: impl FnOnce(&mut Draft)) {
        self.reset(Judge::open_trunk(&self.recorder.intake), None, self.recorder.shared().serial);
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
        let held =
            (holds_calls(recorder.shared()) && serial == recorder.shared().serial).then(|| recorder.holders.add(run));
        *self.recording = Recording { run, serial, begun_ticks: recorder.shared().clock.ticks(), held, ..fresh };
    }

    /// Since the recording began.
    pub fn elapsed(&self) -> Duration {
        let clock = &self.recorder.shared().clock;
        Duration::from_nanos(clock.rate.to_ns(clock.ticks().saturating_sub(self.recording.begun_ticks)))
    }

    /// Discards a trunk and all its branches, under [`crate::Settings::judges`]. Call it before the root's exit, so that
    /// no reader takes the recording for one that was kept.
    pub fn discard(&mut self) {
        if self.recording.run.branch_of.is_none() && self.recording.belongs_to(self.recorder) {
            self.recorder.judge.discard(&self.recorder.intake, self.recording.id());
        }
    }

    /// Saves the whole trunk from being discarded, and the open calls from `threshold`.
    pub fn spare(&mut self) {
        if self.recording.belongs_to(self.recorder) {
            self.pin();
            self.recorder.judge.spare(&self.recorder.intake, self.recording.trunk());
        }
    }

    /// Saves the open calls from `threshold`, and makes the recording's numbers so far final.
    pub fn pin(&mut self) {
        if let Some(held) = self.recording.held.as_ref().filter(|_| self.recording.belongs_to(self.recorder)) {
            let mut held = held.lock();
            held.pin(&self.recorder.intake, self.thread_ring);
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
        if self.recorder.shared().stall.is_on() {
            self.instant(Code::LOSS, LossReason::Stall as u32, |draft| draft.scalar(Scalar::Long(0)));
            return None;
        }
        self.write_place();
        self.pin();
        let (branch, recording) = (self.recorder.shared().counters.draw_recording_id(), &self.recording);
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
        self.write_place();
        // The clock is read last here and first on exit, so a call's time does not include recording its values.
        self.instant(Code::ENTER, method.0, values);
        true
    }

    /// The same for a call that began some time ago, and whose values are missing.
    pub fn enter_late(&mut self, method: MethodId, values: usize) -> bool {
        if let Some(reason) = self.limit_reached() {
            self.leave_out(reason);
            return false;
        }
        self.write_place();
        self.instant(Code::ENTER.with(Code::LATE), method.0, |draft| {
            (0..values).for_each(|_| draft.scalar(Scalar::Missing));
        });
        true
    }

    /// Notes the calls of methods, or the writes of sites, that were only counted. It takes each with its id.
    pub fn counted(&mut self, reason: LossReason, counts: &[(u32, u64)]) {
        for counts in counts.chunks(MAX_COUNTS) {
            let calls = if reason == LossReason::Budget { counts.iter().map(|(_, count)| count).sum() } else { 0 };
            self.recording.held.iter().for_each(|held| held.lock().calls_seen += calls);
            if !self.takes_marks() {
                self.recording.left_out += calls;
                continue;
            }
            self.instant(Code::LOSS, reason as u32, |draft| {
                draft.scalar(Scalar::Long(calls as i64));
                for &(id, count) in counts {
                    draft.scalar(Scalar::Int(id as i32));
                    draft.scalar(Scalar::Long(count as i64));
                }
            });
        }
    }

    /// Leaves the innermost call. `code` is a return or a throw.
    #[inline(always)]
    pub fn exit(&mut self, code: Code, value: impl FnOnce(&mut Draft)) {
        if self.recording.left_out != 0 {
            self.report_left_out();
        }
        self.write_place();
        let ticks = self.recorder.shared().clock.ticks();
        self.draft(value);
        self.push(EventHeader { code, subject: 0, ticks });
    }

    /// Like [`Self::enter`], if that takes no waiting, no lock and no look at a limit. If it does, nothing happens.
    #[inline(always)]
    pub fn try_enter<const N: usize>(&mut self, method: MethodId, values: PlainValues<N>) -> Option<()> {
        (self.recording.depth() < MAX_DEPTH).then(|| self.try_write_place())??;
        self.try_push(Code::ENTER, method.0, values)
    }

    /// The same for a return.
    #[inline(always)]
    pub fn try_return(&mut self, value: PlainValues<1>) -> Option<()> {
        (self.recording.left_out == 0).then(|| self.try_write_place())??;
        self.try_push(Code::RETURN, 0, value)
    }

    /// Like [`Self::try_enter`] for any values, also under limits and `threshold`. Nothing happens if `values` returns nothing.
    #[inline(always)]
    pub fn try_enter_drafted(&mut self, method: MethodId, values: impl FnOnce(&mut Draft) -> Option<()>) -> Option<()> {
        self.limit_reached().is_none().then(|| self.try_write_place())??;
        self.draft(values)?;
        self.try_push_draft(EventHeader {
            code: Code::ENTER,
            subject: method.0,
            ticks: self.recorder.shared().clock.ticks(),
        })
    }

    /// The same for a return.
    #[inline(always)]
    pub fn try_return_drafted(&mut self, value: impl FnOnce(&mut Draft) -> Option<()>) -> Option<()> {
        (self.recording.left_out == 0).then(|| self.try_write_place())??;
        let ticks = self.recorder.shared().clock.ticks();
        self.draft(value)?;
        self.try_push_draft(EventHeader { code: Code::RETURN, subject: 0, ticks })
    }

    /// Notes a step of the innermost call. That tells its place too, unless it follows a leap: to a handler, or back to the start.
    pub fn step(&mut self, step: Step, values: impl FnOnce(&mut Draft)) {
        if matches!(step.kind, StepKind::Caught | StepKind::Resumed) {
            self.write_place();
        }
        self.recording.place = None;
        self.instant(Code::STEP, step.subject(), values);
    }

    /// Like [`Self::try_enter_drafted`], for a step that needs no place before it.
    #[inline(always)]
    pub fn try_step(&mut self, step: Step, values: impl FnOnce(&mut Draft) -> Option<()>) -> Option<()> {
        self.draft(values)?;
        let ticks = self.recorder.shared().clock.ticks();
        self.try_push_draft(EventHeader { code: Code::STEP, subject: step.subject(), ticks })?;
        self.recording.place = None;
        Some(())
    }

    #[inline(always)]
    fn write_place(&mut self) {
        if let Some(step) = self.recording.place_as_step() {
            self.step(step, |_| {});
        }
    }

    #[inline(always)]
    fn try_write_place(&mut self) -> Option<()> {
        self.recording.place_as_step().map_or(Some(()), |step| self.try_bare_step(step))
    }

    #[inline(never)]
    fn try_bare_step(&mut self, step: Step) -> Option<()> {
        self.try_step(step, |_| Some(()))
    }

    #[inline(always)]
    fn try_push<const N: usize>(&mut self, code: Code, subject: u32, values: PlainValues<N>) -> Option<()> {
        self.thread_ring.try_push(&self.recording.run, code, subject, values)?;
        self.recording.run.progress.advance(code);
        Some(())
    }

    #[inline(always)]
    fn try_push_draft(&mut self, header: EventHeader) -> Option<()> {
        match self.thread_ring.try_push_draft(&self.recording.run, header) {
            Some(()) => self.recording.run.progress.advance(header.code),
            None => self.try_hold(header)?,
        }
        Some(())
    }

    #[inline(never)]
    fn try_hold(&mut self, header: EventHeader) -> Option<()> {
        let mut held = self.recording.held.as_ref()?.try_lock()?;
        held.try_add(self.recorder.shared(), &self.thread_ring.draft, header)?;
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
        if self.takes_marks() {
            self.instant(code, subject, values);
        }
    }

    fn takes_marks(&self) -> bool {
        self.recording.left_out == 0 || self.limit_reached() == Some(LossReason::MaxDepth)
    }

    #[inline(always)]
    fn limit_reached(&self) -> Option<LossReason> {
        let (progress, settings) = (&self.recording.run.progress, &self.recorder.shared().settings);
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
        self.push(EventHeader { code, subject, ticks: self.recorder.shared().clock.ticks() });
    }

    #[inline(always)]
    fn draft<T>(&mut self, values: impl FnOnce(&mut Draft) -> T) -> T {
        self.thread_ring.draft.clear();
        values(&mut self.thread_ring.draft)
    }

    #[inline(always)]
    fn push(&mut self, header: EventHeader) {
        match self.thread_ring.try_push_draft(&self.recording.run, header) {
            Some(()) => self.recording.run.progress.advance(header.code),
            None => self.push_slowly(header),
        }
    }

    /// The events of an earlier recorder's recording are only counted.
    #[inline(never)]
    fn push_slowly(&mut self, header: EventHeader) {
        let (recorder, belongs) = (self.recorder, self.recording.belongs_to(self.recorder));
        let Recording { run, held, .. } = self.recording;
        match held {
            Some(events) if belongs => {
                let mut holding = events.lock();
                holding.add(&recorder.intake, self.thread_ring, header);
                run.progress = holding.progress;
                if !holds_calls(recorder.shared()) {
                    *run = holding.finish(&recorder.intake, self.thread_ring);
                    drop(holding);
                    *held = None;
                }
            }
            None if belongs => {
                self.thread_ring.push_draft(&recorder.intake, run, header);
                run.progress.advance(header.code);
                if recorder.shared().stall.is_on() && run.progress.depth > 0 {
                    (*held, run.ticket) = (Some(recorder.holders.add(*run)), NO_TICKET);
                }
            }
            _ => run.progress.advance(header.code),
        }
    }
}
