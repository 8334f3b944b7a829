//! The part of a method's plan that a plain entry needs, in one word of a flat table.
//!
//! ```text
//!  28      27 25   24             23    20 19         0
//! | set  | count | has receiver | result | five slots |
//! ```

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use calltape_format::MethodId;
use calltape_format::ring::PlainValues;

use super::{CallPlan, Slot};

/// Methods with higher ids take a slower way. Only the pages that are used take memory.
const METHODS: usize = 1 << 20;

pub struct PlainPlans(Box<[AtomicU32; METHODS]>);

#[derive(Clone, Copy)]
pub struct PlainPlan(u32);

impl PlainPlans {
    pub fn new() -> Self {
        PlainPlans(bytemuck::zeroed_box())
    }

    /// All methods take the slower way from now on.
    pub fn release(&self) {
        crate::platform::discard(&self.0[..]);
    }

    /// Call it once the method is defined on the tape.
    pub fn add(&self, method: MethodId, plan: &CallPlan) {
        let Some((entry, slots)) = self.0.get(method.0 as usize).zip(plan.plain_slots()) else { return };
        let positions = plan.positions();
        let all = slots.operands.iter().chain([&slots.result]).rfold(0, |word, slot| word << 4 | *slot as u32);
        entry.store(1 << 28 | (positions.len() as u32) << 25 | u32::from(positions.start == 0) << 24 | all, Release);
    }

    #[inline(always)]
    pub fn get(&self, method: MethodId) -> Option<PlainPlan> {
        Some(PlainPlan(self.0.get(method.0 as usize)?.load(Acquire))).filter(|plan| plan.0 != 0)
    }
}

impl PlainPlan {
    /// Takes the receiver's bits and the arguments', with zero for those that the method lacks.
    #[inline(always)]
    pub fn values<const N: usize>(self, bits: [i64; N]) -> Option<PlainValues<N>> {
        let values = std::array::from_fn(|position| (Slot::recipe(self.0 >> (4 * position)), bits[position]));
        PlainValues::new(values, self.0 >> 24 & 1 != 0, (self.0 >> 25 & 7) as u8)
    }

    /// The number of the result's slot.
    #[inline(always)]
    pub fn result(self) -> u32 {
        self.0 >> 20 & 15
    }
}
