//! The definitions that a writer's later events may use, kept in memory so that a tape can go on after it has lost them.

use std::collections::HashSet;

use crate::chunk::frame::{self, ChunkKind};
use crate::definition::{Batch, DefinitionId, SpanOutcome};
use crate::{OpenError, Tape, TapeHeader};

/// Below this, what is outdated is not worth looking for.
const LEAST_COMPACTED_BYTES: usize = 1 << 18;

#[derive(Default)]
pub struct Glossary {
    /// Definitions chunks, as they went to the tape.
    chunks: Vec<u8>,
    compacted_bytes: usize,
    retired: HashSet<DefinitionId>,
}

impl Glossary {
    /// Takes a pass's chunks, whose definitions come first, and what no event after them will use.
    pub fn add(&mut self, chunks: &[u8], retired: &[DefinitionId]) -> Result<(), OpenError> {
        let length = frame::length_while(chunks, |header, _| header.kind == ChunkKind::DEFINITIONS);
        self.chunks.extend_from_slice(&chunks[..length]);
        self.retired.extend(retired);
        if self.chunks.len() > LEAST_COMPACTED_BYTES.max(2 * self.compacted_bytes) {
            self.compact()?;
        }
        Ok(())
    }

    pub fn to_chunks(&mut self) -> Result<Vec<u8>, OpenError> {
        self.compact().map(|()| self.chunks.clone())
    }

    fn compact(&mut self) -> Result<(), OpenError> {
        let bytes = [TapeHeader::new(0).to_bytes(), std::mem::take(&mut self.chunks)].concat();
        let mut definitions = Tape::from_bytes(bytes)?.into_definitions();
        std::mem::take(&mut self.retired).into_iter().for_each(|id| definitions.forget(id));
        definitions.spans.retain(|_, span| span.outcome() == SpanOutcome::Unfinished);
        definitions.requests.clear();
        // What is left of the tape may have counted them already.
        definitions.dropped.forget_count();
        frame::append_batches(&mut self.chunks, definitions.into_batches());
        self.compacted_bytes = self.chunks.len();
        Ok(())
    }
}

impl From<Batch> for Glossary {
    fn from(first: Batch) -> Self {
        let mut glossary = Glossary::default();
        frame::append_definitions(&mut glossary.chunks, &first);
        glossary
    }
}
