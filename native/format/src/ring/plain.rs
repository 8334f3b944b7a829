//! Assembles the record of an event whose values are raw bits, in place. Types change from one event to the next in
//! ways that a processor cannot predict, so this takes no branch on them.

use super::record::Head;
use crate::event::Code;
use crate::value::{Scalar, tag};

/// The most words that [`PlainValues::put_event`] puts, for a receiver and four arguments.
pub const PLAIN_EVENT_WORDS: usize = 2 + 5;

/// How the raw bits of one type become a value word.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// All ones for a signed number.
    zigzag: i64,
    /// Moves the number to its place in the word.
    factor: u64,
    /// A number with any of these bits needs a draft.
    unusual: u64,
    tag: u8,
    tag_of_zero: u8,
}

impl Recipe {
    pub const BOOLEAN: Recipe = Recipe { factor: (tag::TRUE - tag::FALSE) as u64, ..Recipe::unsigned(tag::FALSE, 1) };
    pub const BYTE: Recipe = Recipe::signed(tag::BYTE, 8);
    pub const SHORT: Recipe = Recipe::signed(tag::SHORT, 16);
    pub const CHAR: Recipe = Recipe::unsigned(tag::CHAR, 16);
    pub const INT: Recipe = Recipe::signed(tag::INT, 32);
    pub const LONG: Recipe = Recipe::signed(tag::LONG, 56);
    /// Floats are byte-swapped, so only zero goes without a draft.
    pub const FLOAT: Recipe = Recipe::unsigned(tag::FLOAT, 0);
    pub const DOUBLE: Recipe = Recipe::unsigned(tag::DOUBLE, 0);
    pub const REDACTED: Recipe = Recipe::constant(tag::REDACTED);
    pub const MISSING: Recipe = Recipe::constant(tag::MISSING);

    /// For null as zero, or a type and an identity in the low 56 bits. Flags above them are dropped.
    pub const fn reference(unusual_flags: u64) -> Self {
        Recipe { unusual: unusual_flags, tag_of_zero: tag::NULL, ..Recipe::unsigned(tag::REFERENCE, 56) }
    }

    const fn unsigned(tag: u8, bits: u32) -> Self {
        Recipe { zigzag: 0, factor: 1 << 8, unusual: u64::MAX << bits, tag, tag_of_zero: tag }
    }

    const fn signed(tag: u8, bits: u32) -> Self {
        Recipe { zigzag: -1, ..Recipe::unsigned(tag, bits) }
    }

    const fn constant(tag: u8) -> Self {
        Recipe { factor: 0, unusual: 0, ..Recipe::unsigned(tag, 0) }
    }

    /// The word, and bits that are set if it is not to be used.
    #[inline(always)]
    fn apply(&self, bits: i64) -> (u64, u64) {
        let number = (bits.wrapping_add(bits & self.zigzag) ^ (bits >> 63 & self.zigzag)) as u64;
        let tag = std::hint::select_unpredictable(bits == 0, self.tag_of_zero, self.tag);
        (number.wrapping_mul(self.factor).wrapping_add(tag.into()), number & self.unusual)
    }

    /// Whether `bits` become what a draft makes of `scalar`. Nothing if they need a draft.
    pub fn agrees_with(&self, bits: i64, scalar: Scalar) -> Option<bool> {
        let ((word, unusual), (tag, number)) = (self.apply(bits), scalar.to_tagged());
        (unusual == 0).then_some(number >> 56 == 0 && word == number << 8 | u64::from(tag))
    }
}

/// The value words of an event: `count` of them, which begin with the second unless `has_first`.
pub struct PlainValues<const N: usize> {
    words: [u64; N],
    has_first: bool,
    count: u8,
}

impl<const N: usize> PlainValues<N> {
    /// Nothing if a value needs a draft. The bits of those that are not counted must be zero.
    #[inline(always)]
    pub fn new(values: [(&Recipe, i64); N], has_first: bool, count: u8) -> Option<Self> {
        let (mut words, mut any_unusual) = ([0; N], 0);
        for (word, (recipe, bits)) in words.iter_mut().zip(values) {
            let unusual;
            (*word, unusual) = recipe.apply(bits);
            any_unusual |= unusual;
        }
        (any_unusual == 0).then_some(PlainValues { words, has_first, count })
    }

    /// `put` takes a place in the record and its word, also for some places past the end. Returns the record's length.
    #[inline(always)]
    pub fn put_event(&self, code: Code, subject: u32, ticks: u64, put: impl Fn(usize, u64)) -> usize {
        let length = 2 + usize::from(self.count);
        // A first word that is not wanted lands where the time goes.
        for (index, &word) in self.words.iter().enumerate() {
            put(1 + usize::from(self.has_first) + index, word);
        }
        put(0, Head::new(code, self.count, length, subject).0);
        put(1, ticks);
        length
    }
}
