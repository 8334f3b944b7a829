//! Tells apart the files that have had a tape's name.
//!
//! The rings file counts the tape's length as if nothing had ever been dropped. So a trimmed tape begins with a chunk
//! that says how many bytes it lacks, and one rename replaces the tape without a moment at which the two disagree.

use std::io;
use std::path::Path;

use super::header::TapeHeader;
use super::open::open_file;
use super::source::Source;
use crate::chunk::frame::{self, ChunkHeader, ChunkKind, HEADER_LENGTH};
use crate::wire::Cursor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edition {
    pub tape_id: u64,
    /// What trimming has taken. After a trim that frees nothing it wraps below zero.
    pub missing_bytes: u64,
    /// The untrimmed length when this file was made. It rises with each trim, and is zero before the first.
    pub made_at: u64,
    /// The untrimmed length of the file before it, and the offset here of the first chunk that that one lacked.
    pub continues: [u64; 2],
}

impl Edition {
    /// The first bytes of a trimmed tape. Their length is always the same.
    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = TapeHeader::new(self.tape_id).to_bytes();
        let numbers = [[self.missing_bytes, self.made_at], self.continues];
        frame::append(&mut bytes, ChunkKind::TRIMMED, bytemuck::cast_slice(&numbers), &[]);
        bytes
    }

    pub(crate) fn of(source: &Source) -> io::Result<Self> {
        let mut bytes = Vec::new();
        source.read(0, TapeHeader::LENGTH + HEADER_LENGTH + size_of::<[u64; 4]>(), &mut bytes)?;
        let tape_id = TapeHeader::parse(&bytes).map_or(0, |header| header.tape_id);
        let chunk = bytes.get(TapeHeader::LENGTH..).unwrap_or_default();
        let is_trimmed = ChunkHeader::parse(chunk).is_ok_and(|header| header.kind == ChunkKind::TRIMMED);
        let mut directory = Cursor(if is_trimmed { &chunk[HEADER_LENGTH..] } else { &[] });
        let mut number = || directory.array().map_or(0, u64::from_le_bytes);
        Ok(Edition { tape_id, missing_bytes: number(), made_at: number(), continues: [number(), number()] })
    }

    /// Of the file that has this name now.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        Self::of(&Source::of(&open_file(path).ok()?).ok()?).ok()
    }
}
