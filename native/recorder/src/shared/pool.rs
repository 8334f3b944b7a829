//! The bounded supply of rings. The writer makes them, so that no application thread writes to a file.
//!
//! A thread starts with a small ring, and trades it for a large one once it has proved busy. Threads for which none is
//! left take turns on one common ring, which is slower but loses nothing.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use calltape_format::ring::file::MAX_CAPACITY_WORDS;
use crossbeam_queue::SegQueue;

use super::ring_ends::ProducerEnd;

pub(crate) const SMALL_WORDS: usize = 1 << 15;
pub(crate) const LARGE_WORDS: usize = MAX_CAPACITY_WORDS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RingKind {
    /// Recovery expects it first.
    Definitions,
    Small,
    Large,
    Common,
    /// Kept free for a [stall](super::stall).
    ForStall,
}

impl RingKind {
    pub const ALL: [RingKind; 5] = [Self::Definitions, Self::Small, Self::Large, Self::Common, Self::ForStall];

    pub fn words(self) -> usize {
        if matches!(self, Self::Large | Self::Common) { LARGE_WORDS } else { SMALL_WORDS }
    }

    pub fn most(self) -> usize {
        match self {
            Self::Definitions | Self::Common | Self::ForStall => 1,
            Self::Small => 96,
            Self::Large => 4,
        }
    }
}

#[derive(Default)]
pub(crate) struct Pool([Stock; RingKind::ALL.len()]);

#[derive(Default)]
struct Stock {
    free: SegQueue<ProducerEnd>,
    waiting_threads: AtomicUsize,
    is_exhausted: AtomicBool,
}

impl Pool {
    /// The ring may still hold events; its next owner writes after them.
    pub fn put(&self, kind: RingKind, ring: ProducerEnd) {
        if ring.is_current() {
            self.0[kind as usize].free.push(ring);
        }
    }

    pub fn take_if_free(&self, kind: RingKind) -> Option<ProducerEnd> {
        std::iter::from_fn(|| self.0[kind as usize].free.pop()).find(ProducerEnd::is_current)
    }

    /// Returns whether that is the last word: it has found a ring, or no more will be made.
    pub fn try_take(&self, kind: RingKind, ring: &mut Option<ProducerEnd>) -> bool {
        let is_exhausted = self.0[kind as usize].is_exhausted.load(Acquire);
        *ring = self.take_if_free(kind);
        ring.is_some() || is_exhausted
    }

    /// Counts the thread among those for which the writer makes a ring, while it waits.
    pub fn queue_for(&self, kind: RingKind, wait: impl FnOnce()) {
        let waiting_threads = &self.0[kind as usize].waiting_threads;
        waiting_threads.fetch_add(1, Relaxed);
        wait();
        waiting_threads.fetch_sub(1, Relaxed);
    }

    /// One of each small kind is made ahead of time.
    pub fn lacks(&self, kind: RingKind) -> bool {
        let (stock, ahead) = (&self.0[kind as usize], kind.words() == SMALL_WORDS);
        stock.free.len() < stock.waiting_threads.load(Relaxed) + usize::from(ahead)
    }

    /// Says whether it is of use to wait for more.
    pub fn set_exhausted(&self, kind: RingKind, is_exhausted: bool) {
        self.0[kind as usize].is_exhausted.store(is_exhausted, Release);
    }

    pub fn clear(&self) {
        self.0.iter().for_each(|stock| while stock.free.pop().is_some() {});
    }
}
