//! A ring holds records of whole 64-bit words, which are cheap to write. Varints are the writer thread's job.
//!
//! ```text
//!              63         38 37       20 19      12 11    0
//! head word    | subject    | words     | values   | code |
//!
//! event        | head | ticks | values |
//! run stamp    | head | ticket | recording | events | calls | depth | trunk, or zero |
//! definitions  | head, the subject a length in bytes | an encoded batch, padded |
//!
//!              63                 8  7      6   0
//! value word   | number            | wide | tag |   if wide, the number is the next word
//!              | body | length u24 |  0   | tag |   a value with a body, as on the tape, padded
//! ```

use crate::RecordingId;
use crate::event::{Code, Progress};

pub const MAX_RECORD_WORDS: usize = (1 << 17) - 1;
pub const MAX_SUBJECT: u32 = (1 << 26) - 1;
pub(crate) const WIDE: u8 = 0x80;
pub(crate) const RUN_STAMP: Code = Code(0xff0);
pub(crate) const DEFINITIONS: Code = Code(0xfe0);

#[derive(Clone, Copy)]
pub(crate) struct Head(pub u64);

impl Head {
    #[inline(always)]
    pub fn new(code: Code, values: u8, words: usize, subject: u32) -> Self {
        Head(u64::from(code.0) | u64::from(values) << 12 | (words as u64) << 20 | u64::from(subject) << 38)
    }

    #[inline(always)]
    pub fn code(self) -> Code {
        Code(self.0 as u16 & 0xfff)
    }

    #[inline(always)]
    pub fn values(self) -> u8 {
        (self.0 >> 12) as u8
    }

    /// The whole record's length.
    #[inline(always)]
    pub fn words(self) -> usize {
        (self.0 >> 20) as usize & 0x3ffff
    }

    #[inline(always)]
    pub fn subject(self) -> u32 {
        (self.0 >> 38) as u32
    }
}

/// Says whose the following events are. A ring gets a new stamp whenever another recording writes to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunStamp {
    /// Drawn from one counter for all rings, so it orders the runs of a recording that moves between them.
    pub ticket: u64,
    pub recording: RecordingId,
    pub progress: Progress,
    /// See [`crate::chunk::Run::branch_of`]. It is less than `recording`.
    pub branch_of: Option<RecordingId>,
}

impl RunStamp {
    pub const WORDS: usize = 7;

    pub fn to_record(self) -> [u64; Self::WORDS] {
        let Progress { events, calls, depth } = self.progress;
        let (head, trunk) = (Head::new(RUN_STAMP, 0, Self::WORDS, 0), self.branch_of.unwrap_or_default());
        [head.0, self.ticket, self.recording.0, events, calls, depth.into(), trunk.0]
    }

    pub(crate) fn from_record([_, ticket, recording, events, calls, depth, trunk]: [u64; Self::WORDS]) -> Self {
        let progress = Progress { events, calls, depth: depth as u32 };
        let branch_of = (1..recording).contains(&trunk).then_some(RecordingId(trunk));
        RunStamp { ticket, recording: RecordingId(recording), progress, branch_of }
    }
}
