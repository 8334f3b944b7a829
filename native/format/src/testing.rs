//! Builds tapes without a JVM or a writer thread, through the same ring records and encoder as they use.

use std::collections::BTreeMap;
use std::io;

use crate::activity::{Activity, ActivityEncoder};
use crate::chunk::frame::{self, ChunkHeader, ChunkKind};
use crate::definition::Batch;
use crate::event::Code;
use crate::ring::file::Checkpoint;
use crate::ring::{Draft, RunStamp};
use crate::value::Value;
use crate::{RecordingId, Tape, TapeHeader, TickRate, Transcriber};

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
        self.ring.extend(Draft::definitions(&definition.into().to_bytes()));
        self
    }

    /// Makes a recording that has no event yet a branch.
    pub fn branch(&mut self, recording: u64, trunk: u64) -> &mut Self {
        let (recording, branch_of) = (RecordingId(recording), Some(RecordingId(trunk)));
        self.recordings.insert(recording, RunStamp { recording, branch_of, ..RunStamp::default() });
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

    /// Adds a chunk of its own, ahead of the events since the last [`Self::flush`].
    pub fn activity(&mut self, all: &[Activity]) -> &mut Self {
        let mut encoder = ActivityEncoder::default();
        all.iter().for_each(|activity| assert!(encoder.add(activity)));
        encoder.flush(&mut self.bytes);
        self
    }

    /// The tape up to the last [`Self::flush`].
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Ends the chunk, and returns the tape's length so far.
    pub fn flush(&mut self) -> usize {
        let mut transcriber = Transcriber::new(TickRate::NANOSECONDS);
        transcriber.take(&mut self.checkpoint, u64::MAX, |words| words.append(&mut self.ring)).expect("whole records");
        transcriber.finish_pass(0, &mut self.bytes).expect("whole records");
        self.bytes.len()
    }

    /// Ends the chunk and hands over the bytes so far, for a tape that is too large to keep. Recordings that have ended
    /// are forgotten.
    pub fn drain(&mut self) -> Vec<u8> {
        self.flush();
        self.recordings.retain(|_, run| run.progress.depth > 0 || run.progress.calls == 0);
        std::mem::take(&mut self.bytes)
    }

    pub fn close(&mut self) -> Vec<u8> {
        self.flush();
        crate::Ending::Passed.append(&mut self.bytes);
        std::mem::take(&mut self.bytes)
    }
}

/// Code, subject, time and values.
pub type ReadEvent = (Code, u32, u64, Vec<Value>);

/// Every event of a tape, by recording.
pub fn read_events(tape: &Tape) -> io::Result<BTreeMap<u64, Vec<ReadEvent>>> {
    let mut recordings = BTreeMap::<_, Vec<_>>::new();
    for index in tape.event_chunks() {
        let chunk = tape.events(index)?;
        for (number, run) in chunk.directory.runs.iter().enumerate() {
            for event in &chunk.events[chunk.span(number)] {
                let values = chunk.values(event).collect::<Result<_, _>>().map_err(io::Error::other)?;
                recordings.entry(run.recording.0).or_default().push((event.code, event.subject, event.time_ns, values));
            }
        }
    }
    Ok(recordings)
}

pub fn append_chunk(tape: &mut Vec<u8>, kind: u32, directory: &[u8], block: &[u8]) {
    frame::append(tape, ChunkKind(kind), directory, block);
}

/// The kind, directory and decompressed block of each chunk of an intact tape.
pub fn unframed(tape: &[u8]) -> Vec<(u32, Vec<u8>, Vec<u8>)> {
    let mut rest = &tape[TapeHeader::LENGTH..];
    let next = || {
        let header = ChunkHeader::parse(rest.split_off(..frame::HEADER_LENGTH)?).ok()?;
        let body = rest.split_off(..header.body_length())?;
        Some((header.kind.0, body[..header.directory_length()].to_vec(), header.unpack(body).ok()?))
    };
    std::iter::from_fn(next).collect()
}
