//! The part of a disk that is left to the application.

use std::fs::File;
use std::io;
use std::path::Path;

use bytesize::ByteSize;
use calltape_system::{free_and_total, open_directory};

const MOST_BYTES: u64 = 1 << 30;
/// Unless that is more than a quarter of the disk. It stops JVMs that follow each other from halving the rest for ever.
const LEAST_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct Reserve {
    bytes: u64,
}

impl Reserve {
    /// Half of what is free now on the file's disk, within bounds.
    pub fn beside(file: &File) -> Self {
        let of = |(free, total): (u64, u64)| (free / 2).clamp(LEAST_BYTES.min(total / 4), MOST_BYTES);
        Reserve { bytes: free_and_total(file).map_or(0, of) }
    }

    /// Fails unless so many more bytes leave it free.
    pub fn allows(self, file: &File, bytes: u64) -> io::Result<()> {
        match free_and_total(file) {
            Some((free, _)) if free < self.bytes.saturating_add(bytes) => {
                let reason = format!("the last {} of the disk are left to the application", ByteSize(free));
                Err(io::Error::new(io::ErrorKind::StorageFull, reason))
            }
            _ => Ok(()),
        }
    }
}

/// Fails if a new file of this size would leave the application too little.
pub fn check_room(directory: &Path, bytes: u64) -> io::Result<()> {
    let directory = open_directory(directory)?;
    Reserve::beside(&directory).allows(&directory, bytes)
}
