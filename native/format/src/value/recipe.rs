//! Makes a scalar of raw bits. Types change from one value to the next in ways that a processor cannot predict, so this
//! takes no branch on them.

use calltape_names::Unboxed;

use super::{Scalar, tag};

/// How the raw bits of one type become a value word.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// All ones for a signed number.
    zigzag: i64,
    /// Moves the number to its place in the word.
    factor: u64,
    /// A number with any of these bits takes the general way.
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
    /// Floats are byte-swapped, so the recipe takes only zero.
    pub const FLOAT: Recipe = Recipe::unsigned(tag::FLOAT, 0);
    pub const DOUBLE: Recipe = Recipe::unsigned(tag::DOUBLE, 0);
    pub const REDACTED: Recipe = Recipe::constant(tag::REDACTED);
    pub const MISSING: Recipe = Recipe::constant(tag::MISSING);

    /// For null as zero, or a type and an identity in the low 56 bits. Flags above them are dropped.
    pub const fn reference(unusual_flags: u64) -> Self {
        Recipe { unusual: unusual_flags, tag_of_zero: tag::NULL, ..Recipe::unsigned(tag::REFERENCE, 56) }
    }

    /// It takes only what no sign can have extended.
    pub const fn unboxed(kind: Unboxed) -> Self {
        Recipe::unsigned(tag::unboxed(kind), 7)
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
    pub(crate) fn apply(&self, bits: i64) -> (u64, u64) {
        let number = (bits.wrapping_add(bits & self.zigzag) ^ (bits >> 63 & self.zigzag)) as u64;
        let tag = std::hint::select_unpredictable(bits == 0, self.tag_of_zero, self.tag);
        (number.wrapping_mul(self.factor).wrapping_add(tag.into()), number & self.unusual)
    }

    /// The number above the tag, as in a ring.
    #[inline(always)]
    pub(crate) fn word(&self, bits: i64) -> Option<u64> {
        let (word, unusual) = self.apply(bits);
        (unusual == 0).then_some(word)
    }

    /// Whether `bits` become what a draft makes of `scalar`. Nothing if they take the general way.
    pub fn agrees_with(&self, bits: i64, scalar: Scalar) -> Option<bool> {
        let ((word, unusual), (tag, number)) = (self.apply(bits), scalar.to_tagged());
        (unusual == 0).then_some(number >> 56 == 0 && word == number << 8 | u64::from(tag))
    }
}
