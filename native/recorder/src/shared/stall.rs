//! A thread that has waited for the writer in vain declares a **stall**, which lasts until the writer finishes a pass.
//!
//! Meanwhile nobody waits: recordings hold their open calls and drop those that end. What must still be written to keep
//! a tree right goes to two rings that are kept for this.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

#[derive(Default)]
pub(crate) struct Stall {
    is_on: AtomicBool,
    has_happened: AtomicBool,
    dropped_calls: AtomicU64,
}

impl Stall {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub fn has_happened(&self) -> bool {
        self.has_happened.load(Relaxed)
    }

    /// Returns false if it was on already.
    pub fn begin(&self) -> bool {
        let is_new = !self.is_on.swap(true, Relaxed);
        if is_new {
            self.has_happened.store(true, Relaxed);
        }
        is_new
    }

    /// If it was on, returns how many calls it has dropped.
    pub fn end(&self) -> Option<u64> {
        self.is_on.swap(false, Relaxed).then(|| self.dropped_calls.swap(0, Relaxed))
    }

    pub fn count_dropped_call(&self) {
        self.dropped_calls.fetch_add(1, Relaxed);
    }

    pub fn dropped_calls(&self) -> u64 {
        self.dropped_calls.load(Relaxed)
    }
}
