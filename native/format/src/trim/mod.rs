//! Copies the newest stretch of a tape, without what `keep` has discarded: for `max-size`, `max-age` and dumps.
//!
//! The copy has the definitions, then [`stubs`] for the recordings that are open at the cut, then the chunks that stay.
//! A chunk of which only some runs stay is encoded again, so nothing of the others is left.

mod plan;
mod stubs;
mod survivors;

use std::collections::BTreeSet;
use std::io::{self, Write};

use prost::Message;

use self::plan::Plan;
use crate::chunk::frame::{self, ChunkKind};
use crate::definition::{Batch, Definitions, Note};
use crate::{Dropped, Tape};

/// A definitions chunk is closed once it holds this much.
const DEFINITIONS_BYTES: usize = 1 << 20;

pub struct Bounds {
    /// Definitions, the calls open at the cut and `wanted` recordings stay even if they take more.
    pub bytes: u64,
    /// Chunks that end before this go.
    pub since_unix_ns: i64,
    /// Trunks that stay whole, with their branches.
    pub wanted: BTreeSet<u64>,
    /// Added, once, if the bounds take anything.
    pub note: Option<Note>,
}

impl Default for Bounds {
    fn default() -> Self {
        Bounds { bytes: u64::MAX, since_unix_ns: i64::MIN, wanted: BTreeSet::new(), note: None }
    }
}

/// What a trimmed copy is like.
pub struct Trimmed {
    pub dropped: Dropped,
    /// When the oldest chunk that a later trim could take ends.
    pub oldest_unix_ns: Option<i64>,
    /// How many of the bytes written come before those of the chunks that were not in the file yet.
    pub old_bytes: u64,
}

impl Tape {
    /// Writes chunks only: the header and the end are the caller's.
    pub fn write_trimmed(&self, bounds: &Bounds, out: &mut impl Write) -> io::Result<Trimmed> {
        let mut plan = Plan::make(self, bounds)?;
        out.write_all(&plan.preamble)?;
        let old_bytes = plan.preamble.len() as u64 + plan.write_chunks(out)?;
        Ok(Trimmed { oldest_unix_ns: plan.oldest_unix_ns(), old_bytes, dropped: plan.dropped })
    }
}

/// In the order of their ids, which compresses best.
fn append_all(definitions: &Definitions, out: &mut Vec<u8>) {
    fn by_id<'a, K: Ord + 'a, V: Clone + Into<Batch> + 'a>(
        all: impl IntoIterator<Item = (&'a K, &'a V)>,
    ) -> impl Iterator<Item = Batch> {
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_unstable_by_key(|(id, _)| *id);
        all.into_iter().map(|(_, definition)| definition.clone().into())
    }
    let Definitions { process, methods, types, sites, stacks, notes, spans, requests, dropped } = definitions;
    let batches = std::iter::once(process.clone().into())
        .chain(by_id(methods))
        .chain(by_id(types))
        .chain(by_id(sites))
        .chain(by_id(stacks))
        .chain(notes.iter().cloned().map(Batch::from))
        .chain(by_id(spans))
        .chain(requests.iter().cloned().map(Batch::from))
        .chain(dropped.to_changes().map(Batch::from));
    let mut block = Vec::new();
    for batch in batches {
        if block.len() >= DEFINITIONS_BYTES {
            frame::append(out, ChunkKind::DEFINITIONS, &[], &std::mem::take(&mut block));
        }
        block.extend(batch.encode_to_vec());
    }
    frame::append(out, ChunkKind::DEFINITIONS, &[], &block);
}
