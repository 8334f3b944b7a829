//! Where an event of a recording lies.

use std::ops::Range;
use std::rc::Rc;

use calltape_format::chunk::Event;
use calltape_format::value::Value;

use crate::Recording;
use crate::tree::events::{At, Chunk};

/// An event of a recording.
#[derive(Clone)]
pub(crate) struct Place {
    pub chunk: Rc<Chunk>,
    pub stretch: usize,
    /// Among the events of the chunk.
    pub index: usize,
}

impl Place {
    pub fn event(&self) -> &Event {
        &self.chunk.decoded.events[self.index]
    }

    pub fn at(&self) -> At<'_> {
        At::untested(&self.chunk.decoded, self.event())
    }

    pub fn values(&self) -> Vec<Value> {
        self.at().values().collect()
    }

    /// Where its run lies among the events of the chunk.
    pub fn run_span(&self, recording: &Recording) -> Range<usize> {
        self.chunk.decoded.span(recording.stretches[self.stretch].index.into())
    }

    /// How many events the recording had before it.
    pub fn number(&self, recording: &Recording) -> u64 {
        recording.stretches[self.stretch].run.start.events + (self.index - self.run_span(recording).start) as u64
    }

    /// The calls that the recording had entered up to and including this event.
    pub fn calls_so_far(&self, recording: &Recording) -> u64 {
        recording.stretches[self.stretch].run.start.calls + u64::from(self.chunk.calls_so_far[self.index])
    }

    /// The calls that are open after it.
    pub fn depth(&self) -> u32 {
        self.chunk.depth_after(self.index)
    }
}

/// Where a call's subtree stops.
#[derive(Clone)]
pub(crate) enum End {
    Exit(Place),
    /// Before this stretch: at a gap, or past the recording's last.
    Before(usize),
}

impl End {
    /// The last that has events of the call.
    pub fn stretch(&self) -> usize {
        match self {
            End::Exit(exit) => exit.stretch,
            End::Before(stretch) => stretch - 1,
        }
    }

    /// The stretch, and the number of the exit or of the event that would come next.
    pub fn position(&self, recording: &Recording) -> (usize, u64) {
        match self {
            End::Exit(exit) => (exit.stretch, exit.number(recording)),
            End::Before(stretch) => (stretch - 1, recording.stretches[stretch - 1].run.end.events),
        }
    }
}
