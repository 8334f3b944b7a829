//! Tells a writer that waits for a disk from one that is only busy.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// So that a slow disk shows progress.
const MAX_WRITE_BYTES: usize = 1 << 20;

/// When the writer last got on, or nothing while it pauses.
#[derive(Default)]
pub(crate) struct Heartbeat(Mutex<Option<Instant>>);

/// A file, each write to which is a beat.
pub(crate) struct Watched<'a> {
    file: &'a File,
    heartbeat: &'a Heartbeat,
    appends: bool,
}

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
        Watched { file, heartbeat: self, appends: false }
    }

    pub fn watch_end<'a>(&'a self, file: &'a File) -> Watched<'a> {
        Watched { appends: true, ..self.watch(file) }
    }
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.heartbeat.beat();
        let bytes = &bytes[..bytes.len().min(MAX_WRITE_BYTES)];
        if self.appends { calltape_system::append(self.file, bytes) } else { self.file.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
