//! A tape as a file: its names, its first and last bytes, and the way from chunk to chunk.

mod edition;
mod ending;
mod header;
mod names;
pub(crate) mod open;
pub(crate) mod scan;
pub(crate) mod source;

pub use edition::Edition;
pub use ending::Ending;
pub use header::{FORMAT_VERSION, TapeHeader};
pub use names::{rescue_places, tagged};
pub use open::OpenError;
