//! Decides which calls and writes are only counted, and writes the counts before the next event.
//!
//! The counted calls that are open then get late entries, so every recorded call lies under its true caller.

use std::sync::Arc;

use calltape_format::definition::{Lack, Note, Span, SpanKind};
use calltape_format::event::{Code, LossReason};
use calltape_format::value::Scalar;
use calltape_format::{MethodId, SiteId};
use calltape_names::simple_name;
use calltape_options::Allowance;
use calltape_secrets::Secrecy;
use calltape_values::Slot;

use super::Thread;
use crate::catalog::{Counted, POSITIONS, carriers};
use crate::policy::{Admission, Budget};
use crate::read::Operand;
use crate::threads::sheet::Frame;
use crate::threads::sheet::layout::WRITE;
use crate::threads::{Counting, Token};

impl<'a> Thread<'a, '_> {
    /// For a recording's root, which is about to be entered.
    pub fn begin_budget(&mut self) {
        self.give_budget(1, self.context.catalog.options.budget.allowance(false), "");
    }

    /// For the innermost call. Assertions count on a block, so a test's budget does not reach into one.
    pub fn begin_budget_of(&mut self, span: &Span) {
        let allowance = self.context.catalog.options.budget.allowance(span.kind() != SpanKind::Block);
        self.give_budget(self.emitter.recording.depth(), allowance, &span.method);
    }

    /// For the innermost call, a set-up: any test may be the one to cause it, so none pays. Returns whether it got one.
    pub fn begin_budget_of_set_up(&mut self, method: MethodId) -> bool {
        let Some(outer) = self.budget().filter(|_| !self.state.is_in_set_up()) else { return false };
        let site = self.context.catalog.sites.get(method.0);
        let name = format!("{}.{}", simple_name(&site.class.name), site.facts().method);
        let budget = Budget::of_set_up(outer.allowance, name);
        self.state.set_budget(self.emitter.recording.depth(), Some(Arc::new(budget)));
        true
    }

    pub fn give_budget(&mut self, depth: u32, allowance: Option<Allowance>, test_method: &str) {
        self.state.set_budget(depth, allowance.map(|allowance| Arc::new(Budget::new(allowance, test_method))));
    }

    #[inline]
    pub fn budget(&self) -> Option<&Arc<Budget>> {
        self.state.budget(self.emitter.recording.depth())
    }

    /// Returns the token of a call that is only counted. Any other takes the usual way, and nothing is behind then.
    pub fn admit(&mut self, method: MethodId, operands: &[Operand<'a>; POSITIONS]) -> Option<Token> {
        let token = self.count_call(method, operands);
        if token.is_none() {
            self.catch_up();
        }
        token
    }

    fn count_call(&mut self, method: MethodId, operands: &[Operand<'a>; POSITIONS]) -> Option<Token> {
        let plan = self.call_plan(method, operands[0]);
        (plan.counted != Counted::Never && !plan.sets_up && self.begin_if_branch()).then_some(())?;
        let caller = self.counting.as_ref().and_then(|counting| counting.unwritten_top());
        let is_in_assertion = caller
            .map_or_else(|| self.state.is_in_framework(self.emitter.recording.depth()), |it| it.has(Frame::ASSERTS));
        let is_real_call = plan.is_mocked && self.is_real_call(method);
        if plan.is_excluded || plan.asserts && is_in_assertion || is_real_call {
            // It has no row, so it must not cause the counts to be written.
            let flags = Frame::HIDDEN | (u32::from(is_in_assertion) * Frame::ASSERTS);
            let sheet = &self.counting.as_ref().filter(|counting| counting.sheet.has_room_for(0))?.sheet;
            let token = sheet.push(Frame { method, flags, crosses_with: Token(0) });
            if is_real_call {
                self.state.expect_real_call(None);
            }
            return Some(token);
        }
        let has_no_row = caller.is_none() && self.leaves_out(plan);
        // Only a recorded getter can veil the driver's inner calls, and only a recorded question tells a column's name.
        let budget = self.budget().filter(|_| !has_no_row && self.asked_of_columns(plan, operands).is_none())?;
        let searches = match budget.admit(method.0, plan.is_own, carriers::has(method.0)) {
            Admission::Recorded => return None,
            admission => admission == Admission::Searched,
        };
        let looks = searches || plan.counted.takes_look();
        let crosses_with = if looks { self.learn_from_arguments((method, plan), operands, searches) } else { Token(0) };
        let sheet = &mut self.counting_a_loss(method.0)?.sheet;
        sheet.count(method.0, 0, plan.counted == Counted::ByProbe && !plan.asserts && !searches);
        let token = sheet.push(Frame { method, flags: u32::from(plan.asserts) * Frame::ASSERTS, crosses_with });
        self.state.clear_further_arguments();
        if plan.is_own {
            self.note_cut_of_own_work();
        }
        Some(token)
    }

    /// That is an own method's call, or anything that one does directly. A library's inner workings are cut in most
    /// set-up, and what they came to is in the result of the call that own code made.
    fn note_cut_of_own_work(&self) {
        if let Some(budget) = self.budget().filter(|budget| budget.note_cut_of_own_work()) {
            self.context.tests.note_cut_of_own_work(self.emitter.recording.trunk(), budget.set_up.as_deref());
        }
    }

    /// Records the write of a value, or counts it. If it `arms`, the probe may count later ones.
    pub fn write(&mut self, site: SiteId, owner: Scalar, (slot, value): (Slot, Option<Operand<'a>>), arms: bool) {
        let admission = self.budget().map_or(Admission::Recorded, |it| it.admit(site.0, true, carriers::has(site.0)));
        let searches = admission == Admission::Searched && slot.is_object();
        if let Some(counting) = (admission != Admission::Recorded).then(|| self.counting_a_loss(site.0)).flatten() {
            counting.sheet.count(site.0, WRITE, arms && !searches);
            if let Some(value) = value.filter(|_| searches || slot.secrecy() != Secrecy::None) {
                self.learn_from(site.0, slot, value);
            }
            return;
        }
        self.catch_up();
        self.watching(site.0, |Thread { emitter, values, .. }| {
            emitter.at_site(Code::WRITE, site, |draft| {
                draft.scalar(owner);
                match value {
                    Some(value) => values.record(draft, slot, value),
                    None => draft.scalar(Scalar::Missing),
                }
            });
        });
    }

    pub fn reach_line(&mut self, method: MethodId, line: u16) {
        if let Some(budget) = self.budget() {
            budget.reach(method, self.context.catalog.sites.get(method.0).facts().jvm_method(), line);
        }
        self.counting_with_room(0).into_iter().for_each(|counting| counting.sheet.note_line(method, line));
    }

    /// Nothing if this thread cannot count, and so has to record.
    fn counting_with_room(&mut self, id: u32) -> Option<&mut Counting> {
        let recording = &self.emitter.recording;
        if self.counting.is_none() {
            *self.counting = Counting::borrow(recording.trunk() == recording.id());
        }
        let counting = self.counting.as_deref_mut().filter(|counting| counting.sheet.has_room_for(id))?;
        counting.follow(self.state.budget(recording.depth()));
        Some(counting)
    }

    pub(super) fn counting_a_loss(&mut self, id: u32) -> Option<&mut Counting> {
        let (context, trunk) = (self.context, self.emitter.recording.trunk());
        if self.counting_with_room(id).is_none() {
            context.note_uncounted();
        }
        let counting = self.counting.as_deref_mut().filter(|counting| counting.sheet.has_room_for(id))?;
        if !std::mem::replace(&mut counting.has_told, true) {
            let text = "repeated calls past the budget are only counted; budget=none records them all";
            context.catalog.notes.add(Note::of_loss(Lack::Counted, text));
            context.tests.note_cut(trunk);
        }
        Some(counting)
    }

    /// Comes before any event.
    #[inline(always)]
    pub fn catch_up(&mut self) {
        if let Some(mut counting) = self.counting.take_if(|counting| counting.is_behind()) {
            self.write_counts_and_entries(&mut counting);
            *self.counting = Some(counting);
        }
    }

    #[inline(never)]
    fn write_counts_and_entries(&mut self, counting: &mut Counting) {
        counting.flight = None;
        let unwritten = counting.written_height()..counting.sheet.height();
        let Counting { sheet, exceptions, calls, writes, .. } = counting;
        // The probe counts without a word of who called, so only the counts' place tells that own code did.
        if self.state.is_in_own_code && (sheet.listed() != 0 || *exceptions != 0) {
            self.note_cut_of_own_work();
        }
        let frames = unwritten.clone().map(|height| sheet.frame(height));
        frames.filter(|frame| !frame.has(Frame::HIDDEN)).for_each(|frame| sheet.uncount(frame.method));
        sheet.take_counts(|id, count| {
            if id & WRITE == 0 { &mut *calls } else { &mut *writes }.push((id & !WRITE, count))
        });
        // A coroutine that another thread has taken over goes on in a branch.
        self.begin_if_branch();
        for (reason, counts) in [(LossReason::Budget, calls), (LossReason::WriteBudget, writes)] {
            self.emitter.counted(reason, counts);
            counts.clear();
        }
        if let count @ 1.. = std::mem::take(exceptions) {
            self.emitter.mark(Code::LOSS, LossReason::ThrowBudget as u32, |draft| {
                [0, count].into_iter().for_each(|number| draft.scalar(Scalar::Long(number as i64)));
            });
        }
        for height in unwritten {
            let frame = sheet.frame(height);
            let crosses_with = self.enter_late(frame);
            sheet.set_frame(height, Frame { flags: frame.flags | Frame::WRITTEN, crosses_with, ..frame });
        }
    }

    /// Follows any event: that may have ended calls, and begun or ended a budget.
    #[inline(always)]
    pub fn settle(&mut self) {
        let depth = self.emitter.recording.depth();
        self.state.end_budgets_under(depth);
        if let Some(counting) = self.counting {
            counting.unwind_to(depth);
            counting.follow(self.state.budget(depth));
        }
    }
}
