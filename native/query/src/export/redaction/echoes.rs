//! Remembers the secrets that the agent's rules do not: numbers, and short texts such as a PIN.

use std::ops::{Range, RangeInclusive};

use calltape_secrets::Unit;
use rustc_hash::FxHashSet;

/// A shorter one is too often something else as well, and a longer one is in the rules' own memory.
const LENGTHS: RangeInclusive<usize> = 4..=7;
const LEAST_NUMBER: u64 = 1000;
/// Of each kind.
const MAX_REMEMBERED: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Echoes {
    texts: FxHashSet<u128>,
    numbers: FxHashSet<i64>,
}

impl Echoes {
    pub fn remember_text<U: Unit>(&mut self, units: &[U]) {
        self.texts.extend(packed(units).filter(|_| self.texts.len() < MAX_REMEMBERED));
        let number = (units.len() <= 20).then(|| str::from_utf8(&U::narrowed(units)).ok()?.parse::<i64>().ok());
        let is_worth_it = |it: &i64| it.unsigned_abs() >= LEAST_NUMBER && self.numbers.len() < MAX_REMEMBERED;
        self.numbers.extend(number.flatten().filter(is_worth_it));
    }

    pub fn has_number(&self, number: i64) -> bool {
        self.numbers.contains(&number)
    }

    /// Adds all of the text if it is one, and its words that are one and have a digit.
    pub fn find<U: Unit>(&self, units: &[U], found: &mut Vec<Range<usize>>) {
        if self.texts.is_empty() {
            return;
        }
        let has = |units| packed(units).is_some_and(|it| self.texts.contains(&it));
        found.extend(has(units).then_some(0..units.len()));
        let (ascii, mut start) = (|unit: &U| u8::try_from((*unit).into()).unwrap_or(0), 0);
        for word in units.split(|unit| !ascii(unit).is_ascii_alphanumeric()) {
            let is_one = word.iter().any(|unit| ascii(unit).is_ascii_digit()) && has(word);
            found.extend(is_one.then_some(start..start + word.len()));
            start += word.len() + 1;
        }
    }
}

fn packed<U: Unit>(units: &[U]) -> Option<u128> {
    LENGTHS.contains(&units.len()).then(|| units.iter().fold(1, |all, &unit| all << 16 | u128::from(unit.into())))
}
