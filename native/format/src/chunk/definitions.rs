//! Definitions chunks.

use prost::Message;

use super::frame::{ChunkKind, append};
use crate::definition::{Batch, Note, NoteKind};
use crate::wire::{Cursor, Malformed};

/// A definitions chunk is closed once it holds this much.
const FULL_DEFINITIONS_BYTES: usize = 1 << 20;
/// With those before it in its chunk, and with what LZ4 can add, it stays within a chunk's greatest length.
const MAX_DEFINITION_BYTES: usize = 6 << 20;

/// Appends a definitions chunk that has not passed through a ring.
pub fn append_definitions(out: &mut Vec<u8>, batch: &Batch) {
    append(out, ChunkKind::DEFINITIONS, &[], &batch.encode_to_vec());
}

pub(crate) fn append_batches(out: &mut Vec<u8>, batches: impl Iterator<Item = Batch>) {
    let encoded: Vec<u8> = batches.flat_map(|batch| batch.encode_to_vec()).collect();
    append_encoded_batch(out, &encoded).expect("it was just encoded");
}

/// Appends as many chunks as it takes. A batch can be parted between any two definitions: each is a key of one byte, a
/// length and a body.
pub(crate) fn append_encoded_batch(out: &mut Vec<u8>, batch: &[u8]) -> Result<(), Malformed> {
    let (mut rest, mut block) = (Cursor(batch), Vec::new());
    while !rest.0.is_empty() {
        let start = rest.0;
        let length = rest.byte().and_then(|_| rest.varint_as())?;
        if rest.bytes(length)?.len() <= MAX_DEFINITION_BYTES {
            block.extend_from_slice(&start[..start.len() - rest.0.len()]);
        } else {
            let text = format!("the names of a method, a type or a stack take {length} bytes, and are left out");
            block.extend(Batch::from(Note::new(NoteKind::Loss, text)).encode_to_vec());
        }
        if block.len() >= FULL_DEFINITIONS_BYTES || rest.0.is_empty() {
            append(out, ChunkKind::DEFINITIONS, &[], &std::mem::take(&mut block));
        }
    }
    Ok(())
}
