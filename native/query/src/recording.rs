//! One call tree, as the stretches of it that a tape has.

use std::io;

use calltape_format::chunk::Run;
use calltape_format::definition::Stack;
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{ChunkIndex, RecordingId, StackId};

use crate::Reader;

/// A run, and where it lies.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub run: Run,
    pub chunk: ChunkIndex,
    /// Among the runs of the chunk.
    pub index: u16,
}

pub struct Recording {
    pub id: RecordingId,
    /// In order, and never empty.
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) wall_offset_ns: i64,
}

/// Where and when a recording began.
#[derive(Default)]
pub struct Origin<'a> {
    pub thread_id: i64,
    /// As Java has it: a virtual thread's is empty unless it was given one.
    pub thread_name: String,
    pub stack: Option<&'a Stack>,
    pub unix_ns: i64,
}

impl Origin<'_> {
    pub fn thread(&self) -> String {
        if self.thread_name.is_empty() { format!("#{}", self.thread_id) } else { self.thread_name.clone() }
    }
}

impl Recording {
    /// Those on the tape. Damage may have taken others.
    pub fn calls(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.run.call_count()).sum()
    }

    pub fn start_ns(&self) -> u64 {
        self.stretches[0].run.start_ns
    }

    pub(crate) fn last(&self) -> &Run {
        &self.stretches[self.stretches.len() - 1].run
    }

    /// Whether events are missing just before this stretch.
    pub(crate) fn has_gap_before(&self, stretch: usize) -> bool {
        let reached = stretch.checked_sub(1).map(|previous| self.stretches[previous].run.end).unwrap_or_default();
        self.stretches[stretch].run.start != reached
    }

    pub fn origin<'a>(&self, reader: &'a Reader) -> io::Result<Origin<'a>> {
        let unix_ns = self.wall_offset_ns.saturating_add_unsigned(self.start_ns());
        let place = reader.start_of(self, 0)?;
        let event = place.event();
        if event.code.kind() != Kind::Begin {
            return Ok(Origin { unix_ns, thread_name: "?".to_owned(), ..Origin::default() });
        }
        let stack = reader.definitions().stacks.get(&StackId(event.subject));
        Ok(match place.values().as_slice() {
            [Value::Scalar(Scalar::Long(id)), Value::Text(name), ..] => {
                Origin { thread_id: *id, thread_name: name.to_string_lossy(), stack, unix_ns }
            }
            _ => Origin { stack, unix_ns, ..Origin::default() },
        })
    }
}
