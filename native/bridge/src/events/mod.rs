//! Turns what the probe reports into events of a recording.
//!
//! - `context` is what all recordings of a tape share, `handle` what the probe holds for one, and `thread` the two
//!   together for the length of one event.
//! - `quick` has the entries and returns that take no more than a write to the ring, and `calls` all others.
//!   `clues` tells which of their values are secrets because of another, with the help of `unnamed_texts`.
//!   `further_arguments` has those after the fourth.
//! - `budget` and `counted_throws` decide what is only counted, and `counted_secrets` learns from that.
//! - Each further module has one kind of event.

mod budget;
mod calls;
mod clues;
mod context;
mod coroutines;
mod counted_secrets;
mod counted_throws;
pub mod custom;
mod further_arguments;
mod hand_offs;
mod handle;
pub mod label;
pub mod mocks;
mod queues;
pub mod quick;
mod requests;
mod spans;
mod steps;
mod surroundings;
mod thread;
mod unnamed_texts;
mod unseen_writes;
mod verdicts;
pub mod writes;

pub use context::Context;
pub use coroutines::{Arrival, completions};
pub use handle::{Handle, Work};
pub use spans::method_for;
pub use steps::Beside;
pub use thread::Thread;
