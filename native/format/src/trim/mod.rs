//! Copies the newest stretch of a tape, without what `keep` has discarded: for `max-size`, `max-age` and dumps.
//!
//! The copy has the definitions, then [`stubs`] for the recordings that are open at the cut, then the chunks that stay.
//! A chunk of which only some runs stay is encoded again, so nothing of the others is left.

mod bounds;
mod heads;
mod plan;
mod retired;
mod stubs;
mod survivors;

use std::collections::HashSet;
use std::io::{self, Write};

pub use self::bounds::Bounds;
use self::plan::Plan;
use crate::definition::DefinitionId;
use crate::{Dropped, Tape};

/// What a trimmed copy is like.
pub struct Trimmed {
    pub dropped: Dropped,
    /// The retired definitions that it still has.
    pub retired: HashSet<DefinitionId>,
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
        Ok(Trimmed {
            oldest_unix_ns: plan.oldest_unix_ns(),
            old_bytes,
            dropped: plan.dropped,
            retired: plan.left_of_retired,
        })
    }
}
