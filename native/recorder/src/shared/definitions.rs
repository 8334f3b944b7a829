//! The way of definitions to the tape. The writer takes them from memory, where none is ever lost; the copy in a ring
//! is for a JVM that dies first.

use calltape_format::definition::{Batch, DefinitionId, Note};
use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct DefinitionQueue {
    batch: Mutex<Vec<u8>>,
    retired: Mutex<Vec<DefinitionId>>,
}

impl DefinitionQueue {
    /// The writer sees an encoded batch and its copy together or not at all. Returns how many bytes are now waiting.
    pub fn add(&self, encoded: &[u8], publish_copy: impl FnOnce()) -> usize {
        let mut batch = self.batch.lock();
        batch.extend_from_slice(encoded);
        publish_copy();
        batch.len()
    }

    /// For the writer's own notes.
    pub fn add_note(&self, note: Note) {
        self.batch.lock().extend(Batch::from(note).to_bytes());
    }

    /// Returns an encoded batch. During `skip_copies` the ring has those definitions, and no later one.
    pub fn take(&self, skip_copies: impl FnOnce()) -> Vec<u8> {
        let mut batch = self.batch.lock();
        skip_copies();
        std::mem::take(&mut batch)
    }

    pub fn retire(&self, ids: impl IntoIterator<Item = DefinitionId>) {
        self.retired.lock().extend(ids);
    }

    pub fn take_retired(&self) -> Vec<DefinitionId> {
        std::mem::take(&mut self.retired.lock())
    }
}
