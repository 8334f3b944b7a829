//! Writes a new tape from the parts of another. All is encoded again, so nothing that is left out comes along.

use std::io::{self, Write};

use crate::activity::{Activity, ActivityEncoder};
use crate::chunk::{Event, EventEncoder, Events, Run, append_batches, records_of};
use crate::definition::{Definitions, Note, NoteKind};
use crate::ring::Draft;
use crate::ring::record::MAX_RECORD_WORDS;
use crate::value::{Scalar, Value};
use crate::{Ending, Tape, TapeHeader, TickRate, Verdicts};

pub struct Rewriter<W> {
    out: W,
    encoder: EventEncoder,
    chunks: Vec<u8>,
}

/// An event with its values decoded.
pub struct OpenEvent<'a> {
    pub run: &'a Run,
    pub event: &'a Event,
    /// How many calls are open before it.
    pub depth: u32,
    pub values: &'a mut [Value],
}

impl Tape {
    /// For a copy without the discarded runs. It keeps their count but names no recording, and has problems as notes.
    pub fn definitions_of_copy(&self) -> Definitions {
        let mut definitions = self.definitions().clone();
        let count = std::mem::take(&mut definitions.dropped).count();
        if count > 0 {
            definitions.dropped.apply(&Verdicts { below: 1, count, ..Verdicts::default() });
        }
        definitions.notes.splice(..0, self.problems().iter().map(|problem| Note::new(NoteKind::Loss, problem)));
        definitions
    }
}

impl Events {
    /// Visits the events of the directory's run number `number`.
    pub fn open_run(&self, number: usize, mut visit: impl FnMut(OpenEvent<'_>)) -> io::Result<()> {
        let run = &self.directory.runs[number];
        let (mut progress, mut values) = (run.start, Vec::new());
        for event in &self.events[self.span(number)] {
            values.clear();
            for value in self.values(event) {
                values.push(value.map_err(io::Error::other)?);
            }
            visit(OpenEvent { run, event, depth: progress.depth, values: &mut values });
            progress.advance(event.code);
        }
        Ok(())
    }
}

impl<W: Write> Rewriter<W> {
    pub fn begin(out: W, tape_id: u64, definitions: Definitions) -> io::Result<Self> {
        let mut chunks = TapeHeader::new(tape_id).to_bytes();
        append_batches(&mut chunks, definitions.into_batches());
        let mut rewriter = Rewriter { out, encoder: EventEncoder::new(TickRate::NANOSECONDS), chunks };
        rewriter.write_chunks().map(|()| rewriter)
    }

    pub fn copy_runs(&mut self, events: &Events, is_chosen: impl Fn(&Run) -> bool) -> io::Result<()> {
        self.add_runs(events, is_chosen, |number, records| {
            records_of(events, events.span(number), records);
            Ok(())
        })
    }

    /// `edit` may change each event's values.
    pub fn edit_runs(
        &mut self,
        events: &Events,
        is_chosen: impl Fn(&Run) -> bool,
        mut edit: impl FnMut(&mut OpenEvent<'_>),
    ) -> io::Result<()> {
        let mut draft = Draft::new();
        self.add_runs(events, is_chosen, |number, records| {
            events.open_run(number, |mut open| {
                edit(&mut open);
                fill(&mut draft, open.values);
                records.extend(draft.event(open.event.code, open.event.subject, open.event.time_ns));
            })
        })
    }

    pub fn add_activity(&mut self, all: &[Activity]) -> io::Result<()> {
        let mut encoder = ActivityEncoder::default();
        if !all.iter().all(|activity| encoder.add(activity)) {
            return Err(io::Error::other("an event of the JDK's recorder is too large for a tape"));
        }
        encoder.flush(&mut self.chunks);
        self.write_chunks()
    }

    /// Without an ending the tape is not closed.
    pub fn finish(mut self, ending: Option<Ending>) -> io::Result<()> {
        ending.into_iter().for_each(|ending| ending.append(&mut self.chunks));
        self.write_chunks()?;
        self.out.flush()
    }

    fn add_runs(
        &mut self,
        events: &Events,
        is_chosen: impl Fn(&Run) -> bool,
        mut add_records: impl FnMut(usize, &mut Vec<u64>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut records = Vec::new();
        self.encoder.set_wall_offset(events.directory.wall_offset_ns);
        for (number, run) in events.directory.runs.iter().enumerate().filter(|(_, run)| is_chosen(run)) {
            records.clear();
            add_records(number, &mut records)?;
            self.encoder.encode_again(run, &records, &mut self.chunks).map_err(io::Error::other)?;
        }
        self.encoder.flush(&mut self.chunks);
        self.write_chunks()
    }

    fn write_chunks(&mut self) -> io::Result<()> {
        self.out.write_all(&std::mem::take(&mut self.chunks))
    }
}

/// Values that an edit has made too long for a record keep only their identities.
fn fill(draft: &mut Draft, values: &[Value]) {
    draft.clear();
    values.iter().for_each(|value| draft.value(|out| out.value(value)));
    if draft.words() > MAX_RECORD_WORDS {
        draft.clear();
        for value in values {
            draft.scalar(match value {
                Value::Scalar(scalar) => *scalar,
                _ => value.reference().map_or(Scalar::Missing, Scalar::Reference),
            });
        }
    }
}
