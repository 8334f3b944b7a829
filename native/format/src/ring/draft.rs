//! Assembles one ring record.

use super::record::{DEFINITIONS, Head, WIDE};
use crate::event::Code;
use crate::value::{Scalar, ValueWriter, tag};
use crate::wire::Cursor;

const WORD: usize = 8;

/// An event's values, gathered before the event goes into a ring whole. A draft is reused, so that recording
/// allocates nothing.
#[derive(Default)]
pub struct Draft {
    /// Always whole words.
    bytes: Vec<u8>,
    values: u8,
}

/// Appends the record of an event with one scalar.
pub fn push_event(records: &mut Vec<u64>, code: Code, subject: u32, ticks: u64, value: Scalar) {
    let (start, (tag, number)) = (records.len(), value.to_tagged());
    records.extend([0, ticks]);
    value_words(tag, number, |word| records.push(word));
    records[start] = Head::new(code, 1, records.len() - start, subject).0;
}

/// Splits the first record off whole event records.
pub fn first_event<'a>(records: &mut &'a [u64]) -> Option<(Code, &'a [u64])> {
    let head = Head(*records.first()?);
    Some((head.code(), records.split_off(..head.words())?))
}

#[inline(always)]
fn value_words(tag: u8, number: u64, mut push: impl FnMut(u64)) {
    if number >> 56 == 0 {
        push(number << 8 | u64::from(tag));
    } else {
        push(u64::from(tag | WIDE));
        push(number);
    }
}

impl Draft {
    pub const fn new() -> Self {
        Draft { bytes: Vec::new(), values: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.values = 0;
    }

    #[inline(always)]
    pub fn scalar(&mut self, scalar: Scalar) {
        let (tag, number) = scalar.to_tagged();
        self.tagged(tag, number);
    }

    /// Adds the one value that `write` writes.
    #[inline]
    pub fn value(&mut self, write: impl FnOnce(&mut ValueWriter<'_>)) {
        self.try_value(|out| {
            write(out);
            Some(())
        });
    }

    /// The same, unless `write` writes and returns nothing.
    #[inline(always)]
    pub fn try_value(&mut self, write: impl FnOnce(&mut ValueWriter<'_>) -> Option<()>) -> Option<()> {
        let start = self.bytes.len();
        write(&mut ValueWriter(&mut self.bytes))?;
        let tag = self.bytes[start];
        if tag & tag::FOLLOWS == tag::BODY {
            self.pad();
            self.values += 1;
        } else {
            self.redo_scalar(start);
        }
        Some(())
    }

    #[inline(never)]
    fn redo_scalar(&mut self, start: usize) {
        let (tag, number) = (self.bytes[start], Cursor(&self.bytes[start + 1..]).varint().unwrap_or(0));
        self.bytes.truncate(start);
        self.tagged(tag, number);
    }

    /// Adds all the values of another draft.
    pub fn append(&mut self, other: &Draft) {
        self.bytes.extend_from_slice(&other.bytes);
        self.values += other.values;
    }

    pub fn value_count(&self) -> usize {
        self.values.into()
    }

    /// The length of the record so far.
    #[inline(always)]
    pub fn words(&self) -> usize {
        2 + self.bytes.len() / WORD
    }

    /// The record, as [`Self::words`] words.
    #[inline(always)]
    pub fn event(&self, code: Code, subject: u32, ticks: u64) -> impl Iterator<Item = u64> {
        self.event_parts(code, subject, ticks).0.into_iter().chain(self.body())
    }

    /// The same as its first two words, and the others in little-endian order.
    #[inline(always)]
    pub fn event_parts(&self, code: Code, subject: u32, ticks: u64) -> ([u64; 2], &[[u8; WORD]]) {
        ([Head::new(code, self.values, self.words(), subject).0, ticks], self.bytes.as_chunks().0)
    }

    /// A record that holds an encoded [`crate::definition::Batch`].
    pub fn definitions(batch: &[u8]) -> Vec<u64> {
        let mut draft = Draft { bytes: batch.to_vec(), values: 0 };
        let length = draft.bytes.len() as u32;
        draft.pad();
        [Head::new(DEFINITIONS, 0, draft.words() - 1, length).0].into_iter().chain(draft.body()).collect()
    }

    #[inline(always)]
    fn body(&self) -> impl Iterator<Item = u64> {
        self.bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word))
    }

    #[inline(always)]
    fn tagged(&mut self, tag: u8, number: u64) {
        value_words(tag, number, |word| self.push(word));
        self.values += 1;
    }

    #[inline(always)]
    fn push(&mut self, word: u64) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    #[inline(always)]
    fn pad(&mut self) {
        let padded = self.bytes.len().next_multiple_of(WORD);
        self.push(0);
        self.bytes.truncate(padded);
    }
}
