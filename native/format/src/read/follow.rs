//! Follows a tape that is being written, reading only what it gains.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::{ActivityIndex, ChunkIndex, Contents};
use super::leftovers::with_leftovers;
use super::tape::Tape;
use crate::file::open::{has_writer, open_file};
use crate::file::scan::{Located, Scanner};
use crate::file::source::Source;
use crate::{Edition, OpenError, TapeHeader, rescue_places};

/// While the JVM lives its rings are left aside, since it empties them four times a second. Once it has died they
/// come as a last gain.
pub struct Follower {
    path: PathBuf,
    /// Differs once the tape has been rescued.
    first_path: PathBuf,
    file: Arc<File>,
    edition: Edition,
    tape: Tape,
    /// The end of the last whole chunk.
    reached: u64,
    is_over: bool,
}

/// The chunks that are new, in the tape's order.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Gain {
    pub events: Vec<ChunkIndex>,
    pub activity: Vec<ActivityIndex>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Change {
    Nothing,
    /// Earlier chunk indices stay valid. The gain is empty if only definitions or the tape's end came.
    Grew(Gain),
    /// The same JVM has dropped part of the tape. Call ids stay valid, but chunk indices do not. If it has done so
    /// twice since the last poll, the gain may repeat a little.
    Trimmed(Gain),
    /// Another tape has taken the name.
    Replaced(Gain),
}

impl Follower {
    /// Reads the directories of events chunks without verifying them, like [`Tape::open_trusting`].
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let file = open_file(path)?;
        let (source, mut contents) = (Source::of(&file)?, Contents::default());
        if source.length() < TapeHeader::LENGTH as u64 {
            return Err(OpenError::Empty);
        }
        contents.read_header(&source)?;
        let (edition, tape) = (Edition::of(&source)?, Tape { source, contents: Arc::new(contents) });
        let reached = TapeHeader::LENGTH as u64;
        let mut follower = Follower {
            path: path.to_owned(),
            first_path: path.to_owned(),
            file,
            edition,
            tape,
            reached,
            is_over: false,
        };
        follower.read_on()?;
        Ok(follower)
    }

    /// As of the last poll. A clone of it stays as it is.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// Whether the JVM has closed the tape or died, so that only a replacement can follow.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Costs a few system calls if nothing has changed.
    pub fn poll(&mut self) -> Result<Change, OpenError> {
        self.follow_rescue();
        // Asked first, so that all of the old file has been read before the new one is.
        let successor = Edition::at(&self.path).filter(|now| *now != self.edition);
        let before = self.reached;
        if successor.is_none_or(|it| it.tape_id == self.edition.tape_id) && self.read_on()? {
            return Ok(Change::Grew(self.gain(|chunk| chunk.offset >= before)));
        }
        if successor.is_none() {
            return Ok(Change::Nothing);
        }
        let (tape_id, seen) = (self.edition.tape_id, self.reached.wrapping_add(self.edition.missing_bytes));
        *self = match Follower::open(&self.path) {
            // A JVM has claimed the file, and is about to write its header.
            Err(OpenError::Empty) => return Ok(Change::Nothing),
            opened => Follower { first_path: self.first_path.clone(), ..opened? },
        };
        if self.edition.tape_id != tape_id {
            return Ok(Change::Replaced(self.gain(|_| true)));
        }
        let [earlier_length, offset] = self.edition.continues;
        let first_unseen = offset.saturating_sub(earlier_length.saturating_sub(seen));
        Ok(Change::Trimmed(self.gain(|chunk| chunk.bytes().end > first_unseen)))
    }

    /// A JVM lets go of a file that has lost its name only once the tape is whole in its new place.
    fn follow_rescue(&mut self) {
        let is_this_tape = |path: &Path| Edition::at(path).is_some_and(|it| it.tape_id == self.edition.tape_id);
        if !self.is_over && !has_writer(&self.file) && !is_this_tape(&self.path) {
            let rescued = rescue_places(&self.first_path, self.edition.tape_id).into_iter().find(|it| is_this_tape(it));
            rescued.into_iter().for_each(|rescued| self.path = rescued);
        }
    }

    /// Returns whether anything has changed.
    fn read_on(&mut self) -> Result<bool, OpenError> {
        if self.is_over {
            return Ok(false);
        }
        let has_died = !has_writer(&self.file) && Edition::at(&self.path).is_none_or(|now| now == self.edition);
        let mut source = Source::of(&self.file)?;
        if source.length() <= self.reached && !has_died {
            return Ok(false);
        }
        let contents = Arc::make_mut(&mut self.tape.contents);
        if has_died {
            let mut rings = Contents::default();
            let recovered = with_leftovers(&self.path, &self.file, &mut rings)?;
            (contents.has_rings, contents.has_died) = (rings.has_rings, rings.has_died);
            contents.problems.extend(rings.problems);
            // If more than the committed part has been read, the rings would repeat it.
            if recovered.file_length() >= self.reached {
                source = recovered;
            }
        }
        let cut_short_at = contents.take_in(Scanner::new(&source).starting_at(self.reached).trusting(true))?;
        self.is_over = has_died || contents.complete;
        if self.is_over {
            contents.conclude(cut_short_at);
        }
        let before = std::mem::replace(&mut self.reached, cut_short_at.unwrap_or(source.length()));
        self.tape.source = source;
        Ok(self.is_over || self.reached > before)
    }

    fn gain(&self, is_new: impl Fn(&Located) -> bool) -> Gain {
        let Contents { event_chunks, activity_chunks, .. } = &*self.tape.contents;
        let old_events = event_chunks.partition_point(|chunk| !is_new(chunk));
        let old_activity = activity_chunks.partition_point(|(chunk, _)| !is_new(chunk));
        Gain {
            events: self.tape.event_chunks().skip(old_events).collect(),
            activity: self.tape.activity_chunks().skip(old_activity).collect(),
        }
    }
}
