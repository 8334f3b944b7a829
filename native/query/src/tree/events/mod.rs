//! Chunks, their runs and their events. It knows nothing of calls.

mod chunk;
mod counts;
mod event;
mod open_call;
mod parallel;
mod runs;
mod thread;

pub(crate) use chunk::Chunk;
pub use counts::Counts;
pub(crate) use event::{At, exception_key};
pub(crate) use parallel::{each_chunk, each_chunk_on};
pub use runs::latest_ns;
pub(crate) use runs::{Stretch, shown_calls};
pub use thread::Thread;
