//! A lock-free queue of words from one producer to one consumer. `tests/loom.rs` checks its memory ordering.

#[cfg(not(loom))]
pub use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

#[cfg(loom)]
pub use loom::sync::atomic::AtomicU64;

/// Head and tail count all the words ever pushed and released, so they never wrap.
#[derive(Clone, Copy)]
struct Ring {
    head: &'static AtomicU64,
    tail: &'static AtomicU64,
    slots: &'static [AtomicU64],
}

impl Ring {
    /// The slots for `length` words from `position` on: those before the ring's end, and those after it.
    #[inline(always)]
    fn stretch(&self, position: u64, length: usize) -> (&'static [AtomicU64], &'static [AtomicU64]) {
        let to_end = &self.slots[position as usize & (self.slots.len() - 1)..];
        let before_end = length.min(to_end.len());
        (&to_end[..before_end], &self.slots[..length - before_end])
    }
}

/// Makes a ring over zeroed memory. The number of slots must be a power of two.
pub fn over(head: &'static AtomicU64, tail: &'static AtomicU64, slots: &'static [AtomicU64]) -> (Producer, Consumer) {
    assert!(slots.len().is_power_of_two());
    let ring = Ring { head, tail, slots };
    (Producer { ring, head: 0, room_until: slots.len() as u64 }, Consumer { ring })
}

pub struct Producer {
    ring: Ring,
    /// Ahead of the ring's head by what is written but not published.
    head: u64,
    /// Follows the tail loosely, so that most pushes read nothing that the consumer writes.
    room_until: u64,
}

impl Producer {
    pub fn capacity(&self) -> usize {
        self.ring.slots.len()
    }

    /// How many words were ever written.
    #[inline(always)]
    pub fn written(&self) -> u64 {
        self.head
    }

    #[inline(always)]
    pub fn has_room(&mut self, length: usize) -> bool {
        let end = self.head + length as u64;
        if end > self.room_until {
            self.follow_tail();
        }
        end <= self.room_until
    }

    fn follow_tail(&mut self) {
        self.room_until = self.ring.tail.load(Acquire).wrapping_add(self.capacity() as u64);
    }

    /// Writes words that [`Self::has_room`] has found room for. The consumer does not see them yet.
    #[inline(always)]
    pub fn write(&mut self, words: impl IntoIterator<Item = u64>) {
        let (slots, mut head) = (self.ring.slots, self.head);
        words.into_iter().for_each(|word| {
            slots[head as usize & (slots.len() - 1)].store(word, Relaxed);
            head += 1;
        });
        debug_assert!(head <= self.room_until);
        self.head = head;
    }

    /// Up to where words can be written in place: there is room for them, and they lie before the ring's end.
    pub fn unbroken_room(&mut self) -> u64 {
        self.follow_tail();
        self.room_until.min((self.head + 1).next_multiple_of(self.capacity() as u64))
    }

    /// The slots from the next one to the ring's end. Only those within [`Self::unbroken_room`] may be written.
    #[inline(always)]
    pub fn next_slots(&self) -> &'static [AtomicU64] {
        &self.ring.slots[self.head as usize & (self.capacity() - 1)..]
    }

    /// Counts this many of the [`Self::next_slots`] as written.
    #[inline(always)]
    pub fn advance(&mut self, words: usize) {
        self.head += words as u64;
        debug_assert!(self.head <= self.room_until);
    }

    /// One store makes all that was written visible, so a half-written record never is.
    #[inline(always)]
    pub fn publish(&mut self) {
        self.ring.head.store(self.head, Release);
    }
}

const LINE_WORDS: usize = 8;
const CLAIMED_AHEAD: usize = 16 * LINE_WORDS;

/// Gets ready to write further on, by as many words as these.
#[inline(always)]
pub fn claim_ahead_of(slots: &[AtomicU64]) {
    for line in slots.chunks(LINE_WORDS) {
        claim_cache_line(line.as_ptr().wrapping_add(CLAIMED_AHEAD));
    }
}

/// The consumer's core read this slot last. Without this the store to it misses, and JNI's fence waits for the store.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn claim_cache_line(slot: *const AtomicU64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no memory and cannot fault. Processors without it take it for a no-op.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) slot, options(nostack, preserves_flags, readonly));
    }
}

pub struct Consumer {
    ring: Ring,
}

impl Consumer {
    /// Appends all that is published and not yet released. It stays in the ring. Memory that someone else has changed
    /// may give anything, or nothing.
    pub fn peek(&self, out: &mut Vec<u64>) {
        let tail = self.released();
        let length = Some(self.published().wrapping_sub(tail) as usize).filter(|it| *it <= self.ring.slots.len());
        let (before_end, after_end) = self.ring.stretch(tail, length.unwrap_or(0));
        for slots in [before_end, after_end] {
            out.extend(slots.iter().map(|slot| slot.load(Relaxed)));
        }
    }

    /// How many words were ever published.
    pub fn published(&self) -> u64 {
        self.ring.head.load(Acquire)
    }

    pub fn released(&self) -> u64 {
        self.ring.tail.load(Relaxed)
    }

    pub fn has_words(&self) -> bool {
        self.published() != self.released()
    }

    /// Lets the producer overwrite everything before `tail`.
    pub fn release_to(&mut self, tail: u64) {
        self.ring.tail.store(tail, Release);
    }
}
