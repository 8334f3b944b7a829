//! Assembles the record of an event whose values are raw bits, in place.

use super::record::Head;
use crate::event::Code;
use crate::value::Recipe;

/// The most words that [`PlainValues::put_event`] puts, for a receiver and four arguments.
pub const PLAIN_EVENT_WORDS: usize = 2 + 5;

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
