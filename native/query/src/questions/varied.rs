//! Cuts a list so that the unusual stays: it keeps the first row of each kind before the second of any.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash, RandomState};
use std::io;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Answer, Rows};

/// Further kinds count as one.
const MAX_KINDS: usize = 100_000;

/// Where a row stands among those of its kind on its tape.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    kind: u64,
    /// From 0.
    place: u64,
    count: u64,
    /// Rows with less are kept first, whatever their place.
    rank: u8,
}

/// A row that can be merged with those of other tapes.
pub trait Ordered {
    /// Its rank, and then its time in nanoseconds since 1970.
    fn order(&self) -> (u8, i64);
    fn likeness(&self) -> Likeness;
}

pub(crate) struct Varied<K, T> {
    /// By rank, place in its kind, key and number of its offer; each with its kind.
    kept: BTreeMap<(u8, u64, K, u64), (u64, T)>,
    keys: BTreeSet<K>,
    counts: FxHashMap<u64, u64>,
    limit: usize,
    total: u64,
    /// Keeps its kinds apart from those of another tape.
    hasher: RandomState,
}

impl<K: Ord + Copy, T> Varied<K, T> {
    pub fn new(limit: usize) -> Self {
        Varied {
            kept: BTreeMap::new(),
            keys: BTreeSet::new(),
            counts: FxHashMap::default(),
            limit,
            total: 0,
            hasher: RandomState::new(),
        }
    }

    /// Makes the item only if it is kept, at least for now. Without a kind it goes by its rank and key alone.
    pub fn offer(&mut self, (rank, key): (u8, K), kind: Option<impl Hash>, item: impl FnOnce() -> T) {
        let kind = kind.map(|kind| FxBuildHasher.hash_one((rank, kind)) | 1);
        let known = kind.filter(|kind| self.counts.len() < MAX_KINDS || self.counts.contains_key(kind)).unwrap_or(0);
        let count = self.counts.entry(known).or_default();
        let order = (rank, if kind.is_some() { *count } else { 0 }, key, self.total);
        (*count, self.total) = (*count + 1, self.total + 1);
        if self.kept.len() >= self.limit {
            let Some(last) = self.kept.last_entry().filter(|last| *last.key() > order) else { return };
            self.keys.remove(&last.remove_entry().0.2);
        }
        self.keys.insert(key);
        self.kept.insert(order, (known, item()));
    }

    /// For keys that no two rows share.
    pub fn has(&self, key: K) -> bool {
        self.keys.contains(&key)
    }

    /// By rank and key.
    pub fn into_rows<U>(self, mut finish: impl FnMut(T, Likeness) -> io::Result<U>) -> io::Result<Rows<U>> {
        let mut kept: Vec<_> = self.kept.into_iter().collect();
        kept.sort_by_key(|&((rank, _, key, offer), _)| (rank, key, offer));
        let row = |((rank, place, ..), (kind, item)): ((u8, u64, K, u64), (u64, T))| {
            let count = if kind == 0 { 0 } else { self.counts[&kind] };
            finish(item, Likeness { kind: self.hasher.hash_one(kind), place, count, rank })
        };
        Ok(Rows { rows: kept.into_iter().map(row).collect::<io::Result<_>>()?, total: self.total })
    }
}

impl<T: Ordered> Answer<T> {
    /// Takes in that of another tape, and keeps the `limit` most varied rows of both.
    pub fn merge(&mut self, other: Self, limit: usize) {
        let have_both_rows = !self.rows.is_empty() && !other.rows.is_empty();
        self.append(other);
        if have_both_rows {
            rank_together(&mut self.rows, limit);
        }
    }
}

/// Puts the rows of several tapes in one order, and keeps the `limit` most varied.
pub(super) fn rank_together<T: Ordered>(rows: &mut Vec<T>, limit: usize) {
    rows.sort_by_key(T::order);
    keep_varied(rows, limit, u64::MAX);
}

/// Leaves at most `limit` rows, and `of_a_kind` of each kind, in their order.
pub fn keep_varied<T: Ordered>(rows: &mut Vec<T>, limit: usize, of_a_kind: u64) {
    let mut order: Vec<_> = (0..rows.len()).filter(|&index| rows[index].likeness().place < of_a_kind).collect();
    order.sort_by_key(|&index| (rows[index].likeness().rank, rows[index].likeness().place));
    let (kept, mut indices) = (BTreeSet::from_iter(order.into_iter().take(limit)), 0..);
    rows.retain(|_| indices.next().is_some_and(|index| kept.contains(&index)));
}

/// For each row: if it is the last of its kind, how many of that kind are not among the rows.
pub fn left_out_after<T: Ordered>(rows: &[T]) -> Vec<u64> {
    let mut kinds = FxHashMap::<_, (usize, u64)>::default();
    for (index, Likeness { kind, count, .. }) in rows.iter().map(T::likeness).enumerate() {
        let (last, left) = kinds.entry(kind).or_insert((index, count));
        (*last, *left) = (index, left.saturating_sub(1));
    }
    let mut left_out = vec![0; rows.len()];
    kinds.into_values().for_each(|(last, left)| left_out[last] = left);
    left_out
}
