//! Tapes in the formats of other tools. Each exporter takes any number of tapes and writes as it goes.

mod mermaid;
mod otlp;
mod parquet;
mod perfetto;
mod stacks;

use std::io::{self, Write};

use crate::fold::Folding;
use crate::{Filter, Item, Reader, Row, Tops, Walk};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Perfetto,
    Folded,
    Flamegraph,
    Mermaid,
    Parquet,
    Otlp,
}

pub trait Exporter {
    /// Returns how many calls passed the filter.
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// `folding` and `rows` shape a sequence diagram; the other formats have every call that passes the filter.
pub fn exporter<'a>(
    format: Format,
    out: impl Write + Send + 'a,
    folding: Folding,
    rows: usize,
) -> io::Result<Box<dyn Exporter + 'a>> {
    Ok(match format {
        Format::Perfetto => Box::new(perfetto::Trace::new(out)),
        Format::Folded | Format::Flamegraph => Box::new(stacks::Stacks::new(out, format == Format::Flamegraph)),
        Format::Mermaid => Box::new(mermaid::Diagram::new(out, folding, rows)),
        Format::Otlp => Box::new(otlp::Spans(out)),
        Format::Parquet => Box::new(parquet::Table::new(out)?),
    })
}

/// Visits the filter's tops and the rows under them, parents first, and counts the calls.
fn each_row(reader: &Reader, filter: &Filter, mut visit: impl FnMut(&Row) -> io::Result<()>) -> io::Result<u64> {
    let (mut tops, mut calls) = (Tops::new(reader, filter)?, 0);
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
