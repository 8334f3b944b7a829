//! What a reader keeps in memory of the chunks that it has come across.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use crate::chunk::frame::{ChunkHeader, ChunkKind, HEADER_LENGTH};
use crate::chunk::{Directory, Run};
use crate::definition::{Definitions, JvmEnd, Span};
use crate::file::scan::{Found, Located, Scanner};
use crate::file::source::Source;
use crate::wire::Malformed;
use crate::{FORMAT_VERSION, OpenError, TapeHeader, activity, running_at_end};

/// Past this many, damaged stretches are only counted.
const MAX_LISTED_DAMAGE: usize = 100;
pub(super) const SHELF_SIZE: u64 = 1 << 14;

/// One of a tape's events chunks, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkIndex(pub u32);

/// One of a tape's activity chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActivityIndex(pub(crate) u32);

#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub definitions: Definitions,
    pub event_chunks: Vec<Located>,
    /// Each with the times that it covers.
    pub activity_chunks: Vec<(Located, RangeInclusive<i64>)>,
    /// For each shelf of recordings, the chunks that have a run of one.
    pub shelves: BTreeMap<u64, Vec<ChunkIndex>>,
    pub complete: bool,
    pub problems: Vec<String>,
    pub damaged_stretches: usize,
    pub has_rings: bool,
    pub has_branches: bool,
    /// The JVM is gone, and was recording up to its end.
    pub has_died: bool,
    pub running_at_death: Vec<Span>,
}

impl Contents {
    pub fn read_header(&mut self, source: &Source) -> Result<TapeHeader, OpenError> {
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

    /// Takes in all that the scanner finds. It returns the offset of a last chunk that is not whole.
    pub fn take_in(&mut self, mut scanner: Scanner<'_>) -> Result<Option<u64>, OpenError> {
        let mut cut_short_at = None;
        while let Some(found) = scanner.next()? {
            match found {
                Found::Chunk(chunk, _) if chunk.header.kind.is_essential() => return Err(OpenError::NewerChunk),
                Found::Chunk(chunk, body) => {
                    self.add(chunk, body).unwrap_or_else(|reason| self.add_damage(chunk.bytes(), reason));
                }
                Found::Damage(bytes, reason) => self.add_damage(bytes, reason),
                Found::CutShort(at) => cut_short_at = Some(at),
            }
        }
        self.definitions.forget_dropped();
        Ok(cut_short_at)
    }

    /// Once no more is to come.
    pub fn conclude(&mut self, cut_short_at: Option<u64>) {
        self.problems.extend(cut_short_at.map(|at| format!("the tape is cut short in the chunk at byte {at}")));
        if let Some(unlisted @ 1..) = self.damaged_stretches.checked_sub(MAX_LISTED_DAMAGE) {
            self.problems.push(format!("{unlisted} more stretches are damaged"));
        }
        let spans = &mut self.definitions.spans;
        // Damage may have taken the outcome of a test that had long ended.
        let is_whole = self.has_died && !self.complete && self.problems.is_empty();
        if is_whole && spans.values().all(|span| span.jvm_end() == JvmEnd::None) {
            self.running_at_death = running_at_end(spans.values());
            spans.extend(self.running_at_death.iter().map(|span| (span.call_id(), span.clone())));
        }
    }

    fn add(&mut self, chunk: Located, body: &[u8]) -> Result<(), Malformed> {
        match chunk.header.kind {
            ChunkKind::DEFINITIONS => self.definitions.merge(&chunk.header.unpack(body)?)?,
            ChunkKind::EVENTS => {
                let index = ChunkIndex(self.event_chunks.len() as u32);
                let directory = Directory::parse(&body[..chunk.header.directory_length()])?;
                self.event_chunks.push(chunk);
                self.has_branches |= directory.runs.iter().any(|run| run.branch_of.is_some());
                let shelf_of = |run: &Run| run.recording.0 / SHELF_SIZE;
                for runs in directory.runs.chunk_by(|a, b| shelf_of(a) == shelf_of(b)) {
                    self.shelves.entry(shelf_of(&runs[0])).or_default().push(index);
                }
            }
            ChunkKind::ACTIVITY => {
                let times = activity::parse_directory(&body[..chunk.header.directory_length()])?;
                self.activity_chunks.push((chunk, times));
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

pub(super) fn describe_damage(bytes: Range<u64>, reason: Malformed) -> String {
    format!("bytes {} to {} are damaged: {reason}", bytes.start, bytes.end)
}
