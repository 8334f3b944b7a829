//! The way of definitions to the tape. The writer takes them from memory, where none is ever lost; the copy in a ring
//! is for a JVM that dies first.

use calltape_format::definition::{Batch, DefinitionId, Note};
use calltape_format::ring::Draft;
use parking_lot::Mutex;

use crate::Recorder;
use crate::pool::RingKind;
use crate::ring_ends::Feed;

/// Only a stall of a long time lets so much pile up.
const MAX_WAITING_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct DefinitionQueue {
    /// Held while its holder waits for the writer, which therefore never takes it.
    pub feed: Mutex<Option<Feed>>,
    batch: Mutex<Vec<u8>>,
    retired: Mutex<Vec<DefinitionId>>,
}

impl DefinitionQueue {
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

    pub fn take_retired(&self) -> Vec<DefinitionId> {
        std::mem::take(&mut self.retired.lock())
    }
}

impl Recorder {
    /// Call it before any event uses the definition.
    pub fn define(&self, definition: impl Into<Batch>) {
        self.push_definitions(&mut self.definitions.feed.lock(), &definition.into());
    }

    /// Says that no later event will use these definitions, so that a bounded tape can be rid of them.
    pub fn retire(&self, ids: impl IntoIterator<Item = DefinitionId>) {
        if self.is_running() {
            self.definitions.retired.lock().extend(ids);
        }
    }

    pub(crate) fn push_definitions(&self, feed: &mut Option<Feed>, batch: &Batch) {
        let bytes = batch.to_bytes();
        let mut copy = None;
        if let Some(feed) =
            self.renew(feed, RingKind::Definitions).filter(|_| bytes.len() < RingKind::Definitions.words() * 4)
        {
            let record = Draft::definitions(&bytes);
            copy = self.wait_for_room(feed, record.len()).then_some((feed, record));
        }
        if !self.is_running() && self.signals.lock().writer_done {
            return;
        }
        let (mut waiting, has_copy) = (self.definitions.batch.lock(), copy.is_some());
        waiting.extend(bytes);
        if let Some((feed, record)) = copy {
            feed.producer.write(record);
            self.publish(feed);
        }
        let is_overfull = waiting.len() > MAX_WAITING_BYTES;
        drop(waiting);
        if !has_copy && !self.await_pass() && is_overfull {
            self.fail("the disk has not answered for too long");
        }
    }
}
