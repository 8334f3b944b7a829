//! The rings file, `TAPE.rings`: mapped into the JVM, so that it holds the last events when the JVM dies.
//!
//! It is a file header, then rings one after another. All offsets here count 64-bit words.
//!
//! ```text
//! file header  | magic | tape id | tick rate | wall offset | committed | fault length | fault text | (512 words)
//! ring         | capacity | .. | head | .. | checkpoint | checkpoint | .. (512 words) | records (capacity words) |
//! checkpoint   | tape length | tail | run stamp |
//! ```
//!
//! The writer stores a ring's next checkpoint over its older one, appends to the tape, then stores the tape's new
//! length as `committed`. So at any moment each ring has a checkpoint that fits the committed part of the tape, and
//! what lies between that tail and the head is on no tape yet.

use std::path::{Path, PathBuf};

use super::RunStamp;

pub const MAGIC: u64 = u64::from_le_bytes(*b"CTRINGS1");
/// Of the file and of each ring.
pub const HEADER_WORDS: usize = 512;

pub const MAGIC_AT: usize = 0;
pub const TAPE_ID_AT: usize = 1;
pub const TICK_RATE_AT: usize = 2;
pub const WALL_OFFSET_AT: usize = 3;
pub const COMMITTED_AT: usize = 4;
/// Why recording stopped. It is kept here because a full disk has no room for it on the tape.
pub const FAULT_LENGTH_AT: usize = 5;
pub const FAULT_TEXT_AT: usize = 6;

pub const CAPACITY_AT: usize = 0;
/// On a cache line of its own: the producer stores it for each event.
pub const HEAD_AT: usize = 16;
pub const CHECKPOINTS_AT: [usize; 2] = [32, 32 + Checkpoint::WORDS];
pub const MAX_CAPACITY_WORDS: usize = 1 << 19;

pub fn path_beside(tape: &Path) -> PathBuf {
    let mut name = tape.as_os_str().to_owned();
    name.push(".rings");
    name.into()
}

/// How much of a ring is on the tape, once the tape has a certain length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checkpoint {
    pub tape_length: u64,
    /// Words consumed since the ring was made.
    pub tail: u64,
    /// The run that goes on at the tail.
    pub run: RunStamp,
}

impl Checkpoint {
    pub const WORDS: usize = 2 + RunStamp::WORDS;

    /// The tape length comes first and must be stored first: being past `committed`, it hides a half-stored rest.
    pub fn to_words(self) -> impl Iterator<Item = u64> {
        [self.tape_length, self.tail].into_iter().chain(self.run.to_record())
    }

    pub(crate) fn from_words([tape_length, tail, run @ ..]: [u64; Self::WORDS]) -> Self {
        Checkpoint { tape_length, tail, run: RunStamp::from_record(run) }
    }
}
