//! How many calls the budget has only counted. No directory has that, so it takes decoding.

use std::io;
use std::ops::Range;

use calltape_format::chunk::{Counted, Events};
use calltape_format::definition::{Lack, Note};

use crate::tree::events::{At, each_chunk};
use crate::{Call, Reader};

impl Reader {
    /// A tape without it has no counts.
    pub(crate) fn note_of_counts(&self) -> Option<&Note> {
        self.definitions().notes.iter().find(|note| note.lack() == Lack::Counted)
    }

    /// On the whole tape.
    pub(crate) fn counted_calls(&self) -> io::Result<u64> {
        let (tape, mut total) = (&self.tape, 0u64);
        let in_chunk = |chunk| {
            let events = tape.events(chunk)?;
            let kept = events.directory.runs.iter().enumerate().filter(|(_, run)| !tape.definitions().is_dropped(run));
            Ok(kept.map(|(run, _)| calls_among(&events, events.span(run))).fold(0, u64::saturating_add))
        };
        if self.note_of_counts().is_some() {
            each_chunk(tape, &self.on_chunk, in_chunk, |_, calls| {
                total = total.saturating_add(calls);
                Ok(())
            })?;
        }
        Ok(total)
    }

    /// Under a call, without the work that it handed off.
    pub fn counted_calls_under(&self, call: &Call) -> io::Result<u64> {
        let (recording, mut total) = (&call.recording, 0u64);
        let (first, end) = (call.entry.number(recording), call.end.position(recording).1);
        for stretch in (call.entry.stretch..=call.end.stretch()).take_while(|_| self.note_of_counts().is_some()) {
            let (start, run) = (self.start_of(recording, stretch)?, &recording.stretches[stretch].run);
            let index =
                |event: u64| start.index + (event.clamp(run.start.events, run.end.events) - run.start.events) as usize;
            total = total.saturating_add(calls_among(&start.chunk.decoded, index(first)..index(end)));
        }
        Ok(total)
    }
}

fn calls_among(events: &Events, span: Range<usize>) -> u64 {
    let counts = events.events[span].iter().filter(|event| event.counted() == Some(Counted::Calls));
    counts.map(|event| At::untested(events, event).total_count()).fold(0, u64::saturating_add)
}
