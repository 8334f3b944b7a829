//! The linked recordings that have been handed off, and that a scan has yet to begin. A pool's queue may hold millions.

use std::rc::Rc;

use calltape_format::{ChunkIndex, RecordingId};
use rustc_hash::FxHashMap;

use super::track::Handover;
use crate::memory::Queue;

#[derive(Default)]
pub(super) struct Waiting {
    chunk: u32,
    /// Those that begin in that chunk, or before it.
    due: FxHashMap<RecordingId, Rc<Handover>>,
    /// The chunk that each begins in, its recording and its handover.
    later: Queue<{ 2 + Handover::NUMBERS }>,
}

impl Waiting {
    pub fn add(&mut self, recording: RecordingId, first_chunk: ChunkIndex, handover: Rc<Handover>) {
        if first_chunk.0 <= self.chunk {
            self.due.insert(recording, handover);
            return;
        }
        let mut row = [0; 2 + Handover::NUMBERS];
        (row[0], row[1]) = (first_chunk.0.into(), recording.0);
        row[2..].copy_from_slice(&handover.to_numbers());
        self.later.push(row);
    }

    pub fn come_to(&mut self, ChunkIndex(chunk): ChunkIndex) {
        self.chunk = chunk;
        for [_, recording, handover @ ..] in self.later.take_while(|row| row[0] <= chunk.into()) {
            self.due.insert(RecordingId(recording), Rc::new(Handover::of_numbers(handover)));
        }
    }

    pub fn take(&mut self, recording: RecordingId) -> Option<Rc<Handover>> {
        self.due.remove(&recording)
    }
}
