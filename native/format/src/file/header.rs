//! The first bytes of a tape.
//!
//! ```text
//! 0          8          12                20           24
//! | CALLTAPE | version  | tape id         | CRC-32     |
//! ```

use crate::wire::{Cursor, Malformed};

/// The version that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TapeHeader {
    pub version: u32,
    /// Random. It pairs a tape with its rings file.
    pub tape_id: u64,
}

impl TapeHeader {
    pub const MAGIC: [u8; 8] = *b"CALLTAPE";
    pub const LENGTH: usize = 24;

    pub fn new(tape_id: u64) -> Self {
        TapeHeader { version: FORMAT_VERSION, tape_id }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = [&Self::MAGIC[..], &self.version.to_le_bytes(), &self.tape_id.to_le_bytes()].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the fields without judging them: the header is intact if [`Self::to_bytes`] gives the same bytes.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut cursor = Cursor(bytes);
        cursor.bytes(Self::MAGIC.len())?;
        Ok(TapeHeader { version: u32::from_le_bytes(cursor.array()?), tape_id: u64::from_le_bytes(cursor.array()?) })
    }
}
