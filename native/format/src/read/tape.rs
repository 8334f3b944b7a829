//! An opened tape: its definitions, where its events lie, and what is wrong with it.

use std::fs::File;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::contents::{self, ActivityIndex, ChunkIndex, Contents, describe_damage};
use super::leftovers::with_leftovers;
use crate::activity::{self, Activity};
use crate::chunk::frame::HEADER_LENGTH;
use crate::chunk::{Directory, Events, append_definitions};
use crate::definition::{Batch, Definitions, Note, NoteKind, Span};
use crate::file::open::open_file;
use crate::file::scan::{Found, Located, Scanner};
use crate::file::source::Source;
use crate::wire::Malformed;
use crate::{OpenError, RecordingId, TapeHeader};

/// Opening reads and verifies every chunk once, but decompresses no events and no activity. What stays in memory is
/// the definitions and some 50 bytes for each chunk. Clones share that.
#[derive(Clone)]
pub struct Tape {
    pub(crate) source: Source,
    pub(crate) contents: Arc<Contents>,
}

impl Tape {
    /// Recordings are indexed in shelves of this many consecutive ids, so that a reader holds only one shelf's runs.
    pub const SHELF_SIZE: u64 = contents::SHELF_SIZE;

    /// Opens a tape together with whatever its JVM left in the rings.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let mut contents = Contents::default();
        let source = with_leftovers(path, &open_file(path)?, &mut contents)?;
        Self::scan(source, contents, false)
    }

    /// Like [`Self::open`], but it reads only the directory of an events chunk. Damage to one shows when it is decoded.
    pub fn open_trusting(path: &Path) -> Result<Self, OpenError> {
        let mut contents = Contents::default();
        let source = with_leftovers(path, &open_file(path)?, &mut contents)?;
        Self::scan(source, contents, true)
    }

    /// Like [`Self::open`], for a caller that holds the tape's lock, and so knows that its JVM is gone.
    pub fn open_locked(path: &Path) -> Result<Self, OpenError> {
        let mut contents = Contents::default();
        let source = with_leftovers(path, &open_file(path)?, &mut contents)?;
        contents.has_died = contents.has_rings;
        Self::scan(source, contents, false)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, OpenError> {
        Self::from_source(Source::in_memory(bytes), false)
    }

    /// The first `length` bytes of a tape that this process has written, and the chunks that are to follow them.
    pub fn from_own_file(file: Arc<File>, length: u64, continuation: Vec<u8>) -> Result<Self, OpenError> {
        Self::from_source(Source::new(file, length, continuation), true)
    }

    pub(crate) fn from_own_bytes(bytes: Vec<u8>) -> io::Result<Self> {
        Self::from_source(Source::in_memory(bytes), true).map_err(io::Error::other)
    }

    fn from_source(source: Source, is_trusting: bool) -> Result<Self, OpenError> {
        let mut contents = Contents::default();
        contents.read_header(&source)?;
        Self::scan(source, contents, is_trusting)
    }

    fn scan(source: Source, mut contents: Contents, is_trusting: bool) -> Result<Self, OpenError> {
        let cut_short_at = contents.take_in(Scanner::new(&source).trusting(is_trusting))?;
        contents.conclude(cut_short_at);
        Ok(Tape { source, contents: Arc::new(contents) })
    }

    pub fn definitions(&self) -> &Definitions {
        &self.contents.definitions
    }

    pub(crate) fn definitions_mut(&mut self) -> &mut Definitions {
        &mut Arc::make_mut(&mut self.contents).definitions
    }

    /// Whether the JVM closed the tape.
    pub fn is_complete(&self) -> bool {
        self.contents.complete
    }

    /// The damage found, and the fault that stopped recording if only the rings tell of it.
    pub fn problems(&self) -> &[String] {
        &self.contents.problems
    }

    /// Whether it has bytes that [`Self::write_recovered`] would leave out.
    pub fn is_damaged(&self) -> bool {
        self.contents.damaged_stretches > 0
    }

    /// Whether a rings file belongs to it.
    pub fn has_rings(&self) -> bool {
        self.contents.has_rings
    }

    /// The tests that were running when the JVM crashed or was killed. They are failed among the definitions too.
    pub fn running_at_death(&self) -> &[Span] {
        &self.contents.running_at_death
    }

    pub fn has_branches(&self) -> bool {
        self.contents.has_branches
    }

    pub fn length(&self) -> u64 {
        self.source.length()
    }

    /// The first recording id of each shelf in use, rising.
    pub fn shelves(&self) -> impl Iterator<Item = RecordingId> {
        self.contents.shelves.keys().map(|shelf| RecordingId(shelf * Self::SHELF_SIZE))
    }

    /// The chunks with runs from the shelf that `recording` stands on, in the tape's order.
    pub fn chunks_near(&self, recording: RecordingId) -> &[ChunkIndex] {
        self.contents.shelves.get(&(recording.0 / Self::SHELF_SIZE)).map_or(&[], Vec::as_slice)
    }

    /// In the tape's order.
    pub fn event_chunks(&self) -> impl Iterator<Item = ChunkIndex> + use<> {
        (0..self.contents.event_chunks.len() as u32).map(ChunkIndex)
    }

    pub fn directory(&self, index: ChunkIndex) -> io::Result<Directory> {
        let chunk = self.contents.event_chunks[index.0 as usize];
        let mut bytes = Vec::new();
        self.source.read(chunk.body_offset(), chunk.header.directory_length(), &mut bytes)?;
        Directory::parse(&bytes).map_err(|reason| damaged(&chunk, reason))
    }

    pub fn events(&self, index: ChunkIndex) -> io::Result<Events> {
        let chunk = self.contents.event_chunks[index.0 as usize];
        let mut body = Vec::new();
        self.source.read(chunk.body_offset(), chunk.header.body_length(), &mut body)?;
        let decode = || {
            // The file may have been replaced since it was opened.
            chunk.header.verify(&body)?;
            Events::decode(Directory::parse(&body[..chunk.header.directory_length()])?, chunk.header.unpack(&body)?)
        };
        decode().map_err(|reason| damaged(&chunk, reason))
    }

    /// In the tape's order, which is only roughly that of time.
    pub fn activity_chunks(&self) -> impl Iterator<Item = ActivityIndex> + use<> {
        (0..self.contents.activity_chunks.len() as u32).map(ActivityIndex)
    }

    pub fn activity(&self, index: ActivityIndex) -> io::Result<Vec<Activity>> {
        let (chunk, _) = &self.contents.activity_chunks[index.0 as usize];
        let mut body = Vec::new();
        self.source.read(chunk.body_offset(), chunk.header.body_length(), &mut body)?;
        let decode = || chunk.header.verify(&body).and_then(|()| activity::decode(&chunk.header.unpack(&body)?));
        decode().map_err(|reason| damaged(chunk, reason))
    }

    /// All activity that overlaps these times, in the tape's order. One chunk is in memory at a time.
    pub fn activity_during(&self, unix_ns: RangeInclusive<i64>) -> impl Iterator<Item = io::Result<Activity>> {
        let (from, to) = unix_ns.into_inner();
        let overlaps = move |start: i64, end: i64| start <= to && end >= from;
        let chunks = self.activity_chunks().zip(&self.contents.activity_chunks);
        chunks.filter(move |(_, (_, times))| overlaps(*times.start(), *times.end())).flat_map(move |(index, _)| {
            let (all, error) = self.activity(index).map_or_else(|error| (Vec::new(), Some(error)), |all| (all, None));
            all.into_iter().filter(move |it| overlaps(it.start_unix_ns, it.end_unix_ns())).map(Ok).chain(error.map(Err))
        })
    }

    /// Writes all that is intact as one tape that needs no rings file. Problems become notes in it.
    pub fn write_recovered(&self, tape_id: u64, out: &mut impl Write) -> io::Result<()> {
        let mut bytes = TapeHeader::new(tape_id).to_bytes();
        if !self.problems().is_empty() {
            let notes = self.problems().iter().map(|problem| Note::new(NoteKind::Loss, problem)).collect();
            append_definitions(&mut bytes, &Batch { notes, ..Batch::default() });
        }
        out.write_all(&bytes)?;
        let mut scanner = Scanner::new(&self.source);
        while let Some(found) = scanner.next()? {
            if let Found::Chunk(chunk, body) = found {
                self.source.read(chunk.offset, HEADER_LENGTH, &mut bytes)?;
                out.write_all(&bytes)?;
                out.write_all(body)?;
            }
        }
        if !self.running_at_death().is_empty() {
            bytes.clear();
            append_definitions(&mut bytes, &Batch { spans: self.running_at_death().to_vec(), ..Batch::default() });
            out.write_all(&bytes)?;
        }
        Ok(())
    }
}

fn damaged(chunk: &Located, reason: Malformed) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, describe_damage(chunk.bytes(), reason))
}
