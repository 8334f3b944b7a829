//! The files through which commands and agents pass things on.

mod run_log;
mod token_file;
mod whole_file;

pub use run_log::{RunEntry, RunLog};
pub use token_file::read_token;
pub use whole_file::{WholeFile, remove_abandoned, write_whole};
