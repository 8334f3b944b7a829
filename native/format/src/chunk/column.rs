//! A column of a chunk that is being encoded.

use crate::wire::short_varint;

/// Its buffer is as long as it can ever get, so a byte costs one check, and the length can stay in a register.
#[derive(Default)]
pub(super) struct Column {
    buffer: Box<[u8]>,
    length: usize,
}

impl Column {
    pub fn with_room(bytes: usize) -> Self {
        Column { buffer: vec![0; bytes + 2].into(), length: 0 }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: u8) {
        self.array([byte]);
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self, bytes: [u8; N]) {
        self.buffer[self.length..self.length + N].copy_from_slice(&bytes);
        self.length += N;
    }

    #[inline(always)]
    pub fn varint(&mut self, mut number: u64) {
        while number >= 1 << 14 {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        let (bytes, count) = short_varint(number);
        self.array(bytes.to_le_bytes());
        self.length -= 2 - count;
    }
}
