//! Chunks: the checksummed, compressed units that a tape is made of.

mod column;
mod decode;
mod directory;
mod encode;
pub(crate) mod frame;
mod recall;

pub use decode::{Event, Events};
pub use directory::{Directory, Run};
pub(crate) use encode::{EventEncoder, records_of};
pub use frame::{append_definitions, length_within, may_follow_a_cut};

/// No chunk holds more events, which bounds what a reader allocates for one.
pub const MAX_EVENTS: usize = 1 << 15;
