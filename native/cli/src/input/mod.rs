//! What a command is given: its words, its tapes and its filters.

mod arguments;
pub mod command_line;
mod filters;
pub mod last_run;
pub mod quantities;
pub mod selection;
pub mod tapes;

pub use arguments::{FirstTape, OneTape, TapeArguments};
