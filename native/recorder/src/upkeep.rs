//! What the writer does when someone else has deleted, moved or cut one of its files: it says so, and goes on.

use std::io;

use calltape_format::definition::{Note, NoteKind};
use calltape_format::ring::file::path_beside;

use crate::rings::RingsMishap;
use crate::tape_file::Mishap;
use crate::writer::Writer;

impl Writer {
    /// Comes before each pass.
    pub(crate) fn mend_files(&mut self) -> io::Result<()> {
        if !self.tape.is_on_disk() {
            return Ok(());
        }
        let was = self.tape.path().to_owned();
        let mishap = self.tape.inspect()?;
        if let Some(mishap) = mishap {
            let (kind, what) = match mishap {
                Mishap::Moved => (NoteKind::Remark, "was moved"),
                Mishap::Deleted => (NoteKind::Remark, "was deleted while it was being written, but no call is lost"),
                Mishap::Cut(_) => {
                    (NoteKind::Loss, "was truncated while it was being written, so earlier calls are lost")
                }
                Mishap::Overwritten => {
                    (NoteKind::Loss, "was overwritten while it was being written, so earlier calls are lost")
                }
            };
            let definitions = self.glossary.to_chunks().map_err(io::Error::other)?;
            let restored = self.tape.restore(mishap, definitions);
            restored.inspect_err(|_| {
                (self.recorder.settings.report)(&format!("{} was deleted or damaged", was.display()))
            })?;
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
        Ok(())
    }

    /// Stderr hears of it once, however often a cleaner comes by.
    fn tell(&mut self, kind: NoteKind, line: String) {
        if self.told.insert(line.clone()) {
            (self.recorder.settings.report)(&line);
        }
        self.recorder.definitions.add_note(Note::new(kind, line));
    }
}
