//! Turns ring records into events chunks.

use std::ops::Range;

use super::columns::{BATCH_EVENTS, Columns, Stamped};
use super::frame::{self, ChunkKind};
use super::{Directory, Events, Run};
use crate::TickRate;
use crate::ring::{Draft, RunStamp};
use crate::wire::Malformed;

const BAD_RECORD: Malformed = Malformed("a ring record overruns its length");

pub(crate) struct EventEncoder {
    rate: TickRate,
    directory: Directory,
    columns: Columns,
    block: Vec<u8>,
}

impl EventEncoder {
    pub fn new(rate: TickRate) -> Self {
        EventEncoder { rate, directory: Directory::default(), columns: Columns::new(), block: Vec::new() }
    }

    pub fn set_wall_offset(&mut self, wall_offset_ns: i64) {
        self.directory.wall_offset_ns = wall_offset_ns;
    }

    /// Closes chunks early, so that they take about this much at most.
    pub fn limit_chunks_to(&mut self, bytes: usize) {
        self.columns.limit_to(bytes);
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
            if self.columns.is_full() {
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
        if self.columns.is_empty() {
            return;
        }
        self.columns.write_block(&mut self.block);
        let mut directory = Vec::new();
        self.directory.write(&mut directory);
        frame::append(out, ChunkKind::EVENTS, &directory, &self.block);
        self.clear();
    }

    fn clear(&mut self) {
        self.directory.runs.clear();
        self.columns.clear();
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
    fn fill<'a>(&mut self, run: &mut Run, mut records: &'a [u64]) -> Result<&'a [u64], Malformed> {
        let mut batch = [Stamped::default(); BATCH_EVENTS];
        while !records.is_empty() && !self.columns.is_full() {
            let count = self.columns.add_values(&mut records, &mut batch).ok_or(BAD_RECORD)?;
            self.columns.add_heads(&batch[..count], run);
            self.columns.add_times(&batch[..count], run, self.rate);
        }
        Ok(records)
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
