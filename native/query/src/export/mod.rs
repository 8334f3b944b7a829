//! Tapes in the formats of other tools. Each exporter takes any number of tapes and writes as it goes.
//!
//! An excerpt is a tape again. A [`Redaction`] comes before any of them.

mod excerpt;
mod exporter;
mod mermaid;
mod otlp;
mod parquet;
mod perfetto;
mod redaction;
mod stacks;

use std::io::{self, Write};

pub use excerpt::write_excerpt;
pub use exporter::Exporter;
pub use redaction::Redaction;

use crate::questions::screen::Shaping;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Perfetto,
    Folded,
    Flamegraph,
    Mermaid,
    Parquet,
    Otlp,
}

/// `shaping` and `rows` shape a sequence diagram; the other formats have every call that passes the filter.
pub fn exporter<'a>(
    format: Format,
    out: impl Write + Send + 'a,
    shaping: Shaping,
    rows: usize,
) -> io::Result<Box<dyn Exporter + 'a>> {
    Ok(match format {
        Format::Perfetto => Box::new(perfetto::Trace::new(out)),
        Format::Folded | Format::Flamegraph => Box::new(stacks::Stacks::new(out, format == Format::Flamegraph)),
        Format::Mermaid => Box::new(mermaid::Diagram::new(out, shaping, rows)),
        Format::Otlp => Box::new(otlp::Spans(out)),
        Format::Parquet => Box::new(parquet::Table::new(out)?),
    })
}
