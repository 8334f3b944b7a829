//! Walks a tape from chunk to chunk, verifying each, and finds its way past damage.

use std::io;
use std::ops::Range;

use super::header::TapeHeader;
use super::source::Source;
use crate::chunk::frame::{ChunkHeader, ChunkKind, HEADER_LENGTH, SYNC};
use crate::wire::Malformed;

const SEARCH_WINDOW: usize = 1 << 16;

/// Where a chunk lies.
#[derive(Clone, Copy)]
pub(crate) struct Located {
    pub offset: u64,
    pub header: ChunkHeader,
}

impl Located {
    pub fn body_offset(&self) -> u64 {
        self.offset + HEADER_LENGTH as u64
    }

    pub fn bytes(&self) -> Range<u64> {
        self.offset..self.body_offset() + self.header.body_length() as u64
    }
}

pub(crate) enum Found<'a> {
    Chunk(Located, &'a [u8]),
    Damage(Range<u64>, Malformed),
    /// The tape ends inside the chunk that starts here.
    CutShort(u64),
}

pub(crate) struct Scanner<'a> {
    source: &'a Source,
    offset: u64,
    is_trusting: bool,
    buffer: Vec<u8>,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a Source) -> Self {
        Scanner { source, offset: TapeHeader::LENGTH as u64, is_trusting: false, buffer: Vec::new() }
    }

    pub fn starting_at(self, offset: u64) -> Self {
        Scanner { offset, ..self }
    }

    /// A trusting scanner gives only the directory of an events chunk, unverified.
    pub fn trusting(self, is_trusting: bool) -> Self {
        Scanner { is_trusting, ..self }
    }

    pub fn next(&mut self) -> io::Result<Option<Found<'_>>> {
        let (offset, length) = (self.offset, self.source.length());
        if offset >= length {
            return Ok(None);
        }
        let mut header = Vec::new();
        self.source.read(offset, HEADER_LENGTH, &mut header)?;
        let chunk = match ChunkHeader::parse(&header) {
            Ok(header) => Located { offset, header },
            Err(_) if header.len() < HEADER_LENGTH => {
                self.offset = length;
                return Ok(Some(Found::CutShort(offset)));
            }
            Err(reason) => {
                self.offset = self.find_header(offset + 1)?;
                return Ok(Some(Found::Damage(offset..self.offset, reason)));
            }
        };
        self.offset = chunk.bytes().end;
        if self.offset > length {
            return Ok(Some(Found::CutShort(offset)));
        }
        if self.is_trusting && chunk.header.kind == ChunkKind::EVENTS {
            self.source.read(chunk.body_offset(), chunk.header.directory_length(), &mut self.buffer)?;
            return Ok(Some(Found::Chunk(chunk, &self.buffer)));
        }
        self.source.read(chunk.body_offset(), chunk.header.body_length(), &mut self.buffer)?;
        Ok(Some(match chunk.header.verify(&self.buffer) {
            Ok(()) => Found::Chunk(chunk, &self.buffer),
            Err(reason) => Found::Damage(chunk.bytes(), reason),
        }))
    }

    /// The offset of the first valid header from `offset` on, or the tape's length.
    fn find_header(&mut self, mut offset: u64) -> io::Result<u64> {
        while offset < self.source.length() {
            self.source.read(offset, SEARCH_WINDOW + HEADER_LENGTH, &mut self.buffer)?;
            let mut candidates = memchr::memmem::find_iter(&self.buffer, &SYNC);
            if let Some(found) = candidates.find(|&at| ChunkHeader::parse(&self.buffer[at..]).is_ok()) {
                return Ok(offset + found as u64);
            }
            offset += SEARCH_WINDOW as u64;
        }
        Ok(self.source.length())
    }
}
