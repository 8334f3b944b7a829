//! What the JVM was doing besides the recorded calls: GC pauses, lock waits, I/O, samples.
//!
//! An activity chunk's directory is the earliest start and the latest end in it, so a question about one moment
//! decodes only the chunks that overlap it.

use std::ops::RangeInclusive;

use prost::Message;

use crate::Malformed;
use crate::chunk::frame::{self, ChunkKind};
use crate::definition::Frame;
use crate::wire::Cursor;

/// A chunk is closed once it holds this much, and a single activity that is larger is left out.
const FULL_BYTES: usize = 1 << 19;

/// One event of the JDK's flight recorder.
#[derive(Clone, PartialEq, Message)]
pub struct Activity {
    /// Its event type, such as `jdk.GCPhasePause`.
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(int64, tag = "2")]
    pub start_unix_ns: i64,
    #[prost(uint64, tag = "3")]
    pub duration_ns: u64,
    /// As `Thread.getId` gives it. Zero where it happened on no Java thread.
    #[prost(int64, tag = "4")]
    pub thread_id: i64,
    #[prost(string, tag = "5")]
    pub thread_name: String,
    #[prost(message, repeated, tag = "6")]
    pub fields: Vec<Field>,
    /// Innermost first.
    #[prost(message, repeated, tag = "7")]
    pub frames: Vec<Frame>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Field {
    #[prost(string, tag = "1")]
    pub name: String,
    /// Nothing for null.
    #[prost(oneof = "FieldValue", tags = "2, 3, 4, 5, 6, 7")]
    pub value: Option<FieldValue>,
}

#[derive(Clone, PartialEq, prost::Oneof)]
pub enum FieldValue {
    #[prost(string, tag = "2")]
    Text(String),
    #[prost(sint64, tag = "3")]
    Integer(i64),
    #[prost(double, tag = "4")]
    Real(f64),
    #[prost(bool, tag = "5")]
    Flag(bool),
    #[prost(sint64, tag = "6")]
    Nanoseconds(i64),
    #[prost(sint64, tag = "7")]
    Bytes(i64),
}

impl Activity {
    pub fn end_unix_ns(&self) -> i64 {
        self.start_unix_ns.saturating_add_unsigned(self.duration_ns)
    }
}

/// The block of an activity chunk.
#[derive(Clone, PartialEq, Message)]
struct Activities {
    #[prost(message, repeated, tag = "1")]
    all: Vec<Activity>,
}

pub(crate) fn decode(block: &[u8]) -> Result<Vec<Activity>, Malformed> {
    Activities::decode(block).map(|it| it.all).map_err(|_| Malformed("activity cannot be parsed"))
}

pub(crate) fn parse_directory(bytes: &[u8]) -> Result<RangeInclusive<i64>, Malformed> {
    let mut cursor = Cursor(bytes);
    Ok(i64::from_le_bytes(cursor.array()?)..=i64::from_le_bytes(cursor.array()?))
}

/// Gathers activity into chunks.
#[derive(Default)]
pub struct ActivityEncoder {
    chunks: Vec<u8>,
    block: Vec<u8>,
    /// The earliest start and the latest end in `block`.
    times: Option<[i64; 2]>,
}

impl ActivityEncoder {
    /// Returns false if it is too large for a chunk.
    pub fn add(&mut self, activity: &Activity) -> bool {
        if activity.encoded_len() > FULL_BYTES {
            return false;
        }
        prost::encoding::message::encode(1, activity, &mut self.block);
        let [earliest, latest] = self.times.unwrap_or([i64::MAX, i64::MIN]);
        self.times = Some([earliest.min(activity.start_unix_ns), latest.max(activity.end_unix_ns())]);
        if self.block.len() >= FULL_BYTES {
            self.close_chunk();
        }
        true
    }

    /// How many bytes wait for [`Self::flush`].
    pub fn held_bytes(&self) -> usize {
        self.chunks.len() + self.block.len()
    }

    pub fn flush(&mut self, out: &mut Vec<u8>) {
        self.close_chunk();
        out.append(&mut self.chunks);
    }

    fn close_chunk(&mut self) {
        if let Some(times) = self.times.take() {
            frame::append(&mut self.chunks, ChunkKind::ACTIVITY, bytemuck::cast_slice(&times), &self.block);
            self.block.clear();
        }
    }
}
