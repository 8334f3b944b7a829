//! The tape's file and the rings' file, on a disk that may fill up or stall and that others use too.

mod claim;
mod heartbeat;
mod reserve;
mod rings;
mod tape;

pub use claim::{ClaimError, SetAside};
pub(crate) use heartbeat::Heartbeat;
pub use reserve::check_room;
pub(crate) use rings::{RingsFile, RingsHeader};
pub(crate) use tape::{Snapshot, TapeMishap};
pub use tape::{TapeFile, cannot_write};
