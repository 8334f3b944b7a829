//! Splits the rings' records into definitions and runs, and has them encoded in order.

use std::ops::Range;

use super::sieve::Sieve;
use crate::TickRate;
use crate::chunk::{EventEncoder, append_encoded_batch};
use crate::ring::RunStamp;
use crate::ring::file::Checkpoint;
use crate::ring::record::{DEFINITIONS, Head, RUN_STAMP};
use crate::wire::Malformed;

/// Works in passes: [`Self::take`] from each ring, then [`Self::finish_pass`].
pub struct Transcriber {
    encoder: EventEncoder,
    words: Vec<u64>,
    /// The stretches of `words` that hold events.
    runs: Vec<(RunStamp, Range<usize>)>,
    definitions: Vec<u8>,
    /// If it is set, what has been discarded is left out.
    pub sieve: Option<Sieve>,
}

impl Transcriber {
    pub fn new(rate: TickRate) -> Self {
        let encoder = EventEncoder::new(rate);
        Transcriber { encoder, words: Vec::new(), runs: Vec::new(), definitions: Vec::new(), sieve: None }
    }

    /// Closes chunks early, so that they take about this much at most.
    pub fn limit_chunks_to(&mut self, bytes: usize) {
        self.encoder.limit_chunks_to(bytes);
    }

    /// Takes the records that `copy` appends, which are those after `checkpoint`, and moves the checkpoint past them.
    ///
    /// It stops at a run whose ticket is `next_ticket` or later. If that number was read before any ring was, every
    /// run taken has all the earlier runs of its recording in this pass or on the tape, in whichever ring they lay.
    pub fn take(
        &mut self,
        checkpoint: &mut Checkpoint,
        next_ticket: u64,
        copy: impl FnOnce(&mut Vec<u64>),
    ) -> Result<(), Malformed> {
        let start = self.words.len();
        copy(&mut self.words);
        let mut position = start;
        let outcome = self.split(&mut position, &mut checkpoint.run, next_ticket);
        self.words.truncate(position);
        checkpoint.tail = checkpoint.tail.wrapping_add((position - start) as u64);
        outcome
    }

    /// Takes an encoded [`crate::definition::Batch`] that has come another way than through a ring.
    pub fn define(&mut self, batch: &[u8]) {
        self.definitions.extend_from_slice(batch);
    }

    /// Appends the chunks for all that was taken: definitions first, then events.
    pub fn finish_pass(&mut self, wall_offset_ns: i64, out: &mut Vec<u8>) -> Result<(), Malformed> {
        if let Some(sieve) = &mut self.sieve {
            sieve.sift(&mut self.definitions)?;
            self.runs.retain(|(stamp, _)| sieve.passes(stamp.branch_of.unwrap_or(stamp.recording)));
        }
        let mut outcome = append_encoded_batch(out, &std::mem::take(&mut self.definitions));
        self.encoder.set_wall_offset(wall_offset_ns);
        self.runs.sort_unstable_by_key(|(stamp, _)| (stamp.recording, stamp.progress.events));
        for (stamp, span) in self.runs.drain(..) {
            outcome = outcome.and(self.encoder.encode(stamp, &self.words[span], out));
        }
        self.encoder.flush(out);
        self.words.clear();
        outcome
    }

    fn split(&mut self, position: &mut usize, run: &mut RunStamp, next_ticket: u64) -> Result<(), Malformed> {
        const BAD_RECORD: Malformed = Malformed("a ring record has an impossible length");
        loop {
            self.take_events(position, run);
            let Some(head) = self.words.get(*position).copied().map(Head) else { return Ok(()) };
            let record = self.words[*position..].get(..head.words()).ok_or(BAD_RECORD)?;
            match (head.code(), record) {
                (RUN_STAMP, _) => {
                    let stamp = RunStamp::from_record(record.try_into().map_err(|_| BAD_RECORD)?);
                    if stamp.ticket >= next_ticket {
                        return Ok(());
                    }
                    *run = stamp;
                }
                (DEFINITIONS, [_, padded @ ..]) => {
                    let batch = bytemuck::cast_slice(padded).get(..head.subject() as usize).ok_or(BAD_RECORD)?;
                    self.definitions.extend_from_slice(batch);
                }
                _ => return Err(BAD_RECORD),
            }
            *position += record.len();
        }
    }

    /// Moves over whole event records, up to a record of any other kind.
    fn take_events(&mut self, position: &mut usize, run: &mut RunStamp) {
        let (mut rest, mut progress) = (&self.words[*position..], run.progress);
        while let Some(head) = rest.first().copied().map(Head) {
            if head.code().0 >= DEFINITIONS.0 || head.words() < 2 || rest.split_off(..head.words()).is_none() {
                break;
            }
            progress.advance(head.code());
        }
        let end = self.words.len() - rest.len();
        if end > *position {
            self.runs.push((*run, *position..end));
        }
        (*position, run.progress) = (end, progress);
    }
}
