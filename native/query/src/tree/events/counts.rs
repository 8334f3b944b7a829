//! Sums of what a budget has only counted.

use std::cmp::Reverse;

use calltape_format::chunk::Counted;

use super::At;

#[derive(Clone)]
pub struct Counts {
    pub of: Counted,
    /// All of them came before it.
    pub end_ns: u64,
    /// The method that was called first, or the site that wrote first.
    first: u32,
    /// By rising id.
    by_id: Vec<(u32, u64)>,
}

impl Counts {
    pub(crate) fn none(of: Counted) -> Self {
        Counts { of, end_ns: 0, first: 0, by_id: Vec::new() }
    }

    /// Nothing for an event of another kind.
    pub(crate) fn at(at: At<'_>) -> Option<Self> {
        let mut counts = Counts { end_ns: at.event.time_ns, ..Counts::none(at.event.counted()?) };
        counts.extend(at.counts());
        Some(counts)
    }

    pub(crate) fn append(&mut self, later: &Counts) {
        self.first = if self.is_empty() { later.first } else { self.first };
        self.end_ns = later.end_ns;
        self.extend(later.iter());
    }

    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    pub fn total(&self) -> u64 {
        self.iter().map(|(_, count)| count).fold(0, u64::saturating_add)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, u64)> {
        self.by_id.iter().copied()
    }

    /// The first, and then the others by falling count.
    pub(crate) fn listed(&self) -> Vec<(u32, u64)> {
        let mut all = self.by_id.clone();
        all.sort_by_key(|&(id, count)| (id != self.first, Reverse(count)));
        all
    }
}

impl Extend<(u32, u64)> for Counts {
    fn extend<I: IntoIterator<Item = (u32, u64)>>(&mut self, counts: I) {
        for (id, count) in counts {
            self.first = if self.is_empty() { id } else { self.first };
            match self.by_id.binary_search_by_key(&id, |&(id, _)| id) {
                Ok(index) => self.by_id[index].1 = self.by_id[index].1.saturating_add(count),
                Err(index) => self.by_id.insert(index, (id, count)),
            }
        }
    }
}
