//! The envelope of a chunk.
//!
//! ```text
//! 0      4      8           12       16         20         24           28
//! | sync | kind | directory | packed | unpacked | body CRC | header CRC | directory | LZ4 block |
//!                  length     length    length
//! ```
//!
//! The header has a checksum of its own, so that a reader can trust its lengths, and find the next one after damage.

use crate::wire::{Cursor, Malformed};

pub(crate) const SYNC: [u8; 4] = *b"\xc7TCK";
pub(crate) const HEADER_LENGTH: usize = 28;
/// The most that any of a header's three lengths may be.
const MAX_LENGTH: u32 = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ChunkKind(pub u32);

impl ChunkKind {
    pub const DEFINITIONS: ChunkKind = ChunkKind(1);
    pub const EVENTS: ChunkKind = ChunkKind(2);
    /// The JVM closed the tape. Its directory is empty, or one byte for a run that failed.
    pub const END: ChunkKind = ChunkKind(3);

    /// Only ever the first chunk. Its directory is the numbers of an `Edition`.
    pub const TRIMMED: ChunkKind = ChunkKind(4);
    pub const ACTIVITY: ChunkKind = ChunkKind(5);

    /// A reader that does not know an essential kind must refuse the tape. Any other it skips.
    pub fn is_essential(self) -> bool {
        self.0 >> 31 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChunkHeader {
    pub kind: ChunkKind,
    directory_length: u32,
    packed_length: u32,
    unpacked_length: u32,
    body_checksum: u32,
}

impl ChunkHeader {
    pub fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut cursor = Cursor(bytes);
        let synced = cursor.array()? == SYNC;
        let mut next = || cursor.array().map(u32::from_le_bytes);
        let header = ChunkHeader {
            kind: ChunkKind(next()?),
            directory_length: next()?,
            packed_length: next()?,
            unpacked_length: next()?,
            body_checksum: next()?,
        };
        if !synced || next()? != crc32fast::hash(&bytes[..HEADER_LENGTH - 4]) {
            return Err(Malformed("no valid chunk header"));
        }
        if header.directory_length.max(header.packed_length).max(header.unpacked_length) > MAX_LENGTH {
            return Err(Malformed("a chunk is larger than the format allows"));
        }
        Ok(header)
    }

    pub fn directory_length(&self) -> usize {
        self.directory_length as usize
    }

    /// Of the directory and the block together.
    pub fn body_length(&self) -> usize {
        self.directory_length() + self.packed_length as usize
    }

    pub fn verify(&self, body: &[u8]) -> Result<(), Malformed> {
        let intact = body.len() == self.body_length() && crc32fast::hash(body) == self.body_checksum;
        intact.then_some(()).ok_or(Malformed("a chunk fails its checksum"))
    }

    /// Decompresses the block of a verified body.
    pub fn unpack(&self, body: &[u8]) -> Result<Vec<u8>, Malformed> {
        let mut unpacked = vec![0; self.unpacked_length as usize];
        match lz4_flex::block::decompress_into(&body[self.directory_length()..], &mut unpacked) {
            Ok(length) if length == unpacked.len() => Ok(unpacked),
            _ => Err(Malformed("a chunk cannot be decompressed")),
        }
    }
}

pub(crate) fn append(out: &mut Vec<u8>, kind: ChunkKind, directory: &[u8], unpacked: &[u8]) {
    let start = out.len();
    let body = start + HEADER_LENGTH;
    out.resize(body, 0);
    out.extend_from_slice(directory);
    let block = out.len();
    out.resize(block + lz4_flex::block::get_maximum_output_size(unpacked.len()), 0);
    let packed_length = lz4_flex::block::compress_into(unpacked, &mut out[block..]).expect("room for the worst case");
    out.truncate(block + packed_length);

    let lengths = [directory.len(), packed_length, unpacked.len()].map(|length| length as u32);
    let fields = [u32::from_le_bytes(SYNC), kind.0, lengths[0], lengths[1], lengths[2], crc32fast::hash(&out[body..])];
    let fields: &[u8] = bytemuck::cast_slice(&fields);
    out[start..body - 4].copy_from_slice(fields);
    out[body - 4..body].copy_from_slice(&crc32fast::hash(fields).to_le_bytes());
}

/// Whether a file that begins like this may be a tape that was emptied while a chunk was being appended.
pub fn may_follow_a_cut(start: &[u8]) -> bool {
    start.starts_with(&SYNC) || start.iter().all(|&byte| byte == 0)
}

/// The length of as many leading `chunks` as fit in `room` bytes.
pub fn length_within(chunks: &[u8], room: usize) -> usize {
    let mut length = 0;
    while let Ok(header) = ChunkHeader::parse(&chunks[length..]) {
        let next = length + HEADER_LENGTH + header.body_length();
        if next > room.min(chunks.len()) {
            break;
        }
        length = next;
    }
    length
}
