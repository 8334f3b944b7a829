//! What application threads put into rings, and the file that holds those rings.

mod draft;
pub mod file;
pub(crate) mod record;

pub use draft::{Draft, PLAIN_EVENT_WORDS, first_event, plain_event, push_event};
pub use record::{MAX_RECORD_WORDS, MAX_SUBJECT, RunStamp};
