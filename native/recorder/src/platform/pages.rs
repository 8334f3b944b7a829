//! The whole pages that a mapping lies in, and replacing them.
#![allow(unsafe_code)]

#[derive(Clone, Copy)]
pub(crate) struct Pages {
    start: usize,
    bytes: usize,
}

impl Pages {
    /// No page is smaller.
    const UNIT: usize = 4096;
    const LENGTH_BITS: u32 = 16;

    pub fn around(start: *mut u8, bytes: usize) -> Self {
        // SAFETY: `sysconf` has no preconditions.
        let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let lead = start.addr() % page_bytes;
        let bytes = (lead + bytes).next_multiple_of(page_bytes);
        assert!(bytes / Self::UNIT < 1 << Self::LENGTH_BITS);
        Pages { start: start.expose_provenance() - lead, bytes }
    }

    /// One word can be read at once, without a lock.
    pub fn to_word(self) -> u64 {
        ((self.start / Self::UNIT) as u64) << Self::LENGTH_BITS | (self.bytes / Self::UNIT) as u64
    }

    pub fn from_word(word: u64) -> Self {
        let units = word % (1 << Self::LENGTH_BITS);
        Pages { start: (word >> Self::LENGTH_BITS) as usize * Self::UNIT, bytes: units as usize * Self::UNIT }
    }

    pub fn contain(self, address: usize) -> bool {
        address.wrapping_sub(self.start) < self.bytes
    }

    /// Puts zero pages in their place, so that the file can go while the addresses stay valid. To the atomics in them
    /// that is like another thread storing zeros. A signal handler may call it.
    ///
    /// # Safety
    /// They are one mapping of ours, which is used only as atomics.
    pub unsafe fn blank(self) -> bool {
        let start = std::ptr::with_exposed_provenance_mut(self.start);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: as the caller promises. The pages are replaced in one step.
        unsafe { libc::mmap(start, self.bytes, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) != libc::MAP_FAILED }
    }
}
