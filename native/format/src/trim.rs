//! Drops a tape's oldest recordings, for `max-size`.
//!
//! The rings file counts the tape's length as if nothing had ever been dropped. So a trimmed tape begins with a chunk
//! that says how many bytes it lacks, and one rename replaces the tape without a moment at which the two disagree.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::chunk::append_definitions;
use crate::chunk::frame::{self, ChunkHeader, ChunkKind, HEADER_LENGTH};
use crate::definition::{Batch, Dropped};
use crate::scan::{Found, Scanner};
use crate::source::Source;
use crate::{Tape, TapeHeader};

/// How many bytes the tape has lost to trimming, if it has been trimmed. A trim that frees nothing wraps below zero.
pub(crate) fn missing_bytes(source: &Source) -> io::Result<Option<u64>> {
    let mut bytes = Vec::new();
    source.read(TapeHeader::LENGTH as u64, HEADER_LENGTH + 8, &mut bytes)?;
    let is_trimmed = ChunkHeader::parse(&bytes).is_ok_and(|header| header.kind == ChunkKind::TRIMMED);
    Ok(bytes.last_chunk().filter(|_| is_trimmed).map(|missing| u64::from_le_bytes(*missing)))
}

impl Tape {
    /// Writes the tape without the finished recordings that began before its last `kept_bytes`, unless `wanted` has
    /// them. That is asked once the finished ones are known. It returns how many bytes the new tape lacks.
    pub fn write_trimmed(
        &self,
        kept_bytes: u64,
        wanted: impl FnOnce() -> BTreeSet<u64>,
        out: &mut impl Write,
    ) -> io::Result<u64> {
        let dropped = self.to_drop(self.length().saturating_sub(kept_bytes), wanted)?;
        let mut dropped_chunks = BTreeSet::new();
        let mut freed = 0;
        for index in self.event_chunks() {
            if self.directory(index)?.runs.iter().all(|run| dropped.contains(run.recording)) {
                dropped_chunks.insert(self.bytes_of(index).start);
                freed += self.bytes_of(index).end - self.bytes_of(index).start;
            }
        }
        let mut ending = Vec::new();
        append_definitions(&mut ending, &Batch { dropped: Some(dropped), ..Batch::default() });

        let (source, mut bytes) = (self.source(), Vec::new());
        source.read(0, TapeHeader::LENGTH, &mut bytes)?;
        let start_with = |missing: u64| {
            let mut start = bytes.clone();
            frame::append(&mut start, ChunkKind::TRIMMED, &missing.to_le_bytes(), &[]);
            start
        };
        let already_missing = missing_bytes(source)?;
        let new_mark = if already_missing.is_none() { start_with(0).len() - TapeHeader::LENGTH } else { 0 };
        let missing = already_missing.unwrap_or(0).wrapping_add(freed).wrapping_sub((new_mark + ending.len()) as u64);
        out.write_all(&start_with(missing))?;

        let mut scanner = Scanner::new(source);
        while let Some(Found::Chunk(chunk, body)) = scanner.next()? {
            if chunk.header.kind != ChunkKind::TRIMMED && !dropped_chunks.contains(&chunk.offset) {
                source.read(chunk.offset, HEADER_LENGTH, &mut bytes)?;
                out.write_all(&bytes)?;
                out.write_all(body)?;
            }
        }
        out.write_all(&ending).map(|()| missing)
    }

    fn to_drop(&self, cut: u64, wanted: impl FnOnce() -> BTreeSet<u64>) -> io::Result<Dropped> {
        let before = &self.definitions().dropped;
        let (mut below, mut open): (_, BTreeSet<_>) = (before.below.max(1), before.except.iter().copied().collect());
        for index in self.event_chunks() {
            for run in self.directory(index)?.runs {
                // An id that is skipped here belongs to a recording that is still in the rings.
                if self.bytes_of(index).start < cut && run.recording.0 >= below {
                    open.extend(below..=run.recording.0);
                    below = run.recording.0 + 1;
                }
                if run.end.depth == 0 && run.end.calls > 0 {
                    open.remove(&run.recording.0);
                }
            }
        }
        open.extend(wanted().range(..below));
        Ok(Dropped { below, except: open.into_iter().collect() })
    }
}
