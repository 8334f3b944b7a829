//! What the agent has noted that a tape lacks.

use calltape_format::definition::{Lack, Note, NoteKind};

use super::{Gaps, Kind};
use crate::Reader;
use crate::text::plural;

impl Gaps {
    /// The first stands for all.
    pub(super) fn state_first<'a>(&mut self, reader: &Reader, kind: Kind, mut texts: impl Iterator<Item = &'a String>) {
        match (texts.next(), texts.count() as u64) {
            (None, _) => {}
            (Some(only), 0) => self.state(reader, kind, only.clone()),
            (Some(first), more) => {
                self.state(reader, kind, format!("{first} (and {}; see calltape info)", plural(more, "more problem")))
            }
        }
    }
}

pub(super) fn notes(reader: &Reader, lack: Lack) -> impl Iterator<Item = &String> {
    whole_notes(reader, lack).map(|it| &it.text)
}

pub(super) fn whole_notes(reader: &Reader, lack: Lack) -> impl Iterator<Item = &Note> {
    let notes = reader.definitions().notes.iter();
    notes.filter(move |it| it.lack() == lack && (lack != Lack::Unsaid || it.kind() == NoteKind::Loss))
}
