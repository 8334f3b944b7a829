//! What application threads put into rings, and the file that holds those rings.

mod draft;
pub mod file;
mod plain;
pub(crate) mod record;

pub use draft::{Draft, first_event, push_event};
pub use plain::{PLAIN_EVENT_WORDS, PlainValues};
pub use record::{MAX_RECORD_WORDS, MAX_SUBJECT, RunStamp};
