//! The option `budget`: how many calls of each method are recorded before the rest are only counted.

use crate::quantities::limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// The default: tests have [`Allowance::OF_TESTS`], and all else is recorded in full.
    ForTests,
    None,
    Calls(u64),
}

/// For each method, and for each place that writes a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub own: u64,
    pub library: u64,
}

impl Allowance {
    pub const OF_TESTS: Allowance = Allowance { own: 50, library: 20 };
}

impl Budget {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        limit(text).map(|calls| calls.map_or(Budget::None, Budget::Calls))
    }

    /// Nothing stands for no bound.
    pub fn allowance(self, is_test: bool) -> Option<Allowance> {
        match self {
            Budget::ForTests => is_test.then_some(Allowance::OF_TESTS),
            Budget::None => None,
            Budget::Calls(calls) => Some(Allowance { own: calls, library: calls }),
        }
    }
}
