//! Entries, exits and catches.

use calltape_format::definition::SetUp;
use calltape_format::event::Code;
use calltape_format::value::Scalar;
use calltape_format::{MethodId, SiteId, StackId};
use calltape_secrets::{Clue, Outcome, Secrecy};
use calltape_values::Slot;

use super::{Thread, further_arguments};
use crate::catalog::{AtTestRoot, CallPlan, POSITIONS, Sites};
use crate::faults;
use crate::read::Operand;
use crate::threads::sheet::Frame;
use crate::threads::{Enclosure, Source, Token};

impl<'a> Thread<'a, '_> {
    pub fn enter(&mut self, method: MethodId, operands: &[Operand<'a>; POSITIONS]) -> Token {
        let plan = self.call_plan(method, operands[0]);
        self.values.is_near_own_code = plan.is_own || self.state.is_in_own_code;
        match self.enter_by(plan, method, operands) {
            Token(0) => Token(0),
            token => token.entering(plan.is_own, &mut self.state.is_in_own_code),
        }
    }

    fn enter_by(&mut self, plan: &CallPlan, method: MethodId, operands: &[Operand<'a>; POSITIONS]) -> Token {
        if plan.is_mocked && self.is_real_call(method) {
            self.state.expect_real_call(None);
            return Token::new(self.emitter.recording.depth(), None);
        }
        if self.leaves_out(plan) {
            return Token(0);
        }
        if !plan.is_own && self.state.awaits_own_call() {
            // The root may begin within it, and must outlast its catch blocks.
            return Token::new(1, None);
        }
        if plan.is_suspend && !std::mem::take(&mut self.state.linked().is_announced) {
            self.begin_if_branch();
            return self.reenter();
        }
        let is_unwanted = self.state.waiting_container.is_some() && (plan.is_excluded || plan.asserts);
        if self.emitter.recording.depth() == 0 && (is_unwanted || !self.begin(method)) {
            return Token(0);
        }
        if plan.asserts && self.state.is_in_framework(self.emitter.recording.depth()) {
            return Token::new(self.emitter.recording.depth(), None);
        }
        // A wrapper passes the SQL on to the driver, and readers need that.
        self.values.are_veiled &= !matches!(plan.clue, Clue::Prepare | Clue::Execute { .. });
        let slots = plan.slots(self.secrecy_of_arguments(plan, operands));
        let Thread { emitter, state, values, .. } = self;
        let secrets = values.secret_parameters(plan.clue, operands);
        let is_recorded = !plan.is_excluded
            && emitter.enter(method, |draft| {
                for position in plan.positions() {
                    values.record_operand(draft, slots.operands[position], operands[position], position, &secrets);
                }
                if !plan.further_slots.is_empty() {
                    further_arguments::append(draft, (state, *values), (method, plan), &secrets);
                    state.clear_further_arguments();
                }
            });
        if plan.sets_up && is_recorded {
            let recording = &emitter.recording;
            emitter.recorder.define(SetUp {
                recording: recording.id().0,
                call: recording.calls(),
                trunk: recording.trunk().0,
            });
        }
        let has_clue = is_recorded && plan.clue != Clue::None;
        let by_clue = has_clue.then(|| self.outcome_by_clue(plan, operands, secrets.numbers)).flatten();
        self.entered(method, plan, is_recorded.then_some(slots.result), by_clue)
    }

    /// For a counted call that is still open. A look at its arguments may have found its result to be a secret.
    pub fn enter_late(&mut self, frame: Frame) -> Token {
        let (method, depth) = (frame.method, self.emitter.recording.depth());
        let Some(plan) = self.context.catalog.known_call_plan(method) else { return Token::new(depth, None) };
        let token = if frame.has(Frame::HIDDEN) {
            Token::new(depth, None)
        } else {
            // Its key is gone, so a result that goes by that may be a secret.
            let is_unknown = match plan.clue {
                Clue::Column { has_label: false, .. } if !self.context.statements.selected().secrets() => false,
                Clue::Contents => false,
                clue => clue.tells_of_result() && !plan.counted.takes_look(),
            };
            let result = plan.slots(Secrecy::None).result;
            let result = if is_unknown && result.hiding(Secrecy::Whole) != result { Slot::Withheld } else { result };
            let is_recorded = self.emitter.enter_late(method, plan.positions().len() + plan.further_slots.len());
            let result = frame.crosses_with.secret_result().unwrap_or(result);
            self.entered(method, plan, is_recorded.then_some(result), None)
        };
        token.entering(plan.is_own, &mut self.state.is_in_own_code)
    }

    /// A call that has no row has no result.
    fn entered(&mut self, method: MethodId, plan: &CallPlan, result: Option<Slot>, by_clue: Option<Outcome>) -> Token {
        let (depth, is_recorded) = (self.emitter.recording.depth(), result.is_some());
        let (token, has_budget) =
            (Token::new(depth, result), plan.sets_up && is_recorded && self.begin_budget_of_set_up(method));
        let state = &mut *self.state;
        if has_budget {
            state.enclosures.push((depth, Enclosure::SetUp));
        } else if plan.asserts {
            state.enclosures.push((depth, Enclosure::Assertion));
        } else if plan.at_test_root == AtTestRoot::Constructor && is_recorded && state.is_at_test_root(depth - 1) {
            state.enclosures.push((depth, Enclosure::Constructor));
        } else if let Some(outcome) = by_clue {
            state.enclosures.push((depth, Enclosure::Jdbc(Box::new(outcome))));
        } else {
            return token;
        }
        Token(token.0 | Token::ENCLOSES)
    }

    #[inline(always)]
    pub fn leaves_out(&self, plan: &CallPlan) -> bool {
        plan.at_test_root == AtTestRoot::LeftOut && self.state.is_at_test_root(self.emitter.recording.depth())
    }

    /// Returns false if the start method never got as far as its entry, because the stack overflowed.
    #[cold]
    pub fn begin(&mut self, method: MethodId) -> bool {
        if let Some(container) = self.state.waiting_container.take() {
            return self.enter_span(*container).is_some();
        }
        let Some(origin) = self.state.take_origin() else { return false };
        assert!(!faults::is_injected("entry") || self.emitter.recorder.recordings() == 0, "sabotaged entry");
        match origin.source {
            Source::Root(root, _) if root != method => return false,
            Source::Root(_, stack) => {
                self.emitter.begin(stack, |draft| origin.thread.draft(draft));
                self.begin_budget();
            }
            Source::Stray | Source::Backlog => {
                self.emitter.begin(StackId(0), |draft| origin.thread.draft(draft));
                self.enter_work(Sites::STRAY);
            }
            Source::Branch(link) => {
                let Some(link) = self.context.links.claim(self.env(), link) else { return false };
                self.emitter.begin_branch(link.hand_off, |draft| origin.thread.draft(draft));
                self.define(Sites::TASK);
                self.emitter.enter(Sites::TASK, |_| {});
                self.state.set_budget(1, link.budget);
                self.state.inherit(link.lineage);
            }
        }
        origin.serves.into_iter().for_each(|exchange| self.serve(exchange));
        true
    }

    /// Enters a root that stands for a request or a stray task. Where tests are recorded, it is bounded like one.
    pub fn enter_work(&mut self, root: MethodId) -> bool {
        let options = self.context.catalog.options;
        self.give_budget(1, options.budget.allowance(options.tests), "");
        self.define(root);
        self.emitter.enter(root, |_| {})
    }

    pub fn exit(&mut self, token: Token, threw: bool, value: Operand<'a>) {
        if self.emitter.recording.depth() > token.depth() {
            self.unwind_to(token.depth(), threw.then_some(value));
            self.mark_lost_steps();
        }
        if token.0 & Token::ENCLOSES != 0 {
            let ended = self.state.enclosures.pop_if(|(_, enclosure)| !matches!(enclosure, Enclosure::Span(_)));
            self.values.are_veiled &= self.state.is_reading_secret();
            match ended {
                Some((_, Enclosure::Jdbc(outcome))) if !threw => {
                    self.values.are_veiled |= self.learn_from_outcome(&outcome, value);
                }
                Some((_, Enclosure::Jdbc(outcome))) if outcome.veils() => self.values.remember_failed_conversion(value),
                _ => {}
            }
        }
        (self.values.is_near_own_code, self.state.is_in_own_code) = (token.is_near_own_code(), token.caller_is_own());
        let token = Token(token.0 & !Token::ENCLOSES);
        if let Some(result) = token.result().filter(|_| self.emitter.recording.depth() == token.depth()) {
            self.watch_exit(threw.then_some(value));
            self.counting.iter_mut().for_each(|counting| counting.awaits_catch = threw);
            let (code, slot) = if threw { (Code::THROW, Slot::Object) } else { (Code::RETURN, result) };
            let Thread { emitter, values, .. } = self;
            emitter.exit(code, |draft| values.record(draft, slot, value));
        }
    }

    pub fn caught(&mut self, token: Token, site: SiteId, exception: Operand<'a>) {
        let exception = exception.object().map(|_| exception);
        self.state.is_in_own_code = token.is_own();
        if exception.is_some() {
            self.begin_if_remnant();
        }
        // The method that began a span catches within that span.
        let mut spans = self.state.enclosures.iter().filter(|(_, enclosure)| matches!(enclosure, Enclosure::Span(_)));
        self.unwind_to(token.depth().max(spans.next_back().map_or(0, |(depth, _)| *depth)), exception);
        let depth = self.emitter.recording.depth();
        let is_frameworks = token.0 == 0 && self.state.is_at_test_root(depth);
        if let Some(exception) = exception.filter(|_| depth > 0 && !is_frameworks) {
            if self.context.watch.is_on {
                self.watch_catch(exception, token.is_own());
            }
            let Thread { emitter, values, .. } = self;
            values.reader.catalog.sites.announce_catch(site);
            emitter.at_site(Code::CATCH, site, |draft| values.record(draft, Slot::Object, exception));
        }
    }

    #[inline(never)]
    pub fn unwind_to(&mut self, depth: u32, exception: Option<Operand<'a>>) {
        if depth == 0 && self.emitter.recording.depth() > 0 && self.context.watch.is_on {
            self.judge(exception);
        }
        let Thread { emitter, values, state, .. } = self;
        state.enclosures.retain(|(enclosed, _)| *enclosed <= depth);
        emitter.unwind_to(depth, |draft| match exception {
            Some(exception) => values.record(draft, Slot::Object, exception),
            None => draft.scalar(Scalar::Missing),
        });
    }
}
