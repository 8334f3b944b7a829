//! The part of a method's plan that a plain entry needs, in one word of a flat table.
//!
//! ```text
//!  29      28     27 25   24             23    20 19         0
//! | floor | set  | count | has receiver | result | five slots |
//! ```

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use calltape_format::MethodId;
use calltape_format::ring::PlainValues;

use super::{CallPlan, Slot};

/// Methods with higher ids take a slower way. Only the pages that are used take memory.
const METHODS: usize = 1 << 20;

static PLANS: [AtomicU32; METHODS] = [const { AtomicU32::new(0) }; METHODS];
/// No method from here on has a plan.
static END: AtomicUsize = AtomicUsize::new(0);

/// The table is the latest session's.
pub struct PlainPlans(());

#[derive(Clone, Copy)]
pub struct PlainPlan(u32);

impl PlainPlans {
    pub fn new() -> Self {
        PLANS[..END.swap(0, Relaxed)]
            .iter()
            .filter(|plan| plan.load(Relaxed) != 0)
            .for_each(|plan| plan.store(0, Relaxed));
        PlainPlans(())
    }

    /// Call it once the method is defined on the tape, and only while that is being written.
    pub fn add(&self, method: MethodId, plan: &CallPlan) {
        let Some((entry, slots)) = PLANS.get(method.0 as usize).zip(plan.plain_slots()) else { return };
        END.fetch_max(method.0 as usize + 1, Relaxed);
        let positions = plan.positions();
        let all = slots.operands.iter().chain([&slots.result]).rfold(0, |word, slot| word << 4 | *slot as u32);
        let flags = plan.floor() << 29 | 1 << 28;
        entry.store(flags | (positions.len() as u32) << 25 | u32::from(positions.start == 0) << 24 | all, Release);
    }

    #[inline(always)]
    pub fn get(&self, method: MethodId) -> Option<PlainPlan> {
        Some(PlainPlan(PLANS.get(method.0 as usize)?.load(Acquire))).filter(|plan| plan.0 != 0)
    }
}

impl PlainPlan {
    /// Takes the receiver's bits and the arguments', with zero for those that the method lacks.
    #[inline(always)]
    pub fn values<const N: usize>(self, bits: [i64; N]) -> Option<PlainValues<N>> {
        let values = std::array::from_fn(|position| (Slot::recipe(self.0 >> (4 * position)), bits[position]));
        PlainValues::new(values, self.0 >> 24 & 1 != 0, (self.0 >> 25 & 7) as u8)
    }

    /// See [`CallPlan::floor`].
    #[inline(always)]
    pub fn floor(self) -> u32 {
        self.0 >> 29
    }

    /// The number of the result's slot.
    #[inline(always)]
    pub fn result(self) -> u32 {
        self.0 >> 20 & 15
    }
}
