//! A folded tree as nested rows.

use std::io;

use super::{Content, Row};
use crate::questions::fold::{Folded, FoldedRow};
use crate::questions::screen::{Shaper, Shaping};
use crate::{Call, Filter, Item, Reader, TopCalls};

/// The row of `top`, with at most `rows` rows in all. The filter's times apply to the calls under it.
pub fn folded(reader: &Reader, top: &Call, filter: &Filter, shaping: &Shaping, rows: usize) -> io::Result<Row> {
    let tops = TopCalls::new(reader, &Filter { call: Some(top.id), method: None, ..filter.clone() })?;
    // The rows that are still taking children, the top first.
    let mut open = Vec::new();
    for FoldedRow { content, level, parent, skips_callers, more_like_it, .. } in
        Shaper::new(reader, shaping).all(&tops, top, rows)?.rows
    {
        close_from(&mut open, level);
        let place = open.last().and_then(|parent: &Row| parent.children.as_ref()).map_or(0, Vec::len);
        open.push(match content {
            Folded::Call { id, sql } => {
                let mut row = Row::of(reader, &reader.seen(id)?, parent)?;
                if let Content::Call(call) = &mut row.content {
                    call.sql = sql.map(|sql| sql.within(None));
                    (call.skips_callers, call.more_like_it) = (skips_callers, more_like_it);
                }
                row
            }
            Folded::Mark(mark) => Row::new(place, Content::of(reader, &Item::Mark(mark), parent)?),
            Folded::Run(run) => Row::new(place, Content::Folded { text: run.text, first: run.first }),
        });
    }
    close_from(&mut open, 1);
    open.pop().map_or_else(|| Row::of(reader, top, None), Ok)
}

fn close_from(open: &mut Vec<Row>, level: usize) {
    while open.len() > level.max(1)
        && let Some(row) = open.pop()
        && let Some(parent) = open.last_mut()
    {
        parent.children.get_or_insert_default().push(row);
    }
}
