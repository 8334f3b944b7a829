//! Puts together all that goes with one tape, and carries out what concerns the whole of it.
//!
//! - `launch` is what the Java side knows at start-up, `tape_path` which file becomes the tape, and `opening` opens that.
//! - `dumps` writes copies of the tape, and `parts` is the session itself.
//! - `unmatched` and `named_methods` tell what patterns mean, and `commands` carries out the control channel's requests.

mod commands;
mod dumps;
mod launch;
pub mod named_methods;
mod opening;
mod parts;
mod tape_path;
pub mod unmatched;

pub use commands::{CHANGING, Commands};
pub use launch::Launch;
pub use parts::Session;
