//! A list of rows that only grows. Each number is stored as its difference from the one above, mostly in a byte or two.

use prost::Message;

use super::store::Stored;
use super::{Cache, Pool};

const PAGE_ROWS: usize = 256;

thread_local!(static UNPACKED: Pool<usize, [u64]> = Pool::new(4 << 20, 1));

/// The first two numbers of a row, with zero for a second that it lacks.
type Key = (u64, u64);

pub(crate) struct Table<const N: usize> {
    /// Each with the key of its last row.
    pages: Vec<(Key, Stored)>,
    /// Those that do not fill a page yet.
    tail: Vec<[u64; N]>,
    unpacked: Cache<usize, [u64]>,
}

#[derive(Message)]
struct Page {
    #[prost(sint64, repeated, tag = "1")]
    differences: Vec<i64>,
}

fn key<const N: usize>(row: &[u64; N]) -> Key {
    (row[0], row.get(1).copied().unwrap_or(0))
}

fn pack<const N: usize>(rows: &[[u64; N]]) -> Stored {
    let numbers = rows.as_flattened();
    let mut differences: Vec<_> = numbers.iter().map(|&number| number as i64).collect();
    for (difference, &above) in differences[N..].iter_mut().zip(numbers) {
        *difference = difference.wrapping_sub(above as i64);
    }
    Stored::new(Page { differences }.encode_to_vec())
}

fn unpack<const N: usize>(stored: &Stored) -> Vec<u64> {
    let mut page = Page { differences: Vec::with_capacity(PAGE_ROWS * N) };
    page.merge(stored.bytes().as_slice()).expect("it was packed here");
    let mut numbers: Vec<_> = page.differences.into_iter().map(|difference| difference as u64).collect();
    for index in N..numbers.len() {
        numbers[index] = numbers[index].wrapping_add(numbers[index - N]);
    }
    numbers
}

impl<const N: usize> Default for Table<N> {
    fn default() -> Self {
        Table { pages: Vec::new(), tail: Vec::new(), unpacked: Cache::new(&UNPACKED) }
    }
}

impl<const N: usize> FromIterator<[u64; N]> for Table<N> {
    fn from_iter<I: IntoIterator<Item = [u64; N]>>(rows: I) -> Self {
        let mut table = Table::default();
        rows.into_iter().for_each(|row| table.push(row));
        table
    }
}

impl<const N: usize> Table<N> {
    pub fn push(&mut self, row: [u64; N]) {
        self.tail.push(row);
        if self.tail.len() == PAGE_ROWS {
            self.pages.push((key(&row), pack(&self.tail)));
            self.tail.clear();
        }
    }

    pub fn len(&self) -> usize {
        self.pages.len() * PAGE_ROWS + self.tail.len()
    }

    pub fn get(&self, index: usize) -> Option<[u64; N]> {
        let get = || self.with_page(index / PAGE_ROWS, |rows| rows[index % PAGE_ROWS]);
        (index < self.len()).then(get)
    }

    /// Of rows that rise: the index of the first whose key is not less, and that row if there is one.
    #[inline]
    pub fn seek(&self, wanted: Key) -> (usize, Option<[u64; N]>) {
        let page = self.pages.partition_point(|(last, _)| *last < wanted);
        self.with_page(page, |rows| {
            let index = rows.partition_point(|row| key(row) < wanted);
            (page * PAGE_ROWS + index, rows.get(index).copied())
        })
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = [u64; N]> {
        (0..=self.pages.len()).flat_map(|page| self.with_page(page, <[_]>::to_vec))
    }

    /// Frees each page as it comes to it.
    pub fn into_rows(self) -> impl Iterator<Item = [u64; N]> {
        let Table { pages, mut tail, .. } = self;
        tail.shrink_to_fit();
        pages.into_iter().flat_map(|(_, stored)| unpack::<N>(&stored).as_chunks().0.to_vec()).chain(tail)
    }

    #[inline]
    fn with_page<T>(&self, page: usize, read: impl FnOnce(&[[u64; N]]) -> T) -> T {
        let Some((_, stored)) = self.pages.get(page) else { return read(&self.tail) };
        let load = || self.unpacked.put(page, PAGE_ROWS * size_of::<[u64; N]>(), unpack::<N>(stored).into());
        read(self.unpacked.get(page).unwrap_or_else(load).as_chunks().0)
    }
}
