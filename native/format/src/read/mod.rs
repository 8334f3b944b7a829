//! Reading a tape with what its rings hold, at once or as it grows.

mod contents;
mod follow;
mod leftovers;
mod tape;

pub use contents::{ActivityIndex, ChunkIndex};
pub use follow::{Change, Follower, Gain};
pub use tape::Tape;
