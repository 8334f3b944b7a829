//! Turns ring records into events chunks. Like goes with like, so that LZ4 finds the repeats.
//!
//! ```text
//! block    | four lengths | heads | values | objects | times |
//! heads    for each event: code, subject, number of values
//! values   scalars in place; for any object a RECALL
//! objects  the objects that RECALL 0 stands for, in order
//! times    for each event: nanoseconds since the one before it in its run
//! ```

use super::frame::{self, ChunkKind};
use super::recall::Recall;
use super::{Directory, MAX_EVENTS, Run};
use crate::TickRate;
use crate::ring::RunStamp;
use crate::ring::record::{Head, WIDE};
use crate::value::tag;
use crate::wire::{Malformed, put_varint};

/// A chunk is closed once its values and objects take this much.
const FULL_BYTES: usize = 1 << 20;
const BAD_RECORD: Malformed = Malformed("a ring record overruns its length");

pub(crate) struct EventEncoder {
    rate: TickRate,
    directory: Directory,
    events: usize,
    heads: Vec<u8>,
    values: Vec<u8>,
    recall: Recall,
    times: Vec<u8>,
    block: Vec<u8>,
}

impl EventEncoder {
    pub fn new(rate: TickRate) -> Self {
        EventEncoder {
            rate,
            directory: Directory::default(),
            events: 0,
            heads: Vec::new(),
            values: Vec::new(),
            recall: Recall::new(),
            times: Vec::new(),
            block: Vec::new(),
        }
    }

    pub fn set_wall_offset(&mut self, wall_offset_ns: i64) {
        self.directory.wall_offset_ns = wall_offset_ns;
    }

    /// Encodes the event records that follow `stamp`, and appends to `out` each chunk that this fills. Runs must
    /// come by rising recording id. After an error the unfinished chunk is lost.
    pub fn encode(&mut self, mut stamp: RunStamp, mut records: &[u64], out: &mut Vec<u8>) -> Result<(), Malformed> {
        while !records.is_empty() {
            let mut run = self.resume_run(stamp, records, out).inspect_err(|_| self.clear())?;
            records = self.fill(&mut run, records).inspect_err(|_| self.clear())?;
            stamp.progress = run.end;
            self.directory.runs.push(run);
            if self.is_full() {
                self.flush(out);
            }
        }
        Ok(())
    }

    /// Appends the unfinished chunk, if there is one.
    pub fn flush(&mut self, out: &mut Vec<u8>) {
        if self.events == 0 {
            return;
        }
        let columns = [&self.heads, &self.values, &self.recall.objects, &self.times];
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
        self.events = 0;
        self.heads.clear();
        self.values.clear();
        self.recall.clear();
        self.times.clear();
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.events == MAX_EVENTS || self.values.len() + self.recall.objects.len() >= FULL_BYTES
    }

    /// Takes the chunk's last run if `stamp` carries on from it, and else starts one.
    fn resume_run(&mut self, stamp: RunStamp, records: &[u64], out: &mut Vec<u8>) -> Result<Run, Malformed> {
        let RunStamp { recording, progress, .. } = stamp;
        if let Some(run) = self.directory.runs.pop_if(|run| run.recording == recording && run.end == progress) {
            return Ok(run);
        }
        if self.directory.runs.last().is_some_and(|run| run.recording >= recording) {
            self.flush(out);
        }
        let start_ns = self.rate.to_ns(*records.get(1).ok_or(BAD_RECORD)?);
        Ok(Run { recording, start: progress, end: progress, least_depth: progress.depth, start_ns, end_ns: start_ns })
    }

    /// Encodes records until they end or the chunk is full, and returns the rest.
    fn fill<'a>(&mut self, run: &mut Run, mut records: &'a [u64]) -> Result<&'a [u64], Malformed> {
        while let Some(head) = records.first().copied().map(Head).filter(|_| !self.is_full()) {
            let Some([_, ticks, values @ ..]) = records.split_off(..head.words()) else { return Err(BAD_RECORD) };
            self.events += 1;
            run.end.advance(head.code());
            run.least_depth = run.least_depth.min(run.end.depth);

            // A thread that moves to another core may read an earlier counter.
            let elapsed_ns = self.rate.to_ns(*ticks).saturating_sub(run.end_ns);
            run.end_ns += elapsed_ns;
            put_varint(&mut self.times, elapsed_ns);

            put_varint(&mut self.heads, head.code().0.into());
            put_varint(&mut self.heads, head.subject().into());
            self.heads.push(head.values());
            self.encode_values(values)?;
        }
        Ok(records)
    }

    #[inline(always)]
    fn encode_values(&mut self, mut words: &[u64]) -> Result<(), Malformed> {
        while let [word, rest @ ..] = words {
            let (mut tag, mut number) = (*word as u8, word >> 8);
            if tag == tag::REFERENCE {
                (tag, number, words) = (tag::RECALL, self.recall.reference(number).into(), rest);
            } else if tag & tag::FOLLOWS == tag::BODY {
                let length = 1 + tag::BODY_LENGTH_BYTES + (number & 0xff_ffff) as usize;
                let padded = words.split_off(..length.div_ceil(8)).ok_or(BAD_RECORD)?;
                (tag, number) = (tag::RECALL, self.recall.encoded(&bytemuck::cast_slice(padded)[..length]).into());
            } else if tag & WIDE != 0 {
                let (wide, rest) = rest.split_first().ok_or(BAD_RECORD)?;
                (tag, number, words) = (tag & !WIDE, *wide, rest);
            } else {
                words = rest;
            }
            self.values.push(tag);
            if tag & tag::FOLLOWS == tag::VARINT {
                put_varint(&mut self.values, number);
            }
        }
        Ok(())
    }
}
