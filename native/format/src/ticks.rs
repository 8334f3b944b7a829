//! The unit of time in rings.

/// Nanoseconds for one tick of the recorder's clock, times 2^32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickRate(pub u64);

impl TickRate {
    pub const NANOSECONDS: TickRate = TickRate(1 << 32);

    #[inline(always)]
    pub fn to_ns(self, ticks: u64) -> u64 {
        ((u128::from(ticks) * u128::from(self.0)) >> 32) as u64
    }
}
