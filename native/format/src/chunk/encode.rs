//! Turns ring records into events chunks. Like goes with like, so that LZ4 finds the repeats.
//!
//! ```text
//! block    | four lengths | heads | values | objects | times |
//! heads    for each event: code, subject, number of values
//! values   scalars in place; for any object a RECALL
//! objects  the objects that RECALL 0 stands for, in order
//! times    for each event: nanoseconds since the one before it in its run
//! ```

use std::ops::Range;

use super::frame::{self, ChunkKind};
use super::recall::Recall;
use super::{Directory, Events, MAX_EVENTS, Run};
use crate::TickRate;
use crate::buffer::Buffer;
use crate::ring::record::{Head, WIDE};
use crate::ring::{Draft, RunStamp};
use crate::value::tag;
use crate::wire::{Malformed, put_varint};

/// A chunk is closed once its values and objects take this much.
const FULL_BYTES: usize = 1 << 20;
const BAD_RECORD: Malformed = Malformed("a ring record overruns its length");

pub(crate) struct EventEncoder {
    rate: TickRate,
    directory: Directory,
    columns: Columns,
    recall: Recall,
    block: Vec<u8>,
}

impl EventEncoder {
    pub fn new(rate: TickRate) -> Self {
        EventEncoder {
            rate,
            directory: Directory::default(),
            columns: Columns::new(),
            recall: Recall::new(),
            block: Vec::new(),
        }
    }

    pub fn set_wall_offset(&mut self, wall_offset_ns: i64) {
        self.directory.wall_offset_ns = wall_offset_ns;
    }

    /// Closes chunks early, so that they take about this much at most.
    pub fn limit_chunks_to(&mut self, bytes: usize) {
        const TYPICAL_EVENT_BYTES: usize = 8;
        self.columns.full_bytes = bytes.clamp(1, FULL_BYTES);
        self.columns.full_events = (bytes / TYPICAL_EVENT_BYTES).clamp(1, MAX_EVENTS);
    }

    /// Encodes the records that [`records_of`] made of a run. The rate must be that of nanoseconds.
    pub fn encode_again(&mut self, run: &Run, records: &[u64], out: &mut Vec<u8>) -> Result<(), Malformed> {
        let stamp = RunStamp { ticket: 0, recording: run.recording, progress: run.start, branch_of: run.branch_of };
        self.encode(stamp, records, out)?;
        self.directory.runs.last_mut().into_iter().for_each(|last| last.precedes_cut = run.precedes_cut);
        Ok(())
    }

    /// Encodes the event records that follow `stamp`, and appends to `out` each chunk that this fills. Runs must
    /// come by rising recording id. After an error the unfinished chunk is lost.
    pub fn encode(&mut self, mut stamp: RunStamp, mut records: &[u64], out: &mut Vec<u8>) -> Result<(), Malformed> {
        while !records.is_empty() {
            if self.columns.is_full(&self.recall) {
                self.flush(out);
            }
            let mut run = self.resume_run(stamp, records, out).inspect_err(|_| self.clear())?;
            records = self.fill(&mut run, records).inspect_err(|_| self.clear())?;
            stamp.progress = run.end;
            self.directory.runs.push(run);
        }
        Ok(())
    }

    /// Appends the unfinished chunk, if there is one.
    pub fn flush(&mut self, out: &mut Vec<u8>) {
        let Columns { events, heads, values, times, .. } = &self.columns;
        if *events == 0 {
            return;
        }
        let columns = [heads.bytes(), values.bytes(), self.recall.objects.bytes(), times.bytes()];
        self.block.clear();
        columns.iter().for_each(|column| put_varint(&mut self.block, column.len() as u64));
        columns.iter().for_each(|column| self.block.extend_from_slice(column));
        let mut directory = Vec::new();
        self.directory.write(&mut directory);
        frame::append(out, ChunkKind::EVENTS, &directory, &self.block);
        self.clear();
    }

    fn clear(&mut self) {
        self.directory.runs.clear();
        let Columns { events, heads, values, times, .. } = &mut self.columns;
        *events = 0;
        [heads, values, times].into_iter().for_each(|column| column.set_len(0));
        self.recall.clear();
    }

