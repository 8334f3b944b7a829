//! The side of application threads: from a drafted event to a ring. Nothing here writes to a file.

mod held;
mod intake;
mod judging;
mod rings;
mod sweeping;
mod thread_ring;
mod waiting;

pub(crate) use held::{HeldEvents, holds_calls};
pub(crate) use intake::Intake;
pub(crate) use judging::Judge;
pub(crate) use rings::NO_TICKET;
pub(crate) use sweeping::Holders;
pub(crate) use thread_ring::EventHeader;
pub use thread_ring::ThreadRing;
pub(crate) use waiting::{await_pass, await_writer, await_writers_end};
