//! Assembles one ring record.

use super::record::{DEFINITIONS, Head, WIDE};
use crate::buffer::Buffer;
use crate::event::Code;
use crate::value::{Recipe, Scalar, ValueWriter, tag};
use crate::wire::Cursor;

const WORD: usize = 8;

/// An event's values, gathered before the event goes into a ring whole. A draft is reused, so that recording
/// allocates nothing.
#[derive(Default)]
pub struct Draft {
    /// Always whole words.
    out: ValueWriter,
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
        Draft { out: ValueWriter(Buffer::new()), values: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.out.0.set_len(0);
        self.values = 0;
    }

    #[inline(always)]
    pub fn scalar(&mut self, scalar: Scalar) {
        let (tag, number) = scalar.to_tagged();
        self.tagged(tag, number);
    }

    /// Adds the scalar that the recipe makes of `bits`, if it makes one.
    #[inline(always)]
    pub fn try_plain(&mut self, recipe: &Recipe, bits: i64) -> Option<()> {
        self.push(recipe.word(bits)?);
        self.values += 1;
        Some(())
    }

    /// Adds the one value that `write` writes.
    #[inline(always)]
    pub fn value(&mut self, write: impl FnOnce(&mut ValueWriter)) {
        let start = self.out.0.len();
        write(&mut self.out);
        if self.out.0.bytes()[start] & tag::FOLLOWS == tag::BODY {
            self.pad();
            self.values += 1;
        } else {
            self.redo_scalar(start);
        }
    }

    /// The same, unless `write` returns nothing.
    #[inline(always)]
    pub fn try_value(&mut self, write: impl FnOnce(&mut ValueWriter) -> Option<()>) -> Option<()> {
        let (start, mut outcome) = (self.out.0.len(), None);
        self.value(|out| outcome = write(out));
        if outcome.is_none() {
            self.out.0.set_len(start);
            self.values -= 1;
        }
        outcome
    }

    #[inline(never)]
    fn redo_scalar(&mut self, start: usize) {
        let mut written = Cursor(&self.out.0.bytes()[start..]);
        let (tag, number) = (written.byte().unwrap_or(tag::MISSING), written.varint().unwrap_or(0));
        self.out.0.set_len(start);
        self.tagged(tag, number);
    }

    /// Adds all the values of another draft.
    pub fn append(&mut self, other: &Draft) {
        self.out.0.put(other.out.0.bytes());
        self.values += other.values;
    }

    pub fn value_count(&self) -> usize {
        self.values.into()
    }

    /// The length of the record so far.
    #[inline(always)]
    pub fn words(&self) -> usize {
        2 + self.out.0.len() / WORD
    }

    /// The record, as [`Self::words`] words.
    #[inline(always)]
    pub fn event(&self, code: Code, subject: u32, ticks: u64) -> impl Iterator<Item = u64> {
        self.event_parts(code, subject, ticks).0.into_iter().chain(self.body())
    }

    /// The same as its first two words, and the others in little-endian order.
    #[inline(always)]
    pub fn event_parts(&self, code: Code, subject: u32, ticks: u64) -> ([u64; 2], &[[u8; WORD]]) {
        ([Head::new(code, self.values, self.words(), subject).0, ticks], self.out.0.bytes().as_chunks().0)
    }

    /// A record that holds an encoded [`crate::definition::Batch`].
    pub fn definitions(batch: &[u8]) -> Vec<u64> {
        let mut draft = Draft::new();
        draft.out.0.put(batch);
        draft.pad();
        [Head::new(DEFINITIONS, 0, draft.words() - 1, batch.len() as u32).0].into_iter().chain(draft.body()).collect()
    }

    #[inline(always)]
    fn body(&self) -> impl Iterator<Item = u64> {
        self.out.0.bytes().as_chunks().0.iter().map(|word| u64::from_le_bytes(*word))
    }

    #[inline(always)]
    fn tagged(&mut self, tag: u8, number: u64) {
        value_words(tag, number, |word| self.push(word));
        self.values += 1;
    }

    #[inline(always)]
    fn push(&mut self, word: u64) {
        self.out.0.put(&word.to_le_bytes());
    }

    #[inline(always)]
    fn pad(&mut self) {
        self.out.0.put_first([0; WORD], self.out.0.len().wrapping_neg() % WORD);
    }
}
