//! What the JDK's flight recorder saw beside the recorded calls: what held a call up, and where the CPU went.

mod fields;
mod periods;
mod samples;
mod stalls;

pub(crate) use fields::{describe, on_tape, thread_of};
pub(crate) use periods::ActivityFilter;
pub use samples::{SampleRow, Samples};
pub use stalls::{Cause, Stall, stalls};
