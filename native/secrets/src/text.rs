//! Text that is searched for secrets, with a byte for each character.

use std::ops::Range;

pub type Span = Range<usize>;

#[derive(Clone, Copy)]
pub struct Text<'t> {
    pub bytes: &'t [u8],
    /// It goes on, so what lacks its end here may have one there.
    pub is_cut: bool,
}

impl<'t> Text<'t> {
    /// Zero outside the text, here and in [`Self::before`].
    pub fn at(self, index: usize) -> u8 {
        self.bytes.get(index).copied().unwrap_or(0)
    }

    pub fn before(self, index: usize) -> u8 {
        self.at(index.wrapping_sub(1))
    }

    pub fn from(self, index: usize) -> &'t [u8] {
        self.bytes.get(index..).unwrap_or_default()
    }

    pub fn has(self, index: usize, part: &str) -> bool {
        self.from(index).get(..part.len()).is_some_and(|it| it.eq_ignore_ascii_case(part.as_bytes()))
    }

    /// Empty unless it is UTF-8.
    pub fn str(self, span: Span) -> &'t str {
        self.bytes.get(span).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    /// Where the run of such bytes ends that begins at `start`.
    pub fn run(self, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
        self.run_within(start, usize::MAX, belongs)
    }

    /// For a search that may fail, and is then made again a byte further on.
    pub fn run_within(self, start: usize, most: usize, belongs: impl Fn(u8) -> bool) -> usize {
        start + self.from(start).iter().take(most).take_while(|&&byte| belongs(byte)).count()
    }

    /// Where the run begins that ends at `end`.
    pub fn run_back(self, end: usize, most: usize, belongs: impl Fn(u8) -> bool) -> usize {
        end - self.bytes[..end].iter().rev().take(most).take_while(|&&byte| belongs(byte)).count()
    }

    pub fn find(self, start: usize, part: &[u8]) -> Option<usize> {
        memchr::memmem::find(self.from(start), part).map(|index| start + index)
    }

    pub fn is_cut_at(self, index: usize) -> bool {
        self.is_cut && index >= self.bytes.len()
    }
}

pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// Whether it is unlike a word of a sentence: it has a digit or a capital after its first letter.
pub fn looks_made_up(word: &[u8]) -> bool {
    let has_inner_capital = word.iter().skip(1).any(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase);
    has_inner_capital || word.iter().any(u8::is_ascii_digit) && word.iter().any(u8::is_ascii_alphabetic)
}
