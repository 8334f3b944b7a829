//! Carries events from application threads to a tape. It knows no JVM.
//!
//! An OS thread has a [`Lane`], which borrows a ring from a bounded pool. A Java thread has a [`Recording`] of a few
//! words, which may move between lanes. A [`Pen`] joins the two for the length of one event. One writer thread drains
//! all rings.

mod clock;
mod dump;
mod lane;
mod platform;
mod pool;
mod recorder;
mod recording;
mod retention;
pub mod ring;
mod rings_file;
mod tape_file;
mod threshold;
mod writer;

pub use lane::Lane;
pub use recorder::{Recorder, Sabotage, Settings};
pub use recording::{HandOff, MAX_DEPTH, Pen, Recording};
pub use tape_file::{ClaimError, TapeFile, cannot_write, private_file};

/// The reason to give [`Recorder::fail`] for a caught panic.
pub fn describe_panic(payload: &(dyn std::any::Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    format!("internal error ({})", text.unwrap_or("unknown"))
}
