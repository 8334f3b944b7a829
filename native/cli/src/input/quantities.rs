//! Counts and durations in flags and the viewer's parameters, in the grammar of the agent's options.

use calltape_options::duration_with_unit;

pub fn count(text: &str) -> Result<u64, String> {
    calltape_options::count(text, 0..=u64::MAX)
}

/// For rows or levels, of which there can be no more than memory holds.
pub fn small_count(text: &str) -> Result<usize, String> {
    count(text).map(|count| count.try_into().unwrap_or(usize::MAX))
}

pub fn nanoseconds(text: &str) -> Result<u64, String> {
    duration_with_unit(text).map(|time| time.as_nanos() as u64)
}
