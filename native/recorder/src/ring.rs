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
            self.room_until = self.ring.tail.load(Acquire) + self.capacity() as u64;
        }
        end <= self.room_until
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

    /// The same for a record in two parts. It is quicker, except at the ring's end.
    #[inline(always)]
    pub fn write_parts(&mut self, first: [u64; 2], rest: &[[u8; 8]]) {
        let (slots, start) = (self.ring.slots, self.head as usize & (self.capacity() - 1));
        let rest = rest.iter().map(|word| u64::from_le_bytes(*word));
        let Some([head, ticks, values @ ..]) = slots.get(start..start + 2 + rest.len()) else {
            return self.write(first.into_iter().chain(rest));
        };
        head.store(first[0], Relaxed);
        ticks.store(first[1], Relaxed);
        values.iter().zip(rest).for_each(|(slot, word)| slot.store(word, Relaxed));
        self.head += 2 + values.len() as u64;
        for line in 0..values.len().div_ceil(LINE_WORDS) {
            claim_cache_line(&slots[(start + CLAIMED_AHEAD + (line + 1) * LINE_WORDS) & (slots.len() - 1)]);
        }
    }

    /// The next `N` slots, to write in place, if that many are free before the ring's end.
    #[inline(always)]
    pub fn free_slots<const N: usize>(&mut self) -> Option<&'static [AtomicU64; N]> {
        self.ring.slots[self.head as usize & (self.capacity() - 1)..].first_chunk().filter(|_| self.has_room(N))
    }

    /// Counts this many of the [`Self::free_slots`] as written.
    #[inline(always)]
    pub fn advance(&mut self, words: usize) {
        self.head += words as u64;
    }

    /// One store makes all that was written visible, so a half-written record never is.
    #[inline(always)]
    pub fn publish(&mut self) {
        self.ring.head.store(self.head, Release);
        claim_cache_line(&self.ring.slots[(self.head as usize + CLAIMED_AHEAD) & (self.capacity() - 1)]);
    }
}

const LINE_WORDS: usize = 8;
const CLAIMED_AHEAD: usize = 16 * LINE_WORDS;

/// The consumer's core read this slot last. Without this the store to it misses, and JNI's fence waits for the store.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn claim_cache_line(slot: &AtomicU64) {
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
    /// Appends all that is published and not yet released. It stays in the ring.
    pub fn peek(&self, out: &mut Vec<u64>) {
        let tail = self.ring.tail.load(Relaxed);
        let (before_end, after_end) = self.ring.stretch(tail, (self.ring.head.load(Acquire) - tail) as usize);
        for slots in [before_end, after_end] {
            out.extend(slots.iter().map(|slot| slot.load(Relaxed)));
        }
    }

    /// Lets the producer overwrite everything before `tail`.
    pub fn release_to(&mut self, tail: u64) {
        self.ring.tail.store(tail, Release);
    }
}
