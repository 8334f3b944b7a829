//! What all formats have in common.

use std::io::{self};

use crate::{Filter, Item, Reader, Row, TopCalls, Walk};

pub trait Exporter {
    /// Returns how many calls passed the filter.
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// Visits the filter's tops and the rows under them, parents first, and counts the calls.
pub(super) fn each_row(
    reader: &Reader,
    filter: &Filter,
    mut visit: impl FnMut(&Row) -> io::Result<()>,
) -> io::Result<u64> {
    let (mut tops, mut calls) = (TopCalls::new(reader, filter)?, 0);
    while let Some(top) = tops.next().transpose()? {
        let mut left_out_level = usize::MAX;
        for row in Walk::from(reader, &top, usize::MAX)? {
            let row = row?;
            match &row.item {
                _ if row.level > left_out_level => continue,
                Item::Call(call) if !tops.admits(call) => {
                    left_out_level = row.level;
                    continue;
                }
                item => calls += u64::from(matches!(item, Item::Call(_))),
            }
            left_out_level = usize::MAX;
            visit(&row)?;
        }
    }
    Ok(calls)
}
