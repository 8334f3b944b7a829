//! A Java thread on its carrier, for the length of one event.

use std::cell::RefCell;

use calltape_format::MethodId;
use calltape_jvm::Env;
use calltape_recorder::{Emitter, Recording, ThreadRing};

use super::Context;
use crate::catalog::CallPlan;
use crate::read::{Memory, Operand, Values};
use crate::threads::{Counting, RecordingState, State};

thread_local! {
    /// It belongs to the OS thread, whichever virtual thread that carries.
    static RING: RefCell<ThreadRing> = const { RefCell::new(ThreadRing::new()) };
}

/// Does nothing if this thread is within an event already.
#[inline(always)]
pub(super) fn with_emitter<T>(
    context: &Context,
    recording: &mut Recording,
    work: impl FnOnce(Emitter<'_>) -> Option<T>,
) -> Option<T> {
    let run = move |thread_ring: &RefCell<ThreadRing>| {
        work(Emitter {
            recorder: context.catalog.recorder,
            thread_ring: &mut *thread_ring.try_borrow_mut().ok()?,
            recording,
        })
    };
    RING.try_with(run).ok()?
}

pub struct Thread<'a, 'b> {
    pub emitter: Emitter<'b>,
    pub state: &'b mut State,
    pub counting: &'b mut Option<Box<Counting>>,
    pub values: Values<'a, 'b>,
    pub context: &'static Context,
}

impl<'a> Thread<'a, '_> {
    /// Does nothing if this thread is within an event already.
    #[inline(always)]
    pub fn run<T>(
        (env, context): (Env<'a>, &'static Context),
        RecordingState { recording, state }: &mut RecordingState,
        (memory, counting): (Option<&Memory>, &mut Option<Box<Counting>>),
        work: impl FnOnce(&mut Thread<'a, '_>) -> T,
    ) -> Option<T> {
        let are_veiled = memory.is_none() && state.is_reading_secret();
        let values = Values { reader: context.reader(env), memory, is_near_own_code: true, are_veiled };
        with_emitter(context, recording, |emitter| {
            let mut thread = Thread { emitter, state, counting, values, context };
            let result = work(&mut thread);
            thread.settle();
            thread.mark_lost_steps();
            Some(result)
        })
    }

    #[inline(always)]
    pub fn env(&self) -> Env<'a> {
        self.values.reader.env
    }

    #[inline(always)]
    pub fn call_plan(&self, method: MethodId, receiver: Operand<'a>) -> &'static CallPlan {
        self.context.catalog.call_plan(self.env(), method, receiver.object())
    }

    /// Puts a method that has no receiver on the tape, unless it is there.
    pub fn define(&self, method: MethodId) {
        self.call_plan(method, Operand::NULL);
    }
}
