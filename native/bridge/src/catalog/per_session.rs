//! What one session has found out about an entry that all sessions share. The next session finds it empty, so attaching
//! again takes no new tables.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Tells sessions apart. None is zero.
#[derive(Clone, Copy)]
pub struct Serial(u32);

impl Serial {
    pub fn draw() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Serial(LAST.fetch_add(1, Relaxed) as u32 + 1)
    }
}

#[derive(Default)]
pub struct PerSession(AtomicU64);

impl PerSession {
    #[inline(always)]
    pub fn get(&self, session: Serial) -> Option<u32> {
        let word = self.0.load(Acquire);
        ((word >> 32) as u32 == session.0).then_some(word as u32)
    }

    pub fn set(&self, session: Serial, value: u32) {
        self.0.store(u64::from(session.0) << 32 | u64::from(value), Release);
    }

    /// Threads that come at once each run `find`, and none waits for another.
    #[inline(always)]
    pub fn get_or(&self, session: Serial, find: impl FnOnce() -> u32) -> u32 {
        self.get(session).unwrap_or_else(|| {
            let value = find();
            self.set(session, value);
            value
        })
    }
}
