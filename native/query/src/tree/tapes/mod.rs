//! Several tapes: finding and opening them, following requests from one to another, and their trees on one clock.

mod groups;
mod id;
mod merge;
mod network;
mod set;

pub use id::TapeCallId;
pub use merge::{MergedTopCalls, Turn};
pub use network::{Ancestor, ancestors, follow_requests, link_by_requests};
pub use set::{Group, Listener, TapeFile, TapeSet, cannot_read};
