//! Chunks: the checksummed, compressed units that a tape is made of.

mod columns;
mod counts;
mod decode;
mod definitions;
mod directory;
mod encode;
pub(crate) mod frame;
mod recall;

pub use counts::Counted;
pub use decode::{Event, Events};
pub use definitions::append_definitions;
pub(crate) use definitions::{append_batches, append_encoded_batch};
pub use directory::Directory;
pub(crate) use encode::{EventEncoder, records_of};
pub use frame::{length_within, may_follow_a_cut};

pub use crate::run::Run;

/// No chunk holds more events, which bounds what a reader allocates for one.
pub const MAX_EVENTS: usize = 1 << 15;
