//! The bounded supply of rings. The writer makes them, so that no application thread writes to a file.
//!
//! A thread starts with a small ring, and trades it for a large one once it has proved busy. Threads for which none is
//! left take turns on one shared ring, which is slower but loses nothing.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use calltape_format::ring::file::MAX_CAPACITY_WORDS;
use crossbeam_queue::SegQueue;

use crate::Recorder;
use crate::ring_ends::Feed;

pub(crate) const SMALL_WORDS: usize = 1 << 15;
pub(crate) const LARGE_WORDS: usize = MAX_CAPACITY_WORDS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RingKind {
    /// Recovery expects it first.
    Definitions,
    Small,
    Large,
    Shared,
    /// For a [stall](crate::waiting).
    Spill,
}

impl RingKind {
    pub const ALL: [RingKind; 5] = [Self::Definitions, Self::Small, Self::Large, Self::Shared, Self::Spill];

    pub fn words(self) -> usize {
        if matches!(self, Self::Large | Self::Shared) { LARGE_WORDS } else { SMALL_WORDS }
    }

    pub fn most(self) -> usize {
        match self {
            Self::Definitions | Self::Shared | Self::Spill => 1,
            Self::Small => 96,
            Self::Large => 4,
        }
    }
}

#[derive(Default)]
pub(crate) struct Pool([Stock; RingKind::ALL.len()]);

#[derive(Default)]
struct Stock {
    free: SegQueue<Feed>,
    waiting_threads: AtomicUsize,
    is_exhausted: AtomicBool,
}

impl Pool {
    /// The ring may still hold events; its next owner writes after them.
    pub fn put(&self, kind: RingKind, feed: Feed) {
        if feed.is_current() {
            self.0[kind as usize].free.push(feed);
        }
    }

    pub fn take_if_free(&self, kind: RingKind) -> Option<Feed> {
        std::iter::from_fn(|| self.0[kind as usize].free.pop()).find(Feed::is_current)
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

impl Stock {
    /// Returns whether that is the last word.
    fn try_take(&self, feed: &mut Option<Feed>) -> bool {
        let is_exhausted = self.is_exhausted.load(Acquire);
        *feed = std::iter::from_fn(|| self.free.pop()).find(Feed::is_current);
        feed.is_some() || is_exhausted
    }
}

impl Recorder {
    /// Returns nothing if all rings of that kind are taken, or the writer does not answer.
    pub(crate) fn take_ring(&self, kind: RingKind) -> Option<Feed> {
        let (stock, mut feed) = (&self.pool.0[kind as usize], None);
        if self.is_running() && !stock.try_take(&mut feed) {
            stock.waiting_threads.fetch_add(1, Relaxed);
            self.await_writer(|_| stock.try_take(&mut feed));
            stock.waiting_threads.fetch_sub(1, Relaxed);
        }
        feed
    }

    /// Gives up a ring whose file is lost, and waits for the writer to make another file.
    pub(crate) fn drop_if_outdated(&self, feed: &mut Option<Feed>) {
        if feed.take_if(|feed| !feed.is_current()).is_some() {
            self.await_pass();
        }
    }

    /// For the rings that threads take turns on.
    pub(crate) fn renew<'a>(&self, feed: &'a mut Option<Feed>, kind: RingKind) -> Option<&'a mut Feed> {
        self.drop_if_outdated(feed);
        *feed = feed.take().or_else(|| self.take_ring(kind));
        feed.as_mut()
    }
}
