//! What links the tapes of a client and a server.

use prost::Message;

use crate::RecordingId;

/// One side of an HTTP request. The side with the same `traceparent` is usually on another tape.
#[derive(Clone, PartialEq, Message)]
pub struct Request {
    #[prost(string, tag = "1")]
    pub traceparent: String,
    #[prost(uint64, tag = "2")]
    pub recording: u64,
    /// All of `recording` served it. Otherwise it was sent by the call that was innermost there after `events` events.
    #[prost(bool, tag = "3")]
    pub is_served: bool,
    #[prost(uint64, tag = "4")]
    pub events: u64,
    /// The trunk of `recording`, or zero if that is no branch.
    #[prost(uint64, tag = "5")]
    pub branch_of: u64,
}

impl Request {
    pub fn trunk(&self) -> RecordingId {
        RecordingId(if self.branch_of == 0 { self.recording } else { self.branch_of })
    }
}
