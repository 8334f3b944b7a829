//! Builds tapes without a JVM or a writer thread, through the same ring records and encoder as they use.

use std::collections::BTreeMap;

use crate::definition::Batch;
use crate::event::Code;
use crate::ring::file::Checkpoint;
use crate::ring::{Draft, RunStamp};
use crate::value::Value;
use crate::{RecordingId, TapeHeader, TickRate, Transcriber, chunk};

pub struct TapeBuilder {
    bytes: Vec<u8>,
    ring: Vec<u64>,
    checkpoint: Checkpoint,
    recordings: BTreeMap<RecordingId, RunStamp>,
    last_recording: RecordingId,
}

impl Default for TapeBuilder {
    fn default() -> Self {
        let (bytes, checkpoint) = (TapeHeader::new(1).to_bytes(), Checkpoint::default());
        TapeBuilder { bytes, ring: Vec::new(), checkpoint, recordings: BTreeMap::new(), last_recording: RecordingId(0) }
    }
}

impl TapeBuilder {
    pub fn define(&mut self, definition: impl Into<Batch>) -> &mut Self {
        self.ring.extend(Draft::definitions(&definition.into()));
        self
    }

    pub fn event(&mut self, recording: u64, code: Code, subject: u32, time_ns: u64, values: &[Value]) -> &mut Self {
        let recording = RecordingId(recording);
        let run = self.recordings.entry(recording).or_insert(RunStamp { recording, ..RunStamp::default() });
        if std::mem::replace(&mut self.last_recording, recording) != recording {
            self.ring.extend(run.to_record());
        }
        let mut draft = Draft::new();
        values.iter().for_each(|value| draft.value(|out| out.value(value)));
        self.ring.extend(draft.event(code, subject, time_ns));
        run.progress.advance(code);
        self
    }

    /// Ends the chunk, and returns the tape's length so far.
    pub fn flush(&mut self) -> usize {
        let mut transcriber = Transcriber::new(TickRate::NANOSECONDS);
        transcriber.take(&mut self.checkpoint, u64::MAX, |words| words.append(&mut self.ring)).expect("whole records");
        transcriber.finish_pass(0, &mut self.bytes).expect("whole records");
        self.bytes.len()
    }

    pub fn close(&mut self) -> Vec<u8> {
        self.flush();
        chunk::append_end(&mut self.bytes);
        std::mem::take(&mut self.bytes)
    }
}
