//! Windows lets nobody cut a file that is mapped, and cannot replace pages while threads use them.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering::Release};

use windows_sys::Win32::System::Memory::{PAGE_WRITECOPY, VirtualProtect};

/// They have a ring's header.
const BLANKED_WORDS: usize = 512;

pub(crate) struct Guard;

impl Guard {
    pub fn over(_: Pages) -> Self {
        Guard
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pages {
    start: *mut u8,
    bytes: usize,
}

impl Pages {
    pub fn around(start: *mut u8, bytes: usize) -> Self {
        Pages { start, bytes }
    }

    /// Parts them from the file, which keeps what it has, and stores zeros at their start.
    ///
    /// # Safety
    /// They are one mapping of ours, which is used only as atomics.
    pub unsafe fn blank(self) -> bool {
        // SAFETY: as the caller promises. The pages stay writable.
        unsafe {
            let is_parted = VirtualProtect(self.start.cast(), self.bytes, PAGE_WRITECOPY, &mut 0) != 0;
            let words: &[AtomicU64] = std::slice::from_raw_parts(self.start.cast(), BLANKED_WORDS.min(self.bytes / 8));
            words.iter().for_each(|word| word.store(0, Release));
            is_parted
        }
    }
}
