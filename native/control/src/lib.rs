//! Controls the agent of a running JVM, and loads it into one that has none.
//!
//! The agent runs a [`Server`]. A command finds a [`Jvm`], may [`attach`] to it, and [`send`]s it a [`Request`]: over a
//! socket or a pipe that only the JVM's own user can use, or over TCP with a token. This crate knows no JNI and no tape.
//!
//! The layers, each of which uses only those before it:
//!
//! 1. `error`, `protocol`, `files`, and `hotspot`: what every JVM says and expects
//! 2. `platform`: processes and their local channels
//! 3. `jvm`: a process that is one
//! 4. `client`, `server` and `in_process`: the ends of the channel, which do not use each other
//! 5. `attach`

mod attach;
mod client;
mod error;
mod files;
mod hotspot;
mod in_process;
mod jvm;
mod platform;
mod protocol;
mod server;

pub use attach::{REPORT_SETTING, attach};
pub use client::{Target, send};
pub use error::Error;
pub use files::{RunEntry, RunLog, WholeFile, read_token, remove_abandoned, write_whole};
pub use in_process::answer_in_process;
pub use jvm::{Jvm, jvms};
pub use protocol::messages::{Handler, Reply, Request, Start, State, Status};
pub use server::Server;
