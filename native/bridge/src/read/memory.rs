//! The memory in which the probe fills snapshots: a block for each value of an event.

use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_queue::SegQueue;

use crate::catalog::POSITIONS;

/// A block is aligned to this, so the probe can tell from an address how much room is left. Its last word has flags for the value's description.
pub const BLOCK_BYTES: usize = 8192;
/// From one value's copy to the next one's. They begin ever later in their blocks, so as not to compete for cache sets.
pub const STRIDE_BYTES: usize = BLOCK_BYTES + 192;
const WORD: usize = size_of::<u64>();

/// Five megabytes, for more threads than there are rings. Further threads that record at once have their values read through JNI.
static UNMADE: AtomicUsize = AtomicUsize::new(128);
static FREE: SegQueue<Blocks> = SegQueue::new();

#[repr(C, align(8192))]
struct Words([u64; POSITIONS * BLOCK_BYTES / WORD]);
const _: () = assert!(align_of::<Words>() == BLOCK_BYTES);

/// They are never freed.
#[repr(transparent)]
struct Blocks(NonNull<Words>);

// SAFETY: the memory has no other owner.
unsafe impl Send for Blocks {}

/// The probe writes to it only while it finds its address in the thread's handle, and while its thread is in Java.
#[repr(transparent)]
pub struct Memory(Blocks);

impl Memory {
    /// Returns nothing if all is taken.
    pub fn borrow() -> Option<Self> {
        let make = || {
            UNMADE.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).ok()?;
            // SAFETY: the size is not zero.
            NonNull::new(unsafe { std::alloc::alloc_zeroed(std::alloc::Layout::new::<Words>()) }.cast()).map(Blocks)
        };
        FREE.pop().or_else(make).map(Memory)
    }

    /// For the probe.
    pub fn address(&self) -> usize {
        self.0.0.expose_provenance().get()
    }

    /// Where the copy of the event's value at `position` begins.
    #[inline(always)]
    pub fn of_value(&self, position: usize) -> &[u64] {
        // SAFETY: the memory is initialised and lives for good, and the probe does not write while it is borrowed.
        unsafe { &self.0.0.as_ref().0[position * STRIDE_BYTES / WORD..] }
    }

    /// As the probe's `Loads.flag` does.
    pub fn flag(&mut self, address: i64, flags: i64) {
        let start = (address as usize).wrapping_sub(self.0.0.addr().get());
        if let Some(word) = self.words().get_mut((start | (BLOCK_BYTES - 1)) / WORD) {
            *word = flags as u64;
        }
    }

    fn words(&mut self) -> &mut [u64] {
        // SAFETY: as above.
        &mut unsafe { self.0.0.as_mut() }.0
    }

    /// Puts words at one of the probe's addresses, and returns the address after them. Nothing if its block lacks the room.
    pub fn put(&mut self, address: i64, words: &[u64]) -> Option<i64> {
        let start = (address as usize).checked_sub(self.0.0.addr().get())?;
        (start % BLOCK_BYTES + size_of_val(words) < BLOCK_BYTES).then_some(())?;
        self.words().get_mut(start / WORD..start / WORD + words.len())?.copy_from_slice(words);
        Some(address + size_of_val(words) as i64)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        FREE.push(Blocks(self.0.0));
    }
}
