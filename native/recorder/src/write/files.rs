//! The writer's two files. When someone else has deleted, moved or cut one, it says so and goes on.

use std::collections::HashSet;
use std::io;

use calltape_format::Backup;
use calltape_format::definition::{Note, NoteKind};
use calltape_format::ring::file::path_beside;

use super::rings::{Rings, RingsMishap};
use crate::file::{TapeFile, TapeMishap};
use crate::shared::Shared;

const TRIES: usize = 4;

pub(crate) struct Files {
    shared: &'static Shared,
    pub(super) tape: TapeFile,
    pub(super) rings: Rings,
    pub(super) backup: Backup,
    /// The mishaps that have been told of.
    told: HashSet<String>,
}

impl Files {
    pub fn new(shared: &'static Shared, tape: TapeFile, rings: Rings, backup: Backup) -> Self {
        Files { shared, tape, rings, backup, told: HashSet::new() }
    }

    /// Has the rings file say how much is on the tape.
    pub(super) fn commit(&self) {
        self.rings.file.header.commit(self.tape.untrimmed_length(), self.shared.clock.wall_offset_ns());
    }

    /// While the tape is still locked, so that its name cannot be a newer run's.
    pub(super) fn clean_up(&self) {
        self.rings.file.remove();
        let is_unwanted = self.shared.writer.lock().is_tape_unwanted;
        // Once calls have been lost, nothing is known of the tests among them.
        if is_unwanted && !self.shared.has_fault() && !self.shared.stall.has_happened() {
            self.tape.remove();
        }
    }

    /// Comes before each pass, and returns whether anything had happened to the tape. The cleaner may still be at work, so it tries
    /// more than once.
    pub(super) fn mend(&mut self) -> io::Result<bool> {
        if !self.tape.is_on_disk() {
            return Ok(false);
        }
        let mended = (1..TRIES).fold(self.try_to_mend(), |mended, _| mended.or_else(|_| self.try_to_mend()));
        mended.map_err(|error| io::Error::other(format!("it was deleted or damaged, and then: {error}")))
    }

    fn try_to_mend(&mut self) -> io::Result<bool> {
        let was = self.tape.path().to_owned();
        let mishap = self.tape.inspect()?;
        if let Some(mishap) = mishap {
            let (kind, what) = match mishap {
                TapeMishap::Moved => (NoteKind::Remark, "was moved"),
                TapeMishap::Deleted => {
                    (NoteKind::Remark, "was deleted while it was being written, but no call is lost")
                }
                TapeMishap::Emptied | TapeMishap::Changed => (
                    NoteKind::Loss,
                    "was truncated or overwritten while it was being written, so earlier calls may be lost",
                ),
            };
            self.tape.restore(mishap, self.backup.to_chunks())?;
            *self.shared.tape_path.lock() = self.tape.path().to_owned();
            self.tell(kind, format!("{} {what}; recording goes on in {}", was.display(), self.tape.path().display()));
        }
        let rings_mishap = self.rings.inspect(&self.tape)?;
        if let Some(rings_mishap) = rings_mishap {
            let header = self.rings.renew(rings_mishap, &self.shared.pool, &self.tape, self.shared.clock.rate)?;
            *self.shared.rings_header.lock() = Some(header);
        }
        if rings_mishap == Some(RingsMishap::Cut) {
            let lost = "so the calls of up to a quarter of a second may be missing; recording goes on";
            self.tell(NoteKind::Loss, format!("{} was truncated, {lost}", path_beside(&was).display()));
        }
        if mishap.is_some() || rings_mishap.is_some() {
            self.commit();
        }
        Ok(mishap.is_some())
    }

    /// Each line comes once, however often a cleaner comes by.
    fn tell(&mut self, kind: NoteKind, line: String) {
        if self.told.insert(line.clone()) {
            (self.shared.settings.report)(&line);
            self.shared.definitions.add_note(Note::new(kind, line));
        }
    }
}
