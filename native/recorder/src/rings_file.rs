//! The file mapping that rings live in. Its layout is [`calltape_format::ring::file`].

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Release;

use calltape_format::TickRate;
use calltape_format::ring::file::{self as layout, Checkpoint, HEADER_WORDS};
use memmap2::MmapOptions;
use parking_lot::Mutex;

use crate::ring::{self, AtomicU64, Consumer, Producer};
use crate::{TapeFile, platform, private_file};

/// The tail that the producer follows. Recovery ignores it and trusts the checkpoints.
const TAIL_AT: usize = 64;

pub(crate) struct RingsFile {
    pub path: PathBuf,
    is_on_disk: bool,
    /// Locked while the file grows. Empty once it has been released.
    mapped: Mutex<Option<Mapped>>,
    header: &'static [AtomicU64],
}

struct Mapped {
    file: File,
    mappings: Vec<&'static [AtomicU64]>,
}

/// The writer's end of a ring.
pub(crate) struct Drain {
    pub consumer: Consumer,
    pub checkpoint: Checkpoint,
    header: &'static [AtomicU64],
    older_checkpoint: usize,
}

impl Drain {
    pub fn store_checkpoint(&mut self) {
        store_in_order(&self.header[layout::CHECKPOINTS_AT[self.older_checkpoint]..], self.checkpoint.to_words());
        self.older_checkpoint ^= 1;
    }
}

impl RingsFile {
    /// The caller holds the lock of the tape, and so owns the name beside it.
    pub fn create(tape: &TapeFile, tape_id: u64, rate: TickRate) -> io::Result<Self> {
        let (path, is_on_disk) = (layout::path_beside(tape.path()), tape.is_on_disk());
        let mut file = if is_on_disk {
            remove_stale(&path)?;
            private_file().read(true).append(true).create_new(true).open(&path)?
        } else {
            platform::memory_file()?
        };
        let header =
            grow(&mut file, HEADER_WORDS).inspect_err(|_| _ = is_on_disk.then(|| std::fs::remove_file(&path)))?;
        header[layout::TAPE_ID_AT].store(tape_id, Release);
        header[layout::TICK_RATE_AT].store(rate.0, Release);
        header[layout::MAGIC_AT].store(layout::MAGIC, Release);
        Ok(RingsFile { path, is_on_disk, mapped: Mutex::new(Some(Mapped { file, mappings: vec![header] })), header })
    }

    pub fn add_ring(&self, capacity_words: usize) -> io::Result<(Producer, Drain)> {
        // The lock is held until the capacity is stored: recovery stops at a ring that has none.
        let mut mapped = self.mapped.lock();
        let Mapped { file, mappings } = mapped.as_mut().ok_or_else(|| io::Error::other("the tape has been closed"))?;
        let mapping = grow(file, HEADER_WORDS + capacity_words)?;
        mappings.push(mapping);
        let (header, slots) = mapping.split_at(HEADER_WORDS);
        header[layout::CAPACITY_AT].store(capacity_words as u64, Release);
        let (producer, consumer) = ring::over(&header[layout::HEAD_AT], &header[TAIL_AT], slots);
        Ok((producer, Drain { consumer, checkpoint: Checkpoint::default(), header, older_checkpoint: 0 }))
    }

    pub fn commit(&self, tape_length: u64, wall_offset_ns: i64) {
        self.header[layout::WALL_OFFSET_AT].store(wall_offset_ns as u64, Release);
        self.header[layout::COMMITTED_AT].store(tape_length, Release);
    }

    pub fn store_fault(&self, text: &str) {
        let slots = &self.header[layout::FAULT_TEXT_AT..];
        let mut bytes = text.as_bytes().to_vec();
        let length = bytes.len().min(slots.len() * 8);
        bytes.resize(slots.len() * 8, 0);
        store_in_order(slots, bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)));
        self.header[layout::FAULT_LENGTH_AT].store(length as u64, Release);
    }

    pub fn remove(&self) {
        // A file that stays behind is harmless, since all that it holds is committed.
        let _ = self.is_on_disk.then(|| std::fs::remove_file(&self.path));
    }

    /// Lets go of the file and its memory. The addresses stay, since threads may still write to them.
    pub fn release(&self) {
        let mapped = self.mapped.lock().take();
        mapped.iter().flat_map(|it| &it.mappings).for_each(|mapping| platform::detach_from_file(mapping));
    }
}

fn store_in_order(slots: &[AtomicU64], words: impl Iterator<Item = u64>) {
    slots.iter().zip(words).for_each(|(slot, word)| slot.store(word, Release));
}

/// Removes the rings of an earlier JVM, but nothing else that has their name.
fn remove_stale(path: &Path) -> io::Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let mut start = Vec::new();
    if metadata.is_file() {
        File::open(path)?.take(8).read_to_end(&mut start)?;
        if start == layout::MAGIC.to_le_bytes() || start.iter().all(|&byte| byte == 0) {
            return std::fs::remove_file(path);
        }
    }
    Err(io::Error::other("another file has that name"))
}

/// Appends zeroed words to the file and maps them for good.
#[allow(unsafe_code)]
fn grow(file: &mut File, words: usize) -> io::Result<&'static [AtomicU64]> {
    let (offset, length) = (file.metadata()?.len(), words * 8);
    // Writing the zeros claims the space now. In a sparse file, a full disk would be a SIGBUS later.
    let zeros = vec![0; length.min(1 << 18)];
    let mut pieces = (0..length).step_by(zeros.len()).map(|done| &zeros[..zeros.len().min(length - done)]);
    pieces.try_for_each(|piece| file.write_all(piece)).inspect_err(|_| drop(file.set_len(offset)))?;
    let mapping = MmapOptions::new().offset(offset).len(length).map_raw(&*file)?;
    let start = mapping.as_mut_ptr().cast::<AtomicU64>();
    std::mem::forget(mapping);
    // SAFETY: the mapping is never unmapped, holds `words` words, and starts at a multiple of 8 because the file only
    // ever grows by whole words. Any bits are a valid `AtomicU64`, and all access is through these atomics.
    Ok(unsafe { std::slice::from_raw_parts(start, words) })
}
