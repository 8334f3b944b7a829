//! Tells a writer that waits for a disk from one that is only busy.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// So that a slow disk shows progress.
const MAX_WRITE_BYTES: usize = 1 << 20;

/// When the writer last got on, or nothing while it pause.
#[derive(Default)]
pub(crate) struct Heartbeat(Mutex<Option<Instant>>);

/// A file, each write to which is a beat.
pub(crate) struct Watched<'a>(&'a File, &'a Heartbeat);

impl Heartbeat {
    pub fn beat(&self) {
        *self.0.lock() = Some(Instant::now());
    }

    /// The writer computes until the next beat, and is not silent meanwhile.
    pub fn pause(&self) {
        *self.0.lock() = None;
    }

    pub fn is_silent_for(&self, time: Duration) -> bool {
        self.0.lock().is_some_and(|beat| beat.elapsed() >= time)
    }

    pub fn watch<'a>(&'a self, file: &'a File) -> Watched<'a> {
        Watched(file, self)
    }
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.beat();
        self.0.write(&bytes[..bytes.len().min(MAX_WRITE_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
