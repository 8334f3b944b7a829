//! Turns the probe calls of one Java thread into events.

use calltape_format::definition::SetUp;
use calltape_format::event::Code;
use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_format::{MethodId, SiteId};
use calltape_recorder::Pen;

use crate::capture::{AtTestRoot, CallPlan, Capture, Operand, POSITIONS, Slate, Slot};
use crate::start::Source;
use crate::state::{Enclosure, State};
use crate::weave::Sites;

/// What a woven method keeps from its entry: the depth to come back to, and in its low byte how to record its result.
/// A method that is left out of the tree has its caller's depth and no result. Zero is a method outside the recording.
#[derive(Clone, Copy)]
pub struct Token(pub i32);

impl Token {
    /// Set for a call whose exit ends an [`Enclosure`]. It keeps that exit off the plain path.
    const ENCLOSES: i32 = 0x80;
    #[inline(always)]
    pub fn new(depth: u32, result: Option<Slot>) -> Self {
        result.map_or(Token((depth << 8) as i32), |slot| Token::with_result(depth, slot as u32))
    }

    /// Takes the number of the result's slot.
    #[inline(always)]
    pub fn with_result(depth: u32, result: u32) -> Self {
        Token((depth << 8 | (result + 1)) as i32)
    }

    #[inline(always)]
    pub fn depth(self) -> u32 {
        self.0 as u32 >> 8
    }

    pub fn is_recorded(self) -> bool {
        self.0 as u8 != 0
    }

    pub fn without_result(self) -> Self {
        if self.result().is_some() { Token::new(self.depth(), Some(Slot::Void)) } else { self }
    }

    #[inline(always)]
    pub fn result(self) -> Option<Slot> {
        Slot::ALL.get(usize::from(self.0 as u8).wrapping_sub(1)).copied()
    }
}

/// A Java thread on its carrier, for the length of one event.
pub struct Thread<'a, 'b> {
    pub pen: Pen<'b>,
    pub state: &'b mut State,
    /// With the probe's copies of this event's values.
    pub slate: Option<&'b Slate>,
    pub capture: Capture<'a>,
}

