//! An opened tape: its definitions, where its events lie, and what is wrong with it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use crate::chunk::frame::{ChunkHeader, ChunkKind, HEADER_LENGTH};
use crate::chunk::{Directory, Events, Run, append_definitions};
use crate::definition::{Batch, Definitions, Note, NoteKind};
use crate::scan::{Found, Located, Scanner};
use crate::source::Source;
use crate::wire::Malformed;
use crate::{FORMAT_VERSION, RecordingId, TapeHeader, leftovers, trim};

/// Past this many, damaged stretches are only counted.
const MAX_LISTED_DAMAGE: usize = 100;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is empty")]
    Empty,
    #[error("it is not a tape")]
    NotATape,
    #[error("it is a rings file; name the tape beside it")]
    RingsFile,
    #[error("it has format version {0}, and this calltape reads up to {FORMAT_VERSION}; use a newer calltape")]
    NewerVersion(u32),
    #[error("it has a kind of chunk that this calltape does not know and cannot do without; use a newer calltape")]
    NewerChunk,
}

/// One of a tape's events chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkIndex(u32);

/// Opening reads and verifies every chunk once, but decompresses no events. What stays in memory is the definitions
/// and some 50 bytes for each chunk.
pub struct Tape {
    source: Source,
    contents: Contents,
}

#[derive(Default)]
struct Contents {
    definitions: Definitions,
    event_chunks: Vec<Located>,
    /// For each shelf of recordings, the chunks that have a run of one.
    shelves: BTreeMap<u64, Vec<ChunkIndex>>,
    complete: bool,
    problems: Vec<String>,
    damaged_stretches: usize,
    has_rings: bool,
}

impl Tape {
    /// Recordings are indexed in shelves of this many consecutive ids, so that a reader holds only one shelf's runs.
    pub const SHELF_SIZE: u64 = 1 << 14;

    /// Opens a tape together with whatever its JVM left in the rings.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        // Opening a named pipe would block.
        if !path.metadata()?.is_file() {
            return Err(OpenError::NotATape);
        }
        let file = File::open(path)?;
        let mut contents = Contents::default();
        let start = Source::new(file.try_clone()?, file.metadata()?.len(), Vec::new());
        let header = contents.read_header(&start)?;
        let leftovers = leftovers::read(path, header.tape_id).unwrap_or_else(|error| {
            contents.problems.push(format!("the rings file cannot be read ({error})"));
            None
        });
        let length = file.metadata()?.len();
        let source = match leftovers {
            Some(leftovers) => {
                contents.has_rings = true;
                contents.problems.extend(leftovers.problems);
                let committed = leftovers.committed.wrapping_sub(trim::missing_bytes(&start)?.unwrap_or(0));
                Source::new(file, length.min(committed.max(TapeHeader::LENGTH as u64)), leftovers.chunks)
            }
            None => Source::new(file, length, Vec::new()),
        };
        Self::scan(source, contents)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, OpenError> {
        Self::from_source(Source::in_memory(bytes))
    }

    /// Leaves the rings aside.
    pub fn from_file(file: File) -> Result<Self, OpenError> {
        let length = file.metadata()?.len();
        Self::from_source(Source::new(file, length, Vec::new()))
    }

    fn from_source(source: Source) -> Result<Self, OpenError> {
        let mut contents = Contents::default();
        contents.read_header(&source)?;
        Self::scan(source, contents)
    }

    fn scan(source: Source, mut contents: Contents) -> Result<Self, OpenError> {
        let mut scanner = Scanner::new(&source);
        while let Some(found) = scanner.next()? {
            match found {
                Found::Chunk(chunk, _) if chunk.header.kind.is_essential() => return Err(OpenError::NewerChunk),
                Found::Chunk(chunk, body) => {
                    contents.add(chunk, body).unwrap_or_else(|reason| contents.add_damage(chunk.bytes(), reason));
                }
                Found::Damage(bytes, reason) => contents.add_damage(bytes, reason),
                Found::CutShort(at) => {
                    contents.problems.push(format!("the tape is cut short in the chunk at byte {at}"))
                }
            }
        }
        if let Some(unlisted @ 1..) = contents.damaged_stretches.checked_sub(MAX_LISTED_DAMAGE) {
            contents.problems.push(format!("{unlisted} more stretches are damaged"));
        }
        Ok(Tape { source, contents })
    }

    pub fn definitions(&self) -> &Definitions {
        &self.contents.definitions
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

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    pub(crate) fn bytes_of(&self, index: ChunkIndex) -> Range<u64> {
        self.contents.event_chunks[index.0 as usize].bytes()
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
        Ok(())
    }
}

impl Contents {
    fn read_header(&mut self, source: &Source) -> Result<TapeHeader, OpenError> {
        let mut start = Vec::new();
        source.read(0, TapeHeader::LENGTH + HEADER_LENGTH, &mut start)?;
        let (bytes, first_chunk) = start.split_at(start.len().min(TapeHeader::LENGTH));
        if bytes.is_empty() {
            return Err(OpenError::Empty);
        }
        if bytes.starts_with(&crate::ring::file::MAGIC.to_le_bytes()) {
            return Err(OpenError::RingsFile);
        }
        if !bytes.starts_with(&TapeHeader::MAGIC) && ChunkHeader::parse(first_chunk).is_err() {
            return Err(OpenError::NotATape);
        }
        let header = TapeHeader::parse(bytes).unwrap_or(TapeHeader::new(0));
        let intact = header.to_bytes() == bytes;
        // A header that fails its checksum is damaged, or laid out differently by a newer version. It is only damaged if
        // a version that is known makes it whole.
        let with_version = |version| TapeHeader { version, ..header }.to_bytes();
        let is_mendable =
            (1..=FORMAT_VERSION).any(|version| bytes.ends_with(&with_version(version)[TapeHeader::LENGTH - 4..]));
        if header.version > FORMAT_VERSION && !is_mendable {
            return Err(OpenError::NewerVersion(header.version));
        }
        if !intact {
            self.problems.push("the tape's header is damaged".to_owned());
        }
        Ok(header)
    }

    fn add(&mut self, chunk: Located, body: &[u8]) -> Result<(), Malformed> {
        match chunk.header.kind {
            ChunkKind::DEFINITIONS => self.definitions.merge(&chunk.header.unpack(body)?)?,
            ChunkKind::EVENTS => {
                let index = ChunkIndex(self.event_chunks.len() as u32);
                let directory = Directory::parse(&body[..chunk.header.directory_length()])?;
                self.event_chunks.push(chunk);
                let shelf_of = |run: &Run| run.recording.0 / Tape::SHELF_SIZE;
                for runs in directory.runs.chunk_by(|a, b| shelf_of(a) == shelf_of(b)) {
                    self.shelves.entry(shelf_of(&runs[0])).or_default().push(index);
                }
            }
            ChunkKind::END => self.complete = true,
            _ => {}
        }
        Ok(())
    }

    fn add_damage(&mut self, bytes: Range<u64>, reason: Malformed) {
        self.damaged_stretches += 1;
        if self.damaged_stretches <= MAX_LISTED_DAMAGE {
            self.problems.push(describe_damage(bytes, reason));
        }
    }
}

fn describe_damage(bytes: Range<u64>, reason: Malformed) -> String {
    format!("bytes {} to {} are damaged: {reason}", bytes.start, bytes.end)
}

fn damaged(chunk: &Located, reason: Malformed) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, describe_damage(chunk.bytes(), reason))
}
