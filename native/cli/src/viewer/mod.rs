//! The viewer's server. It hands the questions of the page in `viewer/` to `calltape_query`, and analyses nothing.

pub mod browser;
mod facts;
mod library;
mod page;
mod parameters;
mod reports;
mod routes;
mod server;
pub mod snapshot;
mod source;
mod ties;
mod trees;
mod workers;

pub use library::Library;
pub use server::Server;
pub use source::Sources;
