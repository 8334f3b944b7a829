//! What one run has done that has no sibling of its own, and so stands for siblings of the other run.

use rustc_hash::FxHashMap;

/// Calls by the signs of their methods, and writes by those of their fields.
#[derive(Clone, Default)]
pub(super) struct Credit {
    calls: Sums,
    writes: Sums,
    /// Some of it was only counted. The rest is recorded, but not compared.
    pub has_counts: bool,
    pub has_counted_throws: bool,
}

#[derive(Clone, Default)]
struct Sums {
    by_sign: FxHashMap<u64, u64>,
    total: u64,
}

/// What a budget would count a sibling as.
#[derive(Clone, Copy)]
pub(super) enum Deed {
    Call(u64),
    Write(u64),
    Catch,
}

impl Sums {
    fn get(&self, sign: u64) -> u64 {
        self.by_sign.get(&sign).copied().unwrap_or(0)
    }

    fn add(&mut self, sign: u64, count: u64) {
        // Only a forged tape comes near the bound.
        let count = count.min(u64::MAX - self.total);
        *self.by_sign.entry(sign).or_default() += count;
        self.total += count;
    }

    /// Takes from both what they have in common.
    fn settle(&mut self, other: &mut Sums) {
        if self.by_sign.len() > other.by_sign.len() {
            return other.settle(self);
        }
        self.by_sign.retain(|sign, own| {
            let Some(others) = other.by_sign.get_mut(sign) else { return true };
            let common = (*own).min(*others);
            (*own, *others) = (*own - common, *others - common);
            (self.total, other.total) = (self.total - common, other.total - common);
            *own > 0
        });
    }
}

impl Credit {
    pub fn is_empty(&self) -> bool {
        self.calls.total == 0 && self.writes.total == 0 && !self.has_counted_throws
    }

    pub fn calls(&self) -> u64 {
        self.calls.total
    }

    pub fn add(&mut self, deed: Deed, count: u64) {
        match deed {
            Deed::Call(sign) => self.calls.add(sign, count),
            Deed::Write(sign) => self.writes.add(sign, count),
            Deed::Catch => {}
        }
    }

    pub fn append(&mut self, more: &Credit) {
        more.calls.by_sign.iter().for_each(|(&sign, &count)| self.calls.add(sign, count));
        more.writes.by_sign.iter().for_each(|(&sign, &count)| self.writes.add(sign, count));
        self.has_counts |= more.has_counts;
        self.has_counted_throws |= more.has_counted_throws;
    }

    pub fn has(&self, deed: Deed) -> bool {
        match deed {
            Deed::Call(sign) => self.calls.get(sign) > 0,
            Deed::Write(sign) => self.writes.get(sign) > 0,
            Deed::Catch => self.has_counted_throws,
        }
    }

    pub fn has_all_calls_of(&self, other: &Credit) -> bool {
        other.calls.by_sign.iter().all(|(&sign, &count)| self.calls.get(sign) >= count)
    }

    /// Takes from both what they have in common.
    pub fn settle(&mut self, other: &mut Credit) {
        self.calls.settle(&mut other.calls);
        self.writes.settle(&mut other.writes);
    }
}
