//! Pairs the two ends of the application's queues. The first such row that is shown has the whole tape searched.

use std::io;

use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{ChunkIndex, RecordingId};

use super::{Mark, Queued};
use crate::Reader;
use crate::memory::{Queue, Table};
use crate::tree::events::{At, each_chunk};

impl Reader {
    /// Like [`Mark::at`], and also for an event of a queue.
    pub(crate) fn mark_at(&self, at: At<'_>) -> io::Result<Option<Mark>> {
        let (Some(serial), Some(item)) = (serial_of(at), at.values().nth(1)) else { return Ok(Mark::at(at)) };
        let (is_taken, mut other) = (at.event.subject == 1, None);
        let wanted = (serial, (!is_taken).into());
        if let (_, Some(row @ [.., recording, position])) = self.queue_events()?.seek(wanted)
            && (row[0], row[1]) == wanted
            && self.recording(RecordingId(recording))?.is_some()
        {
            other = self.calls_open_at((RecordingId(recording), position), 1)?.pop().map(|call| self.id(call.id));
        }
        Ok(Some(Mark::Queued(Queued { item, is_taken, other })))
    }

    /// By the number of the put and whether it is the take: the recording, and how many events that had with it.
    fn queue_events(&self) -> io::Result<&Table<4>> {
        if let Some(table) = self.queues.get() {
            return Ok(table);
        }
        let (tape, mut sorted) = (&self.tape, Queue::default());
        let find = |chunk: ChunkIndex| {
            let (events, mut rows) = (tape.events(chunk)?, Vec::new());
            for (index, run) in events.directory.runs.iter().enumerate() {
                for (position, event) in (run.start.events + 1..).zip(&events.events[events.span(index)]) {
                    let serial = serial_of(At::untested(&events, event));
                    rows.extend(serial.map(|serial| [serial, event.subject.into(), run.recording.0, position]));
                }
            }
            Ok(rows)
        };
        each_chunk(tape, &self.on_chunk, find, |_, rows| {
            rows.into_iter().for_each(|row| sorted.push(row));
            Ok(())
        })?;
        Ok(self.queues.get_or_init(|| sorted.into_rows().collect()))
    }
}

fn serial_of(at: At<'_>) -> Option<u64> {
    match (at.event.code.kind() == Kind::Queue).then(|| at.values().next())?? {
        Value::Scalar(Scalar::Long(serial)) => serial.try_into().ok(),
        _ => None,
    }
}
