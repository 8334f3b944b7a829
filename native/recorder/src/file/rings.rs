//! The file that rings live in. Its layout is [`calltape_format::ring::file`].

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use calltape_format::TickRate;
use calltape_format::ring::file::{self as layout, HEADER_WORDS};
use calltape_system as system;

use super::heartbeat::Heartbeat;
use crate::mapping::Mapping;

pub(crate) struct RingsFile {
    /// Nothing for rings in plain memory.
    on_disk: Option<(File, PathBuf)>,
    words: u64,
    tape_id: u64,
    pub header: RingsHeader,
}

#[derive(Clone)]
pub(crate) struct RingsHeader(Arc<Mapping>);

impl RingsFile {
    /// The caller holds the lock of the tape, and so owns the name beside it.
    pub fn create(tape: Option<&Path>, tape_id: u64, rate: TickRate, heartbeat: &Heartbeat) -> io::Result<Self> {
        let create = |path: PathBuf| {
            remove_stale(&path)?;
            system::create_private(&path).map(|file| (file, path))
        };
        let on_disk = tape.map(layout::path_beside).map(create).transpose()?;
        let header = RingsHeader(Arc::new(Mapping::in_memory(HEADER_WORDS)?));
        let mut rings = RingsFile { on_disk, words: 0, tape_id, header };
        let header = rings.grow(HEADER_WORDS, heartbeat).inspect_err(|_| rings.remove())?;
        header[layout::TAPE_ID_AT].store(tape_id, Release);
        header[layout::TICK_RATE_AT].store(rate.0, Release);
        header[layout::MAGIC_AT].store(layout::MAGIC, Release);
        Ok(RingsFile { header: RingsHeader(Arc::new(header)), ..rings })
    }

    pub fn path(&self) -> Option<&Path> {
        self.on_disk.as_ref().map(|(_, path)| &**path)
    }

    /// Appends zeroed words and maps them.
    pub fn grow(&mut self, words: usize, heartbeat: &Heartbeat) -> io::Result<Mapping> {
        let Some((file, _)) = &self.on_disk else { return Mapping::in_memory(words) };
        // Writing the zeros claims the space now. In a sparse file, a full disk would take the ring away later.
        let (start, mut out) = (self.words, heartbeat.watch(file));
        out.seek(SeekFrom::Start(start * 8))?;
        let mut zeros = io::BufReader::with_capacity(1 << 18, io::repeat(0).take(words as u64 * 8));
        io::copy(&mut zeros, &mut out).inspect_err(|_| drop(file.set_len(start * 8)))?;
        self.words += words as u64;
        Mapping::of_file(file, start, words)
    }

    /// Whether it has what was written to it. A file's length changes before its pages go, so if this holds, it held
    /// for all that was read from them before.
    pub fn is_whole(&self) -> io::Result<bool> {
        let Some((file, _)) = &self.on_disk else { return Ok(true) };
        Ok(file.metadata()?.len() >= self.words * 8 && self.header.0[layout::TAPE_ID_AT].load(Relaxed) == self.tape_id)
    }

    pub fn has_its_name(&self) -> io::Result<bool> {
        self.on_disk.as_ref().map_or(Ok(true), |(file, path)| system::is_named(file, path))
    }

    pub fn remove(&self) {
        // A file that stays behind is harmless, since all that it holds is committed.
        let _ = self.path().filter(|_| self.has_its_name().unwrap_or(false)).map(system::remove);
    }
}

impl RingsHeader {
    pub fn commit(&self, tape_length: u64, wall_offset_ns: i64) {
        self.0[layout::WALL_OFFSET_AT].store(wall_offset_ns as u64, Release);
        self.0[layout::COMMITTED_AT].store(tape_length, Release);
    }

    /// An empty text takes it back.
    pub fn store_fault(&self, text: &str) {
        let slots = &self.0[layout::FAULT_TEXT_AT..];
        let mut bytes = text.as_bytes().to_vec();
        let length = bytes.len().min(slots.len() * 8);
        bytes.resize(slots.len() * 8, 0);
        slots.iter().zip(bytes.as_chunks().0).for_each(|(slot, word)| slot.store(u64::from_le_bytes(*word), Release));
        self.0[layout::FAULT_LENGTH_AT].store(length as u64, Release);
    }
}

/// Removes the rings of an earlier JVM, but nothing else that has their name.
pub(super) fn remove_stale(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(_) if is_rings_file(path)? => system::remove(path),
        Ok(_) => Err(io::Error::other("another file has that name")),
    }
}

/// One that is empty or begins with zeros counts too.
pub(super) fn is_rings_file(path: &Path) -> io::Result<bool> {
    if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
        return Ok(false);
    }
    let mut start = Vec::new();
    File::open(path)?.take(8).read_to_end(&mut start)?;
    Ok(start == layout::MAGIC.to_le_bytes() || start.iter().all(|&byte| byte == 0))
}
