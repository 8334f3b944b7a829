//! Keeps memory bounded: caches with shared budgets, and packed rows of numbers that go to a temporary file past theirs.

mod cache;
mod queue;
mod store;
mod table;

pub(crate) use cache::{Cache, Pool};
pub(crate) use queue::Queue;
pub(crate) use table::Table;
