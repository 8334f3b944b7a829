//! Words that threads share, in a file or in plain memory. They may all turn to zero at any moment, if the file is cut
//! short, but touching them is always safe.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapOptions, MmapRaw};

use crate::platform::{Guard, Pages};

pub(crate) struct Mapping {
    /// Comes first, so that it is dropped first.
    _guard: Option<Guard>,
    raw: MmapRaw,
}

impl Mapping {
    pub fn of_file(file: &File, start_words: u64, words: usize) -> io::Result<Self> {
        let raw = MmapOptions::new().offset(start_words * 8).len(words * 8).map_raw(file)?;
        Ok(Mapping { _guard: Some(Guard::over(Pages::around(raw.as_mut_ptr(), raw.len()))), raw })
    }

    /// Only the pages that are written take memory.
    pub fn in_memory(words: usize) -> io::Result<Self> {
        Ok(Mapping { _guard: None, raw: MmapOptions::new().len(words * 8).map_anon()?.into() })
    }

    /// Lets go of the file and the memory, though threads may still hold the mapping.
    pub fn blank(&self) {
        // SAFETY: these pages are this mapping, and all access to it is through atomics.
        unsafe { Pages::around(self.raw.as_mut_ptr(), self.raw.len()).blank() };
    }
}

impl Deref for Mapping {
    type Target = [AtomicU64];

    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping holds this many words, starts at a multiple of 8, and lasts as long as `self`. Any bits are
        // a valid `AtomicU64`.
        unsafe { std::slice::from_raw_parts(self.raw.as_mut_ptr().cast(), self.raw.len() / 8) }
    }
}
