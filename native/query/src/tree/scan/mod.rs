//! Plays events to a [`Visitor`], with the stack of open calls at hand.
//!
//! [`scan`] goes through a whole tape: all cores decode chunks and test values, and the calling thread takes their
//! results in the tape's order. That is not the order of time between recordings, but a linked recording is never
//! played before its hand-off. [`replay`] goes through one subtree, in the order of its rows.

mod play;
mod replay;
mod tape;
mod track;
mod visitor;
mod waiting;

pub(crate) use replay::replay;
pub(crate) use tape::scan;
pub(crate) use track::Track;
pub(crate) use visitor::{Exit, Thrown, ValueTest, Visitor};
