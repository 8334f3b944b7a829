//! Recovers the events that a dead, hung or running JVM has in its rings but not yet on its tape.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::contents::Contents;
use crate::file::open::has_writer;
use crate::file::source::Source;
use crate::ring::file::{self as layout, Checkpoint, HEADER_WORDS};
use crate::{Edition, OpenError, TapeHeader, TickRate, Transcriber};

/// More than all the rings of one JVM hold. A file that claims more is not followed.
const MAX_PENDING_WORDS: u64 = 16 << 20;

struct Leftovers {
    /// The length of the tape that `chunks` continue.
    committed: u64,
    chunks: Vec<u8>,
    /// Why the JVM stopped recording, and what is wrong with the rings.
    problems: Vec<String>,
}

/// The committed part of the file, continued by what its rings hold.
pub(super) fn with_leftovers(path: &Path, file: &Arc<File>, contents: &mut Contents) -> Result<Source, OpenError> {
    let start = Source::of(file)?;
    contents.read_header(&start)?;
    let edition = Edition::of(&start)?;
    // Asked before the rings are read, or a JVM that ends well in between would seem to have died.
    let has_died = layout::path_beside(path).exists() && !has_writer(file);
    let leftovers = read(path, edition).unwrap_or_else(|error| {
        contents.problems.push(format!("the rings file cannot be read ({error})"));
        None
    });
    let Some(leftovers) = leftovers else { return Ok(Source::of(file)?) };
    contents.has_rings = true;
    contents.problems.extend(leftovers.problems);
    if Edition::at(path).is_some_and(|now| now != edition) {
        // The tape was trimmed meanwhile, and the rings continue the new file.
        return Ok(Source::of(file)?);
    }
    contents.has_died = has_died;
    let committed = leftovers.committed.wrapping_sub(edition.missing_bytes).max(TapeHeader::LENGTH as u64);
    Ok(Source::new(Arc::clone(file), file.metadata()?.len().min(committed), leftovers.chunks))
}

/// Returns nothing if the tape has no rings file, or one that is left from another tape.
fn read(tape: &Path, edition: Edition) -> io::Result<Option<Leftovers>> {
    let file = match File::open(layout::path_beside(tape)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let header = read_words(&file, 0, HEADER_WORDS)?;
    if header[layout::MAGIC_AT] != layout::MAGIC || header[layout::TAPE_ID_AT] != edition.tape_id {
        return Ok(None);
    }
    // The rename that put a trimmed tape in place is a commit too.
    let committed = header[layout::COMMITTED_AT].max(edition.made_at);
    let mut leftovers = Leftovers { committed, chunks: Vec::new(), problems: fault(&header).into_iter().collect() };

    let mut transcriber = Transcriber::new(TickRate(header[layout::TICK_RATE_AT]));
    let taken = take_rings(&file, committed, &mut transcriber);
    let finished = transcriber.finish_pass(header[layout::WALL_OFFSET_AT] as i64, &mut leftovers.chunks);

    // Ring space is reused only after a commit. If there was one, the writer is alive and the tape is fresh enough.
    let committed_now = read_words(&file, layout::COMMITTED_AT as u64, 1)?[0].max(edition.made_at);
    if committed_now != committed {
        return Ok(Some(Leftovers { committed: committed_now, chunks: Vec::new(), ..leftovers }));
    }
    if let Err(error) = taken.and(finished.map_err(io::Error::other)) {
        leftovers.problems.push(format!("the rings file is damaged ({error}); the last events may be missing"));
    }
    Ok(Some(leftovers))
}

fn fault(header: &[u64]) -> Option<String> {
    let text =
        bytemuck::cast_slice(&header[layout::FAULT_TEXT_AT..]).get(..header[layout::FAULT_LENGTH_AT] as usize)?;
    (!text.is_empty()).then(|| String::from_utf8_lossy(text).into_owned())
}

fn take_rings(file: &File, committed: u64, transcriber: &mut Transcriber) -> io::Result<()> {
    let (mut pending, mut outcome) = (0, Ok(()));
    // The definitions ring is the first. Read last, it has all that the events of a running JVM use.
    for start in ring_starts(file)?.into_iter().rev() {
        outcome = outcome.and(take_ring(file, start, committed, &mut pending, transcriber));
    }
    outcome
}

fn ring_starts(file: &File) -> io::Result<Vec<u64>> {
    let file_words = file.metadata()?.len() / 8;
    let (mut starts, mut start) = (Vec::new(), HEADER_WORDS as u64);
    while start.saturating_add(HEADER_WORDS as u64) <= file_words {
        let capacity = read_words(file, start + layout::CAPACITY_AT as u64, 1)?[0];
        if capacity == 0 {
            // The JVM died while it made this ring.
            break;
        }
        starts.push(start);
        start = capacity.saturating_add(start + HEADER_WORDS as u64);
    }
    Ok(starts)
}

fn take_ring(
    file: &File,
    start: u64,
    committed: u64,
    pending: &mut u64,
    transcriber: &mut Transcriber,
) -> io::Result<()> {
    let header = read_words(file, start, HEADER_WORDS)?;
    let (capacity, records_start) = (header[layout::CAPACITY_AT], start + HEADER_WORDS as u64);
    let mut checkpoint = latest_checkpoint(&header, committed);
    let length = header[layout::HEAD_AT].wrapping_sub(checkpoint.tail);
    let is_possible = (1..=layout::MAX_CAPACITY_WORDS as u64).contains(&capacity) && length <= capacity;
    if !is_possible || *pending + length > MAX_PENDING_WORDS {
        return Err(io::Error::other("a ring has an impossible size"));
    }
    *pending += length;
    let first = checkpoint.tail % capacity;
    let before_wrap = length.min(capacity - first);
    let mut records = read_words(file, records_start + first, before_wrap as usize)?;
    records.extend(read_words(file, records_start, (length - before_wrap) as usize)?);
    transcriber.take(&mut checkpoint, u64::MAX, |words| words.append(&mut records)).map_err(io::Error::other)
}

fn latest_checkpoint(ring_header: &[u64], committed: u64) -> Checkpoint {
    let checkpoints = layout::CHECKPOINTS_AT.into_iter().filter_map(|at| ring_header[at..].first_chunk().copied());
    let in_force = checkpoints.map(Checkpoint::from_words).filter(|checkpoint| checkpoint.tape_length <= committed);
    in_force.max_by_key(|checkpoint| checkpoint.tape_length).unwrap_or_default()
}

fn read_words(file: &File, start: u64, count: usize) -> io::Result<Vec<u64>> {
    let mut words = vec![0; count];
    calltape_system::read_exact_at(file, bytemuck::cast_slice_mut(&mut words), start * 8)?;
    Ok(words)
}
