//! What other crates hold: a recorder, which starts and joins the two sides, and what records through it.

mod dump;
mod pen;
mod recorder;
mod recording;

pub use pen::Pen;
pub use recorder::Recorder;
pub use recording::{HandOff, Recording};
