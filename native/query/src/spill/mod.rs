//! Rows of numbers that may be too many for memory. They are packed, and past a budget go to a temporary file.

mod queue;
mod store;
mod table;

pub(crate) use queue::Queue;
pub(crate) use table::Table;
