//! The values that a statement or a template makes secrets of.

use xxhash_rust::xxh3::xxh3_64;

use crate::{Clue, Secrecy};

/// It is set in the number that stands for a name.
const NAMED: u32 = 1 << 31;

/// Those of one call.
pub struct SecretParameters {
    pub clue: Clue,
    /// Counted from one, or made of a name such as that of `:p`.
    pub numbers: Vec<u32>,
}

impl SecretParameters {
    pub const NONE: Self = SecretParameters { clue: Clue::None, numbers: Vec::new() };

    pub fn of_number(&self, number: u32) -> Secrecy {
        match self.clue {
            _ if !self.numbers.contains(&number) => Secrecy::None,
            // A parser may log its `token={}`.
            Clue::Template { .. } => Secrecy::Doubtful,
            _ => Secrecy::Whole,
        }
    }

    /// Of an argument that is one of the values.
    pub fn of_argument(&self, index: usize) -> Secrecy {
        match self.clue {
            Clue::Template { text, has_array: false } if index > text => self.of_number((index - text) as u32),
            _ => Secrecy::None,
        }
    }

    /// Whether this argument is an array, a list or a map with some of them in it.
    pub fn lie_within(&self, index: usize) -> bool {
        !self.numbers.is_empty() && self.clue.container() == Some(index)
    }

    pub fn have_names(&self) -> bool {
        self.numbers.iter().any(|number| number & NAMED != 0)
    }
}

pub(crate) fn number_of_name(name: &[u8]) -> u32 {
    xxh3_64(name) as u32 | NAMED
}
