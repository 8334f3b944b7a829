//! What other crates hold: a recorder, which starts and joins the two sides, and what records through it.

mod dump;
mod emitter;
mod recorder;
mod recording;

pub use emitter::Emitter;
pub use recorder::Recorder;
pub use recording::{HandOff, Place, Recording};
