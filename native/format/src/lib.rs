//! The tape and the rings that feed it: their layouts, the one encoder and the one decoder.
//!
//! An event is drafted as a ring record ([`ring::Draft`]), turned into chunks ([`Transcriber`]) and read back through
//! [`Tape`]. `docs/format.md` describes the bytes. This crate knows no JNI, HTTP or terminal.
//!
//! The layers, each of which uses only those before it:
//!
//! 1. `wire`, `ids`, `ticks`, `event`, `run`, `value`: the vocabulary
//! 2. `definition` and `ring`: what events refer to, and events as threads write them
//! 3. `chunk`, then `activity`, `step` and `uses`: the same as they lie on a tape
//! 4. `transcribe`: from rings to chunks; `file`: from chunks to a file
//! 5. `read`: [`Tape`] and [`Follower`]
//! 6. `trim` and `rewrite`, then `backup`: copies of a tape
//! 7. `testing`

#[cfg(target_endian = "big")]
compile_error!("ring records are read as little-endian words");

pub mod activity;
mod backup;
mod buffer;
pub mod chunk;
pub mod definition;
pub mod event;
mod file;
mod ids;
mod read;
mod rewrite;
pub mod ring;
mod run;
mod step;
#[cfg(feature = "testing")]
pub mod testing;
mod ticks;
mod transcribe;
mod trim;
mod uses;
pub mod value;
mod wire;

pub use backup::Backup;
pub use definition::span::{NESTING, running_at_end};
pub use definition::verdicts::{Dropped, Verdicts};
pub use file::{Edition, Ending, FORMAT_VERSION, OpenError, TapeHeader, rescue_places, tagged};
pub use ids::{CallId, MethodId, RecordingId, SiteId, StackId, TypeId};
pub use read::{ActivityIndex, Change, ChunkIndex, Follower, Gain, Tape};
pub use rewrite::{OpenEvent, Rewriter};
pub use step::{Step, StepKind};
pub use ticks::TickRate;
pub use transcribe::{Sieve, Transcriber};
pub use trim::{Bounds, Trimmed};
pub use wire::Malformed;
