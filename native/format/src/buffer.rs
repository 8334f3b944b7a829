//! Bytes that are written a word at a time, of which only some count.

use crate::wire::{short_varint, word_varint};

/// For one item of [`Buffer::add_each`]. The longest varint fits.
pub(crate) type Room = [u8; 10];

/// Unlike a `Vec`, it may be written past its length. So a value of any length takes one check and one store.
#[derive(Default)]
pub(crate) struct Buffer {
    room: Vec<u8>,
    length: u32,
}

impl Buffer {
    pub const fn new() -> Self {
        Buffer { room: Vec::new(), length: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length as usize
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.room[..self.len()]
    }

    /// `length` may also count bytes that were written to [`Self::spare`].
    #[inline(always)]
    pub fn set_len(&mut self, length: usize) {
        self.length = length as u32;
    }

    /// The next bytes.
    #[inline(always)]
    pub fn spare(&mut self, bytes: usize) -> &mut [u8] {
        let wanted = self.len()..self.len() + bytes;
        if wanted.end <= self.room.len() {
            &mut self.room[wanted]
        } else {
            &mut grown(&mut self.room, wanted.end)[wanted]
        }
    }

    /// Adds the first `kept` of the bytes.
    #[inline(always)]
    pub fn put_first<const N: usize>(&mut self, bytes: [u8; N], kept: usize) {
        let end = self.len() + kept;
        self.spare(N).copy_from_slice(&bytes);
        self.set_len(end);
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) {
        let end = self.len() + bytes.len();
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.set_len(end);
    }

    /// `put` writes an item, and returns how many bytes that took.
    #[inline(always)]
    pub fn add_each<T>(&mut self, items: &[T], mut put: impl FnMut(&T, &mut Room) -> usize) {
        let (start, mut length) = (self.len(), 0);
        let spare = self.spare(items.len() * size_of::<Room>());
        for item in items {
            let room = &mut spare[length..length + size_of::<Room>()];
            length += put(item, room.try_into().expect("it has that length"));
        }
        self.set_len(start + length);
    }

    /// Writes over bytes that were added earlier.
    #[inline(always)]
    pub fn replace(&mut self, start: usize, bytes: &[u8]) {
        self.room[start..start + bytes.len()].copy_from_slice(bytes);
    }

    /// For a number that is mostly below 2^14.
    #[inline(always)]
    pub fn varint(&mut self, number: u64) {
        if number < 1 << 14 {
            let (bytes, count) = short_varint(number);
            self.put_first(bytes.to_le_bytes(), count);
        } else {
            self.long_varint(number);
        }
    }

    /// A scalar's tag, and its number if the tag has one. It takes no branch on the tag.
    #[inline(always)]
    pub fn tagged(&mut self, tag: u8, number: u64) {
        let has_number = usize::from(tag & 1);
        if number < 0x80 {
            self.put_first([tag, number as u8], 1 + has_number);
        } else if number < 1 << 14 {
            let (bytes, count) = short_varint(number);
            self.put_first((u32::from(bytes) << 8 | u32::from(tag)).to_le_bytes(), 1 + count * has_number);
        } else {
            self.put(&[tag]);
            if has_number != 0 {
                self.long_varint(number);
            }
        }
    }

    #[inline(always)]
    fn long_varint(&mut self, number: u64) {
        let (low, count) = word_varint(number % (1 << 56));
        match number >> 56 {
            0 => self.put_first(low.to_le_bytes(), count),
            high => {
                let (high, count) = short_varint(high);
                self.put_first(
                    (u128::from(high) << 64 | u128::from(low | 0x8080_8080_8080_8080)).to_le_bytes(),
                    8 + count,
                );
            }
        }
    }
}

#[cold]
fn grown(room: &mut Vec<u8>, least: usize) -> &mut [u8] {
    room.resize(least.next_power_of_two().max(256), 0);
    room
}
