//! What a recording has served.

use prost::Message;

use crate::RecordingId;

/// The request that a trunk worked on. It is written when that begins, and again with the answer.
#[derive(Clone, PartialEq, Message)]
pub struct Served {
    #[prost(uint64, tag = "1")]
    pub recording: u64,
    /// Such as `GET`, or `gRPC`.
    #[prost(string, tag = "2")]
    pub method: String,
    /// Without its query.
    #[prost(string, tag = "3")]
    pub path: String,
    /// Zero until it is answered. For gRPC it is the status of HTTP that means the same.
    #[prost(uint32, tag = "4")]
    pub status: u32,
    /// Such as `NOT_FOUND`.
    #[prost(string, tag = "5")]
    pub grpc_status: String,
    /// From when it was first recorded, until its status was sent.
    #[prost(uint64, tag = "6")]
    pub answered_after_ns: u64,
    /// Tells the request, of which each call of a start method is a trunk.
    #[prost(uint64, tag = "7")]
    pub first_recording: u64,
}

impl Served {
    pub fn trunk(&self) -> RecordingId {
        RecordingId(self.recording)
    }

    pub fn is_grpc(&self) -> bool {
        self.method == "gRPC"
    }

    pub fn has_failed(&self) -> bool {
        self.status >= 500
    }

    /// Such as `GET /orders/7`.
    pub fn title(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}