impl<'a> Thread<'a, '_> {
    #[inline(always)]
    pub fn enter(&mut self, method: MethodId, operands: &[Operand<'a>; POSITIONS]) -> Token {
        let plan = self.capture.call_plan(method, operands[0]);
        if plan.is_mocked && self.is_real_call(method) {
            self.state.real_call = None;
            return Token::new(self.pen.recording.depth(), None);
        }
        if self.leaves_out(plan) {
            return Token(0);
        }
        if plan.is_suspend && !std::mem::take(&mut self.state.linked().is_announced) {
            self.begin_if_branch();
            return Token::new(self.pen.recording.depth(), None);
        }
        let is_unwanted = self.state.waiting_container.is_some() && (plan.is_excluded || plan.asserts);
        if self.pen.recording.depth() == 0 && (is_unwanted || !self.begin(method)) {
            return Token(0);
        }
        let Thread { pen, state, slate, capture } = self;
        if plan.asserts && state.is_in_framework(pen.recording.depth()) {
            return Token::new(pen.recording.depth(), None);
        }
        let slots = plan.slots(|| capture.is_secret_key(operands[1]));
        let is_recorded = !plan.is_excluded
            && pen.enter(method, |draft| {
                for position in plan.positions() {
                    capture.record_at(draft, slots.operands[position], operands[position], *slate, position);
                }
                if !plan.further_slots.is_empty() {
                    append_further_arguments(draft, state, method, plan);
                }
            });
        if plan.sets_up && is_recorded {
            let recording = &pen.recording;
            pen.recorder.define(SetUp {
                recording: recording.id().0,
                call: recording.calls(),
                trunk: recording.trunk().0,
            });
        }
        let depth = pen.recording.depth();
        let token = Token::new(depth, is_recorded.then_some(slots.result));
        if plan.asserts {
            state.enclosures.push((depth, Enclosure::Assertion));
        } else if plan.at_test_root == AtTestRoot::Constructor && is_recorded && state.is_at_test_root(depth - 1) {
            state.enclosures.push((depth, Enclosure::Constructor));
        } else {
            return token;
        }
        Token(token.0 | Token::ENCLOSES)
    }

    #[inline(always)]
    pub fn leaves_out(&self, plan: &CallPlan) -> bool {
        plan.at_test_root == AtTestRoot::LeftOut && self.state.is_at_test_root(self.pen.recording.depth())
    }

    /// Returns false if the start method never got as far as its entry, because the stack overflowed.
    #[cold]
    pub fn begin(&mut self, method: MethodId) -> bool {
        if let Some(container) = self.state.waiting_container.take() {
            return self.enter_span(*container).is_some();
        }
        let Some(origin) = self.state.take_origin() else { return false };
        #[cfg(feature = "fault-injection")]
        assert!(!self.capture.session.sabotages_entries || self.pen.recorder.recordings() == 0, "sabotaged entry");
        let lineage = match origin.source {
            Source::Root(root, _) if root != method => return false,
            Source::Root(_, stack) => {
                self.pen.begin(stack, |draft| origin.thread.draft(draft));
                None
            }
            Source::Branch(link) => {
                let Some(link) = link.claim(self.capture.env, self.capture.session) else { return false };
                self.pen.begin_branch(link.hand_off, |draft| origin.thread.draft(draft));
                self.capture.call_plan(Sites::TASK, Operand::NULL);
                self.pen.enter(Sites::TASK, |_| {});
                Some(link.lineage)
            }
        };
        self.state.inherit(lineage.unwrap_or_default().serving(origin.serves.as_ref()));
        origin.serves.into_iter().for_each(|traceparent| self.serve(traceparent));
        true
    }

    #[inline(always)]
    pub fn exit(&mut self, token: Token, threw: bool, value: Operand<'a>) {
        if self.pen.recording.depth() > token.depth() {
            self.unwind_to(token.depth(), threw.then_some(value));
        }
        if token.0 & Token::ENCLOSES != 0 {
            self.state.enclosures.pop_if(|(_, enclosure)| !matches!(enclosure, Enclosure::Span(_)));
        }
        let token = Token(token.0 & !Token::ENCLOSES);
        if let Some(result) = token.result().filter(|_| self.pen.recording.depth() == token.depth()) {
            self.watch_exit(threw.then_some(value));
            let (code, slot) = if threw { (Code::THROW, Slot::Object) } else { (Code::RETURN, result) };
            let Thread { pen, slate, capture, .. } = self;
            pen.exit(code, |draft| capture.record_at(draft, slot, value, *slate, 0));
        }
    }

    pub fn caught(&mut self, token: Token, site: SiteId, exception: Operand<'a>) {
        let exception = exception.object().map(|_| exception);
        if exception.is_some() {
            self.begin_if_remnant();
        }
        // The method that began a span catches within that span.
        let mut spans = self.state.enclosures.iter().filter(|(_, enclosure)| matches!(enclosure, Enclosure::Span(_)));
        self.unwind_to(token.depth().max(spans.next_back().map_or(0, |(depth, _)| *depth)), exception);
        let depth = self.pen.recording.depth();
        let is_frameworks = token.0 == 0 && self.state.is_at_test_root(depth);
        if let Some(exception) = exception.filter(|_| depth > 0 && !is_frameworks) {
            if self.capture.session.watch.is_on {
                self.watch_exception(exception);
            }
            let Thread { pen, capture, .. } = self;
            capture.session.sites.announce_catch(capture.session, site);
            pen.at_site(Code::CATCH, site, |draft| capture.record(draft, Slot::Object, exception));
        }
    }

    /// Comes before the innermost call's exit.
    #[inline(always)]
    pub fn watch_exit(&mut self, thrown: Option<Operand<'a>>) {
        let recording = &self.pen.recording;
        if thrown.is_some() && recording.depth() == 1 && recording.trunk() == recording.id() {
            self.pen.recorder.note_failure();
        }
        if self.capture.session.watch.is_on {
            thrown.into_iter().for_each(|thrown| self.watch_exception(thrown));
            if self.pen.recording.depth() == 1 {
                self.judge(thrown);
            }
        }
    }

    #[inline(never)]
    pub fn unwind_to(&mut self, depth: u32, exception: Option<Operand<'a>>) {
        if depth == 0 && self.pen.recording.depth() > 0 && self.capture.session.watch.is_on {
            self.judge(exception);
        }
        let Thread { pen, capture, state, .. } = self;
        state.enclosures.retain(|(enclosed, _)| *enclosed <= depth);
        pen.unwind_to(depth, |draft| match exception {
            Some(exception) => capture.record(draft, Slot::Object, exception),
            None => draft.scalar(Scalar::Missing),
        });
    }

    pub fn stage_argument(&mut self, method: MethodId, index: usize, value: Operand<'a>) {
        let index = index - (POSITIONS - 1);
        let slot = self.capture.further_slots(method)[index];
        let (staged_method, draft) = &mut **self.state.further_arguments.get_or_insert_default();
        if index == 0 {
            *staged_method = method;
            draft.clear();
        }
        if *staged_method == method && draft.value_count() == index {
            self.capture.record_at(draft, slot, value, self.slate, 0);
        }
    }
}

#[inline(never)]
fn append_further_arguments(draft: &mut Draft, state: &mut State, method: MethodId, plan: &CallPlan) {
    match state.further_arguments.as_deref_mut() {
        Some((staged_method, staged))
            if *staged_method == method && staged.value_count() == plan.further_slots.len() =>
        {
            draft.append(staged);
            staged.clear();
        }
        // The recording began between the staging and the entry.
        _ => plan.further_slots.iter().for_each(|_| draft.scalar(Scalar::Missing)),
    }
}
