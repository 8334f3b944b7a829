//! Turns what the rings hold into chunks. The writer thread and recovery both go through here.

mod sieve;
mod transcriber;

pub use sieve::Sieve;
pub use transcriber::Transcriber;
