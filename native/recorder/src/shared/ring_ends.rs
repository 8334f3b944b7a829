//! The two ends of a ring in a mapping, which lasts until both are dropped.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use calltape_format::ring::file::{self as layout, Checkpoint, HEADER_WORDS};

use crate::clock::Counter;
use crate::mapping::Mapping;
use crate::ring::{self, Consumer, Producer};

/// Words of a ring's header that recovery ignores.
const QUICK_UNTIL_AT: usize = layout::HEAD_AT + 1;
const TAIL_AT: usize = 64;

struct Memory {
    words: Mapping,
    is_retired: AtomicBool,
}

/// It holds what its next owner has to know.
pub(crate) struct ProducerEnd {
    pub producer: Producer,
    /// Of the run that the ring's last event belongs to.
    pub ticket: u64,
    /// The writer is woken when this many words have been written.
    pub wake_at: u64,
    /// Up to here, writing takes no waiting, no waking and no wrapping round the ring's end. It lies in the ring's
    /// header, so that it is zero for a ring whose file has lost it.
    pub quick_until: &'static AtomicU64,
    /// Nothing if events must ask the recorder about limits or for the time.
    pub counter: Option<Counter>,
    memory: Arc<Memory>,
}

/// The writer has it.
pub(crate) struct ConsumerEnd {
    pub consumer: Consumer,
    pub checkpoint: Checkpoint,
    older_checkpoint: usize,
    memory: Arc<Memory>,
}

/// Takes zeroed words: a ring's header, then its slots.
#[allow(unsafe_code)]
pub(crate) fn ring_over(words: Mapping) -> (ProducerEnd, ConsumerEnd) {
    let memory = Arc::new(Memory { words, is_retired: AtomicBool::new(false) });
    // SAFETY: the references are kept only in the two ends, each of which holds the mapping.
    let words: &'static [AtomicU64] = unsafe { &*std::ptr::from_ref(&memory.words[..]) };
    let (header, slots) = words.split_at(HEADER_WORDS);
    header[layout::CAPACITY_AT].store(slots.len() as u64, Release);
    let (producer, consumer) = ring::over(&header[layout::HEAD_AT], &header[TAIL_AT], slots);
    let (wake_at, quick_until) = (slots.len() as u64 / 4, &header[QUICK_UNTIL_AT]);
    (
        ProducerEnd { producer, ticket: 0, wake_at, quick_until, counter: None, memory: Arc::clone(&memory) },
        ConsumerEnd { consumer, checkpoint: Checkpoint::default(), older_checkpoint: 0, memory },
    )
}

impl Memory {
    fn is_blank(&self) -> bool {
        self.words[layout::CAPACITY_AT].load(Acquire) != (self.words.len() - HEADER_WORDS) as u64
    }
}

impl ProducerEnd {
    /// False once what is written here would not outlive the JVM.
    pub fn is_current(&self) -> bool {
        !self.memory.is_retired.load(Relaxed) && !self.memory.is_blank()
    }
}

impl ConsumerEnd {
    pub fn store_checkpoint(&mut self) {
        let slots = &self.memory.words[layout::CHECKPOINTS_AT[self.older_checkpoint]..];
        slots.iter().zip(self.checkpoint.to_words()).for_each(|(slot, word)| slot.store(word, Release));
        self.older_checkpoint ^= 1;
    }

    /// Whether its contents are gone.
    pub fn is_blank(&self) -> bool {
        self.memory.is_blank()
    }

    pub fn blank(&self) {
        self.retire();
        self.memory.words.blank();
    }

    /// Has the producer take another ring. One that is just then within an event needs to be told again.
    pub fn retire(&self) {
        self.memory.is_retired.store(true, Relaxed);
        self.memory.words[QUICK_UNTIL_AT].store(0, Relaxed);
    }

    /// Whether the other end is gone, so that nothing more can come.
    pub fn is_alone(&mut self) -> bool {
        Arc::get_mut(&mut self.memory).is_some()
    }
}
