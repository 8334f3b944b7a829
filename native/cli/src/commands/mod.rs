//! A file or a folder for each subcommand.

pub mod calls;
pub mod completions;
pub mod control;
mod diff;
mod events;
mod exceptions;
pub mod export;
mod find;
pub mod forks;
mod info;
mod lines;
mod list;
pub mod mcp;
mod object;
pub mod question;
pub mod recover;
pub mod run;
mod show;
mod sql;
mod stats;
mod summary;
pub mod tail;
pub mod test;
mod tree;
pub mod view;
pub mod weave;
mod writes;
