//! The side of the writer thread: from the rings to the tape.

mod files;
mod retention;
mod rings;
mod writer;

pub(crate) use files::Files;
pub(crate) use retention::bounds_of_dump;
pub(crate) use rings::Rings;
pub(crate) use writer::{FLUSH_INTERVAL, Writer};
