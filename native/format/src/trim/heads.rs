//! The first events of each test that is still running. It may yet fail, and the cause often lies in its set-up.

use std::collections::HashMap;
use std::io;

use crate::chunk::{Events, Run, records_of};
use crate::definition::{SpanKind, SpanOutcome};
use crate::{ChunkIndex, RecordingId, Tape};

/// For one test, as ring records: some 80,000 events. Each trim holds them in memory and encodes them again.
const MAX_BYTES: u64 = 2 << 20;

pub(super) struct Heads<'a> {
    tape: &'a Tape,
    /// By trunk: what it and its branches may still take.
    bytes_left: HashMap<RecordingId, u64>,
    /// By recording: the number of the event that would continue its head.
    reached: HashMap<RecordingId, u64>,
    decoded: Option<(ChunkIndex, Events)>,
}

/// The part of a run that belongs to its recording's head.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub events: usize,
    /// How many calls are open after those events, and the fewest that are in the rest of the run.
    pub depth: u32,
    pub least_later_depth: u32,
}

impl<'a> Heads<'a> {
    /// The running tests share `most_bytes`.
    pub fn of(tape: &'a Tape, most_bytes: u64) -> Self {
        let spans = tape.definitions().spans.values();
        let running = spans.filter(|span| span.kind() != SpanKind::Block && span.outcome() == SpanOutcome::Unfinished);
        let trunks: Vec<_> = running.map(|span| span.trunk()).collect();
        let share = (most_bytes / trunks.len().max(1) as u64).min(MAX_BYTES);
        let bytes_left = trunks.into_iter().map(|trunk| (trunk, share)).collect();
        Heads { tape, bytes_left, reached: HashMap::new(), decoded: None }
    }

    /// Takes the runs before the cut, in the tape's order.
    pub fn take(&mut self, chunk: ChunkIndex, number: usize, run: &Run) -> io::Result<Option<Head>> {
        let continues = self.reached.get(&run.recording).copied().unwrap_or(0) == run.start.events;
        let Some(bytes_left) = self.bytes_left.get_mut(&run.trunk()).filter(|left| continues && **left > 0) else {
            return Ok(None);
        };
        self.decoded.take_if(|(decoded, _)| *decoded != chunk);
        let (_, events) = match &self.decoded {
            Some(decoded) => decoded,
            None => self.decoded.insert((chunk, self.tape.events(chunk)?)),
        };
        let (mut progress, mut record) = (run.start, Vec::new());
        let mut head = Head { events: 0, depth: progress.depth, least_later_depth: progress.depth };
        for index in events.span(number) {
            progress.advance(events.events[index].code);
            if *bytes_left > 0 {
                record.clear();
                records_of(events, index..index + 1, &mut record);
                *bytes_left = bytes_left.saturating_sub(size_of_val(&record[..]) as u64);
                head = Head { events: head.events + 1, depth: progress.depth, least_later_depth: progress.depth };
            }
            head.least_later_depth = head.least_later_depth.min(progress.depth);
        }
        self.reached.insert(run.recording, run.start.events + head.events as u64);
        Ok(Some(head))
    }
}
