//! Controls the agent of a running JVM, and loads it into one that has none.
//!
//! The agent runs a [`Server`]. A command finds a [`Jvm`], may [`attach`] to it, and [`send`]s it a [`Request`]: over a
//! Unix socket that only the JVM's own user can use, or over TCP with a token. This crate knows no JNI and no tape.

mod attach;
mod client;
mod error;
mod hotspot;
mod messages;
mod platform;
mod run_log;
mod server;
mod token_file;
mod whole_file;
mod wire;

pub use attach::{REPORT_SETTING, attach};
pub use client::{Target, send};
pub use error::Error;
pub use messages::{Handler, Reply, Request, Start, State, Status, answer_in_process};
pub use platform::{Jvm, jvms};
pub use run_log::{RunEntry, RunLog};
pub use server::Server;
pub use token_file::read_token;
pub use whole_file::{WholeFile, remove_abandoned, write_whole};
