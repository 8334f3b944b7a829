//! The value recorders. They copy what a value holds at this moment, in a bounded number of steps, and run no
//! application code unless an option asks for it. `docs/values.md` has the table of what is recorded.

mod arrays;
mod call_plan;
mod collections;
mod copies;
mod coroutines;
#[allow(unsafe_code)]
mod description;
mod exceptions;
mod holders;
mod limits;
mod literals;
mod objects;
mod origins;
mod plain_plan;
mod slot;
mod times;
mod type_table;
mod types;

pub use call_plan::{AtTestRoot, CallPlan, POSITIONS};
use calltape_format::MethodId;
use calltape_format::definition::Method;
use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
pub use copies::{CopyWriter, Loaded, Slate};
pub use coroutines::CoroutineRole;
pub use description::{Description, Operand};
use limits::Level;
pub use limits::Limits;
pub use origins::Origins;
pub use plain_plan::PlainPlans;
pub use slot::Slot;
pub use type_table::{TypeKey, Types};
use types::Reader;

use crate::jvm::{Env, FieldValue};
use crate::session::Session;
use crate::weave::{asserts, is_language_runtime, is_proxy_of_machinery, sets_up};

/// Records the values of one event.
pub struct Capture<'a> {
    pub env: Env<'a>,
    pub session: &'static Session,
    /// Left for the value in hand. A step is one JNI read or so.
    steps: u32,
    /// Whether the JVM has been told how many local references the value in hand may make.
    expects_locals: bool,
    /// How many collection wrappers are being looked through.
    wrappers: u8,
}

impl<'a> Capture<'a> {
    #[inline(always)]
    pub fn new(env: Env<'a>, session: &'static Session) -> Self {
        Capture { env, session, steps: session.limits.steps, expects_locals: false, wrappers: 0 }
    }

    /// The method's plan. The first call makes it, and defines the method on the tape.
    #[inline(always)]
    pub fn call_plan(&self, method: MethodId, receiver: Operand<'a>) -> &'static CallPlan {
        CallPlan::known(self.session, method).unwrap_or_else(|| self.make_call_plan(method, receiver))
    }

    #[cold]
    fn make_call_plan(&self, method: MethodId, receiver: Operand<'a>) -> &'static CallPlan {
        let (session, site) = (self.session, self.session.sites.get(method.0));
        let (excluded, name) = (&session.options.exclude_methods, &site.facts.method);
        let types = || site.declaring_types(self.env, session, receiver.object());
        let excluded_as = excluded.may_match_method(name).then(types);
        let excluded_as = excluded_as.filter(|it| excluded.judge_method(it, name) == Some(true)).unwrap_or_default();
        let is_excluded =
            !excluded_as.is_empty() || session.options.tests && is_proxy_of_machinery(&site.class.name, name, types);
        session.recorder.define(Method { excluded_as, ..site.method_definition(method) });
        let asserts = session.options.tests && asserts(&site.class.name);
        let mut plan = CallPlan::new(&session.options, &site.facts, is_excluded, asserts);
        plan.sets_up = session.options.tests && sets_up(&site.class.name, name);
        if session.options.tests && !site.class.is_own && is_language_runtime(&site.class.name) {
            plan.at_test_root = AtTestRoot::LeftOut;
        } else if session.options.tests && name == "<init>" {
            plan.at_test_root = AtTestRoot::Constructor;
        }
        let number = plan.number();
        site.plan.set(session.serial, number);
        if session.recorder.is_running() {
            session.plain_plans.add(method, CallPlan::numbered(number));
        }
        CallPlan::numbered(number)
    }

    /// How to record the method's arguments after the fourth.
    pub fn further_slots(&self, method: MethodId) -> &'static [Slot] {
        let (session, site) = (self.session, self.session.sites.get(method.0));
        let plan = || CallPlan::new(&session.options, &site.facts, false, false).number();
        &CallPlan::numbered(site.staging_plan.get_or(session.serial, plan)).further_slots
    }

    /// Drafts the event's value at `position`, as far as possible from the probe's copy.
    pub fn record_at(
        &mut self,
        draft: &mut Draft,
        slot: Slot,
        value: Operand<'a>,
        slate: Option<&Slate>,
        position: usize,
    ) {
        let loaded = Loaded::on(slate, position, slot, value.bits());
        if CopyWriter(self.session).record(draft, slot, loaded).is_some() {
            return;
        }
        let has_fields =
            slot != Slot::SecretObject && self.plan_of(value).is_some_and(|plan| matches!(plan.reader, Reader::Fields));
        self.start_value();
        if !has_fields || draft.try_value(|out| self.write_fields(out, value, loaded.copy(), Level::TOP)).is_none() {
            self.record(draft, slot, value);
        }
    }

    /// Drafts a value of which there is no copy.
    pub fn record(&mut self, draft: &mut Draft, slot: Slot, value: Operand<'a>) {
        if slot != Slot::Void {
            self.start_value();
            draft.value(|out| self.write(out, slot, value, Level::TOP));
        }
    }

    pub fn record_field(&mut self, draft: &mut Draft, slot: Slot, value: FieldValue<'a>) {
        match self.operand_of(value) {
            Some(operand) => self.record(draft, slot, operand),
            None => draft.scalar(Scalar::Missing),
        }
    }

    #[inline(always)]
    fn start_value(&mut self) {
        (self.steps, self.expects_locals) = (self.session.limits.steps, false);
    }

    /// Takes a step, or returns nothing if none is left.
    #[inline]
    fn step(&mut self) -> Option<()> {
        self.steps = self.steps.checked_sub(1)?;
        Some(())
    }

    /// Call it before making more than a handful of local references.
    fn expect_locals(&mut self) {
        if !std::mem::replace(&mut self.expects_locals, true) {
            self.env.expect_locals(self.steps as usize * 4);
        }
    }
}
