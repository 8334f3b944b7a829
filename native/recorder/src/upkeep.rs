//! What the writer does when someone else has deleted, moved or cut one of its files: it says so, and goes on.

use std::io;

use calltape_format::definition::{Note, NoteKind};
use calltape_format::ring::file::path_beside;

use crate::rings::RingsMishap;
use crate::tape_file::Mishap;
use crate::writer::Writer;

const TRIES: usize = 4;

impl Writer {
    /// Comes before each pass, and returns whether anything had happened to the tape. The cleaner may still be at work, so it tries
    /// more than once.
    pub(crate) fn mend_files(&mut self) -> io::Result<bool> {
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
                Mishap::Moved => (NoteKind::Remark, "was moved"),
                Mishap::Deleted => (NoteKind::Remark, "was deleted while it was being written, but no call is lost"),
                Mishap::Emptied | Mishap::Changed => (
                    NoteKind::Loss,
                    "was truncated or overwritten while it was being written, so earlier calls may be lost",
                ),
            };
            self.tape.restore(mishap, self.backup.to_chunks())?;
            self.recorder.set_path(self.tape.path());
            self.tell(kind, format!("{} {what}; recording goes on in {}", was.display(), self.tape.path().display()));
        }
        let rings_mishap = self.rings.inspect(&self.tape)?;
        if let Some(rings_mishap) = rings_mishap {
            let header = self.rings.renew(rings_mishap, &self.recorder.pool, &self.tape, self.recorder.clock.rate)?;
            *self.recorder.rings_header.lock() = Some(header);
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
            (self.recorder.settings.report)(&line);
            self.recorder.definitions.add_note(Note::new(kind, line));
        }
    }
}
