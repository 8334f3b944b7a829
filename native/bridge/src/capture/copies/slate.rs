//! The memory that the probe copies to: a region for each value of an event.

use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_queue::SegQueue;

use crate::capture::POSITIONS;

/// As the probe's `Copies` has it. It is no power of two, so that regions do not compete for the same cache sets.
const REGION_WORDS: usize = 520;
/// Five megabytes. Further threads that record at once have their values read through JNI.
static UNMADE: AtomicUsize = AtomicUsize::new(256);
static FREE: SegQueue<Slate> = SegQueue::new();

type Regions = [[u64; REGION_WORDS]; POSITIONS];

/// It is never freed. The probe writes to it only while it finds its address in the thread's handle.
#[repr(transparent)]
pub struct Slate(NonNull<Regions>);

// SAFETY: the memory has no other owner.
unsafe impl Send for Slate {}

impl Slate {
    /// Returns nothing if all are taken.
    pub fn borrow() -> Option<Self> {
        FREE.pop().or_else(|| {
            UNMADE.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).ok()?;
            Some(Slate(NonNull::from(Box::leak(bytemuck::zeroed_box()))))
        })
    }

    pub fn give_back(self) {
        FREE.push(self);
    }

    #[inline(always)]
    pub(super) fn region(&self, position: usize) -> &[u64] {
        // SAFETY: the memory is initialised and lives for good. Whoever holds a reference to the slate has taken it out
        // of the handle, so the probe does not write meanwhile.
        unsafe { &self.0.as_ref()[position] }
    }
}
