//! The viewer's server. It hands the questions of the page in `viewer/` to `calltape_query`, and analyses nothing.

#[cfg(test)]
mod answer_types;
pub mod browser;
mod charts;
mod context;
mod facts;
mod linked_tapes;
mod list;
mod page;
mod parameters;
mod refusals;
mod reports;
mod routes;
mod server;
pub mod snapshot;
mod source;
mod steps;
mod trees;
mod watched_tape;
mod watched_tapes;
mod workers;

pub use server::Server;
pub use source::{Source, Sources};
pub use watched_tapes::WatchedTapes;