    /// Takes the chunk's last run if `stamp` carries on from it, and else starts one.
    fn resume_run(&mut self, stamp: RunStamp, records: &[u64], out: &mut Vec<u8>) -> Result<Run, Malformed> {
        let RunStamp { recording, progress, branch_of, .. } = stamp;
        if let Some(run) = self.directory.runs.pop_if(|run| run.recording == recording && run.end == progress) {
            return Ok(run);
        }
        if self.directory.runs.last().is_some_and(|run| run.recording >= recording) {
            self.flush(out);
        }
        let start_ns = self.rate.to_ns(*records.get(1).ok_or(BAD_RECORD)?);
        let (start, end, least_depth) = (progress, progress, progress.depth);
        Ok(Run { recording, start, end, least_depth, start_ns, end_ns: start_ns, branch_of, precedes_cut: false })
    }

    /// Encodes records until they end or the chunk is full, and returns the rest.
    #[inline(never)]
    fn fill<'a>(&mut self, run: &mut Run, mut records: &'a [u64]) -> Result<&'a [u64], Malformed> {
        // As locals, these stay in registers.
        let (mut columns, mut here, rate) = (std::mem::take(&mut self.columns), *run, self.rate);
        let mut outcome = Ok(());
        while let Some(head) = records.first().copied().map(Head).filter(|_| !columns.is_full(&self.recall)) {
            let Some([_, ticks, values @ ..]) = records.split_off(..head.words()) else {
                outcome = Err(BAD_RECORD);
                break;
            };
            columns.events += 1;
            here.end.advance(head.code());
            here.least_depth = here.least_depth.min(here.end.depth);

            // A thread that moves to another core may read an earlier counter.
            let elapsed_ns = rate.to_ns(*ticks).saturating_sub(here.end_ns);
            here.end_ns += elapsed_ns;
            columns.times.varint(elapsed_ns);
            match (head.code().0, head.subject()) {
                (code @ ..0x80, 0) => columns.heads.put(&[code as u8, 0, head.values()]),
                (code, subject) => {
                    columns.heads.varint(code.into());
                    columns.heads.varint(subject.into());
                    columns.heads.put(&[head.values()]);
                }
            }
            if encode_values(&mut columns.values, &mut self.recall, values, head.values()).is_none() {
                outcome = Err(BAD_RECORD);
                break;
            }
        }
        (self.columns, *run) = (columns, here);
        outcome.map(|()| records)
    }
}

/// Turns decoded events back into ring records, with nanoseconds for ticks.
pub(crate) fn records_of(chunk: &Events, events: Range<usize>, records: &mut Vec<u64>) {
    let mut draft = Draft::new();
    for event in &chunk.events[events] {
        draft.clear();
        chunk.encoded_values(event).for_each(|value| draft.value(|out| out.0.put(value)));
        records.extend(draft.event(event.code, event.subject, event.time_ns));
    }
}

/// All but the objects, which [`Recall`] has.
#[derive(Default)]
struct Columns {
    events: usize,
    full_events: usize,
    full_bytes: usize,
    heads: Buffer,
    values: Buffer,
    times: Buffer,
}

impl Columns {
    fn new() -> Self {
        Columns { full_events: MAX_EVENTS, full_bytes: FULL_BYTES, ..Columns::default() }
    }

    #[inline(always)]
    fn is_full(&self, recall: &Recall) -> bool {
        self.events == self.full_events || self.values.len() + recall.objects.len() >= self.full_bytes
    }
}

/// Returns nothing if the words end before the values do.
#[inline(always)]
fn encode_values(column: &mut Buffer, recall: &mut Recall, mut words: &[u64], count: u8) -> Option<()> {
    for _ in 0..count {
        let (word, rest) = words.split_first()?;
        let (mut tag, mut number) = (*word as u8, word >> 8);
        if tag == tag::REFERENCE {
            (tag, number, words) = (tag::RECALL, recall.reference(number).into(), rest);
        } else if tag & tag::FOLLOWS == tag::BODY {
            let length = 1 + tag::BODY_LENGTH_BYTES + (number & 0xff_ffff) as usize;
            let padded = words.split_off(..length.div_ceil(8))?;
            (tag, number) = (tag::RECALL, recall.encoded(&bytemuck::cast_slice(padded)[..length]).into());
        } else if tag & WIDE != 0 {
            let (wide, rest) = rest.split_first()?;
            (tag, number, words) = (tag & !WIDE, *wide, rest);
        } else {
            words = rest;
        }
        column.put(&[tag]);
        if tag & tag::FOLLOWS == tag::VARINT {
            column.varint(number);
        }
    }
    Some(())
}
