//! The bounded supply of rings.
//!
//! A thread starts with a small ring, and trades it for a large one once it has proved busy. Threads for which none is
//! left take turns on one shared ring, which is slower but loses nothing.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use calltape_format::ring::file::MAX_CAPACITY_WORDS;
use crossbeam_queue::SegQueue;

use crate::clock::Counter;
use crate::ring::Producer;
use crate::rings_file::{Drain, RingsFile};

pub(crate) const SMALL_WORDS: usize = 1 << 15;
pub(crate) const LARGE_WORDS: usize = MAX_CAPACITY_WORDS;
const SMALL_RINGS: usize = 96;
const LARGE_RINGS: usize = 4;

/// The producing end of a ring, with what its next owner has to know.
pub(crate) struct Feed {
    pub producer: Producer,
    /// Of the run that the ring's last event belongs to.
    pub ticket: u64,
    /// The writer is woken when this many words have been written.
    pub wake_at: u64,
    /// Up to here, writing takes no waiting, no waking and no wrapping round the ring's end.
    pub quick_until: u64,
    /// Nothing if events must ask the recorder about limits or for the time.
    pub counter: Option<Counter>,
}

struct Stock {
    free: SegQueue<Feed>,
    unmade: AtomicUsize,
}

pub(crate) struct Pool {
    pub file: RingsFile,
    /// Rings that the writer has not adopted yet.
    pub new_drains: SegQueue<Drain>,
    stocks: [Stock; 2],
}

impl Pool {
    pub fn new(file: RingsFile) -> Self {
        let stock = |rings| Stock { free: SegQueue::new(), unmade: AtomicUsize::new(rings) };
        let stocks = [stock(SMALL_RINGS), stock(LARGE_RINGS)];
        Pool { file, new_drains: SegQueue::new(), stocks }
    }

    /// Returns nothing if all rings of that size are taken.
    pub fn borrow(&self, capacity_words: usize) -> io::Result<Option<Feed>> {
        let stock = self.stock(capacity_words);
        if let Some(feed) = stock.free.pop() {
            return Ok(Some(feed));
        }
        let may_make = stock.unmade.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1));
        may_make.ok().map(|_| self.make(capacity_words)).transpose()
    }

    /// The ring may still hold events; its next owner writes after them.
    pub fn give_back(&self, feed: Feed) {
        self.stock(feed.producer.capacity()).free.push(feed);
    }

    /// Makes a ring that does not count against the stock.
    pub fn make(&self, capacity_words: usize) -> io::Result<Feed> {
        let (producer, drain) = self.file.add_ring(capacity_words)?;
        self.new_drains.push(drain);
        Ok(Feed { producer, ticket: 0, wake_at: capacity_words as u64 / 4, quick_until: 0, counter: None })
    }

    fn stock(&self, capacity_words: usize) -> &Stock {
        &self.stocks[usize::from(capacity_words > SMALL_WORDS)]
    }
}
