//! The tape and the rings that feed it: their layouts, the one encoder and the one decoder.
//!
//! An event is drafted as a ring record ([`ring::Draft`]), turned into chunks ([`Transcriber`]) and read back through
//! [`Tape`]. `docs/format.md` describes the bytes. This crate knows no JNI, HTTP or terminal.

#[cfg(target_endian = "big")]
compile_error!("ring records are read as little-endian words");

pub mod activity;
mod backup;
pub mod chunk;
mod contents;
pub mod definition;
mod edition;
mod ending;
pub mod event;
mod follow;
mod header;
mod ids;
mod leftovers;
mod names;
pub mod ring;
mod scan;
mod source;
mod spans;
mod tape;
#[cfg(feature = "testing")]
pub mod testing;
mod transcriber;
mod trim;
pub mod value;
mod verdicts;
mod wire;

pub use backup::Backup;
pub use edition::Edition;
pub use ending::Ending;
pub use follow::{Change, Follower, Gain};
pub use header::{FORMAT_VERSION, TapeHeader};
pub use ids::{CallId, MethodId, RecordingId, SiteId, StackId, TypeId};
pub use names::{rescue_places, tagged};
pub use spans::{NESTING, running_at_end};
pub use tape::{ActivityIndex, ChunkIndex, OpenError, Tape};
pub use transcriber::{Sieve, TickRate, Transcriber};
pub use trim::{Bounds, Trimmed};
pub use verdicts::{Dropped, Verdicts};
pub use wire::Malformed;
