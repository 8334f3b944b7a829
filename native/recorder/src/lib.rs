//! Carries events from application threads to a tape. It knows no JVM.
//!
//! An OS thread has a [`Lane`], which borrows a ring from a bounded pool. A Java thread has a [`Recording`] of a few
//! words, which may move between lanes. A [`Pen`] joins the two for the length of one event. One writer thread drains
//! all rings.

mod bus_errors;
mod claim;
mod clock;
mod definitions;
mod dump;
mod judging;
mod lane;
mod mapping;
mod platform;
mod pool;
mod pulse;
mod recorder;
mod recording;
mod reserve;
mod retention;
pub mod ring;
mod ring_ends;
mod rings;
mod rings_file;
mod settings;
mod tape_file;
mod threshold;
mod upkeep;
mod waiting;
mod writer;

pub use claim::{ClaimError, SetAside, private_file};
pub use lane::Lane;
pub use recorder::Recorder;
pub use recording::{HandOff, MAX_DEPTH, Pen, Recording};
pub use reserve::check_room;
pub use settings::{Sabotage, Settings};
pub use tape_file::{TapeFile, cannot_write};

/// The reason to give [`Recorder::fail`] for a caught panic.
pub fn describe_panic(payload: &(dyn std::any::Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    format!("internal error ({})", text.unwrap_or("unknown"))
}
