//! The part of a method's plan that a quick entry needs, in one word of a flat table.
//!
//! ```text
//!  39    38    37          36      35 33   32             29    25 24         0
//! | set | own | takes key | floor | count | has receiver | result | five slots |
//! ```

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use calltape_format::MethodId;
use calltape_format::ring::PlainValues;
use calltape_values::Slot;

use super::{CallPlan, POSITIONS};

/// Methods with higher ids take a slower way. Only the pages that are used take memory.
const METHODS: usize = 1 << 20;

static PLANS: [AtomicU64; METHODS] = [const { AtomicU64::new(0) }; METHODS];
/// No method from here on has a plan.
static END: AtomicUsize = AtomicUsize::new(0);

/// The table is the latest session's.
pub struct QuickPlans(());

#[derive(Clone, Copy)]
pub struct QuickPlan(u64);

impl QuickPlans {
    pub fn new() -> Self {
        PLANS[..END.swap(0, Relaxed)]
            .iter()
            .filter(|plan| plan.load(Relaxed) != 0)
            .for_each(|plan| plan.store(0, Relaxed));
        QuickPlans(())
    }

    /// Call it once the method is defined on the tape, and only while that is being written.
    pub fn add(&self, method: MethodId, plan: &CallPlan) {
        let Some((entry, slots)) = PLANS.get(method.0 as usize).zip(plan.quick_slots()) else { return };
        END.fetch_max(method.0 as usize + 1, Relaxed);
        let positions = plan.positions();
        let all = slots.operands.iter().chain([&slots.result]).rfold(0, |word, slot| word << Slot::BITS | *slot as u64);
        let takes_key = plan.clue.is_by_name();
        let flags = 1 << 39 | u64::from(plan.is_own) << 38 | u64::from(takes_key) << 37 | u64::from(plan.floor()) << 36;
        entry.store(flags | (positions.len() as u64) << 33 | u64::from(positions.start == 0) << 32 | all, Release);
    }

    #[inline(always)]
    pub fn get(&self, method: MethodId) -> Option<QuickPlan> {
        Some(QuickPlan(PLANS.get(method.0 as usize)?.load(Acquire))).filter(|plan| plan.0 != 0)
    }
}

impl QuickPlan {
    /// Takes the receiver's bits and the arguments', with zero for those that the method lacks.
    #[inline(always)]
    pub fn values<const N: usize>(self, bits: [i64; N]) -> Option<PlainValues<N>> {
        let values = std::array::from_fn(|position| (Slot::recipe(self.slot(position)), bits[position]));
        PlainValues::new(values, self.0 >> 32 & 1 != 0, (self.0 >> 33 & 7) as u8)
    }

    /// See [`CallPlan::floor`].
    #[inline(always)]
    pub fn floor(self) -> u32 {
        (self.0 >> 36 & 1) as u32
    }

    #[inline(always)]
    pub fn takes_key(self) -> bool {
        self.0 >> 37 & 1 != 0
    }

    #[inline(always)]
    pub fn is_own(self) -> bool {
        self.0 >> 38 & 1 != 0
    }

    /// See [`CallPlan::positions`].
    #[inline(always)]
    pub fn positions(self) -> std::ops::Range<usize> {
        let first = (!self.0 >> 32 & 1) as usize;
        first..first + (self.0 >> 33 & 7) as usize
    }

    /// Its number is in the low bits.
    #[inline(always)]
    pub fn slot(self, position: usize) -> u32 {
        (self.0 >> (Slot::BITS * position)) as u32
    }

    /// The number of the result's slot.
    #[inline(always)]
    pub fn result(self) -> u32 {
        self.slot(POSITIONS) % (1 << Slot::BITS)
    }
}
