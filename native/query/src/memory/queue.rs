//! Gives rows back the least first: it sorts a batch at a time into a table, and merges the tables.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::Table;

const BATCH_BYTES: usize = 3 << 20;
/// Each has a page in memory.
const MAX_BATCHES: usize = 256;

#[derive(Default)]
pub(crate) struct Queue<const N: usize> {
    unsorted: Vec<[u64; N]>,
    batches: BinaryHeap<Batch<N>>,
}

struct Batch<const N: usize> {
    first: [u64; N],
    rest: Box<dyn Iterator<Item = [u64; N]>>,
    /// As it was made.
    length: usize,
}

impl<const N: usize> Queue<N> {
    pub fn push(&mut self, row: [u64; N]) {
        self.unsorted.push(row);
        if size_of_val(self.unsorted.as_slice()) >= BATCH_BYTES {
            self.sort();
        }
    }

    /// Takes out the least rows, as long as they pass.
    pub fn take_while(&mut self, passes: impl Fn(&[u64; N]) -> bool) -> impl Iterator<Item = [u64; N]> {
        self.sort();
        std::iter::from_fn(move || if passes(&self.batches.peek()?.first) { pop(&mut self.batches) } else { None })
    }

    pub fn into_rows(mut self) -> impl Iterator<Item = [u64; N]> {
        self.sort();
        merged(self.batches)
    }

    fn sort(&mut self) {
        self.unsorted.sort_unstable();
        self.batches.extend(Batch::of(self.unsorted.drain(..)));
        if self.batches.len() > MAX_BATCHES {
            let mut longest_first = std::mem::take(&mut self.batches).into_vec();
            longest_first.sort_by_key(|batch| Reverse(batch.length));
            let short = longest_first.split_off(MAX_BATCHES / 2);
            self.batches = longest_first.into_iter().chain(Batch::of(merged(short.into()))).collect();
        }
    }
}

fn merged<const N: usize>(mut batches: BinaryHeap<Batch<N>>) -> impl Iterator<Item = [u64; N]> {
    std::iter::from_fn(move || pop(&mut batches))
}

fn pop<const N: usize>(batches: &mut BinaryHeap<Batch<N>>) -> Option<[u64; N]> {
    let mut batch = batches.peek_mut()?;
    Some(match batch.rest.next() {
        Some(next) => std::mem::replace(&mut batch.first, next),
        None => PeekMut::pop(batch).first,
    })
}

impl<const N: usize> Batch<N> {
    fn of(mut sorted: impl Iterator<Item = [u64; N]>) -> Option<Self> {
        let (first, rest): (_, Table<N>) = (sorted.next()?, sorted.collect());
        Some(Batch { first, length: 1 + rest.len(), rest: Box::new(rest.into_rows()) })
    }
}

/// A heap has the greatest on top, so that is the batch with the least row.
impl<const N: usize> Ord for Batch<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.first.cmp(&self.first)
    }
}

impl<const N: usize> PartialOrd for Batch<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> PartialEq for Batch<N> {
    fn eq(&self, other: &Self) -> bool {
        self.first == other.first
    }
}

impl<const N: usize> Eq for Batch<N> {}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers this scattered pack badly, so most of them go to the file.
    #[test]
    fn rows_come_back_in_order_from_more_batches_than_are_merged_at_once() {
        let scattered = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(17);
        let mut rows: Vec<[u64; 8]> =
            (0..120_000).map(|row| std::array::from_fn(|column| scattered(row << column))).collect();
        let mut queue = Queue::default();
        for batch in rows.chunks(300) {
            batch.iter().for_each(|row| queue.push(*row));
            assert_eq!(queue.take_while(|_| false).count(), 0);
        }
        assert!(queue.batches.len() <= MAX_BATCHES);
        rows.sort_unstable();
        let early: Vec<_> = queue.take_while(|row| *row < rows[1000]).collect();
        assert!(early == rows[..1000] && queue.into_rows().eq(rows[1000..].iter().copied()));
    }
}
