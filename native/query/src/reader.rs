//! Finds calls from chunk directories, and decodes only the chunks that it has to.
//!
//! Where damage has left a gap in a recording, only its root is known to be the same call on both sides. Deeper calls
//! before the gap have no end, and those after it hang under the root. Across a cut, all open calls are the same.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use calltape_format::chunk::Event;
use calltape_format::definition::Definitions;
use calltape_format::value::Value;
use calltape_format::{CallId, ChunkIndex, RecordingId, Tape};

use crate::cache::{Cache, Pool};
use crate::catalog::Catalog;
use crate::chunk::Chunk;
use crate::network::Tie;
use crate::recording::Stretch;
use crate::scan::At;
use crate::set_up::SetUpIndex;
use crate::{Call, LinkIndex, Recording};

// A decoded chunk takes one or two megabytes.
thread_local!(static CHUNKS: Pool<ChunkIndex, Chunk> = Pool::new(36 << 20, 4));

pub struct Reader {
    pub tape: Tape,
    /// Among several tapes: what its ids begin with.
    pub name: Option<String>,
    /// Is told of each chunk that is decoded, so that a slow question can show how far it has come.
    pub on_chunk: Box<dyn Fn()>,
    pub link_index: LinkIndex,
    /// For each recording that served a request from another tape.
    pub(crate) senders: BTreeMap<RecordingId, Arc<Tie>>,
    chunks: Cache<ChunkIndex, Chunk>,
    pub(crate) catalog: Catalog,
    pub(crate) has_coroutines: OnceCell<bool>,
    pub(crate) set_ups: SetUpIndex,
}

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

/// Finds a call again without holding on to its chunks.
#[derive(Clone)]
pub(crate) struct Handle {
    pub recording: Rc<Recording>,
    stretch: usize,
    index: usize,
    depth: u32,
}

impl Handle {
    pub fn of(call: &Call) -> Self {
        let Place { stretch, index, .. } = call.entry;
        Handle { recording: Rc::clone(&call.recording), stretch, index, depth: call.depth }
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
    fn stretch(&self) -> usize {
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

pub(crate) fn changed() -> io::Error {
    io::Error::other("the tape changed while it was read")
}

impl Reader {
    pub fn new(tape: Tape) -> Self {
        Reader {
            tape,
            name: None,
            on_chunk: Box::new(|| ()),
            link_index: LinkIndex::default(),
            senders: BTreeMap::new(),
            chunks: Cache::new(&CHUNKS),
            catalog: Catalog::default(),
            has_coroutines: OnceCell::new(),
            set_ups: SetUpIndex::default(),
        }
    }

    /// Frees what it has decoded, for when other tapes are to be read next.
    pub fn rest(&self) {
        self.chunks.clear();
    }

    /// A call's id as commands print and accept it.
    pub fn id(&self, call: CallId) -> String {
        self.name.as_ref().map_or_else(|| call.to_string(), |name| format!("{name}:{call}"))
    }

    /// Looks up a call that an answer has named.
    pub fn seen(&self, id: CallId) -> io::Result<Call> {
        self.call(&self.known_recording(id.recording)?, id.number)?.ok_or_else(changed)
    }

    pub(crate) fn reopen(&self, handle: &Handle) -> io::Result<Call> {
        let place = Place { index: handle.index, ..self.start_of(&handle.recording, handle.stretch)? };
        self.call_at(&handle.recording, place, handle.depth)
    }

    pub fn definitions(&self) -> &Definitions {
        self.tape.definitions()
    }

    /// The call with this number, unless the recording has none, damage has taken its entry, or it stands for a task.
    pub fn call(&self, recording: &Rc<Recording>, number: u64) -> io::Result<Option<Call>> {
        if number == 1 && recording.is_branch() {
            return Ok(None);
        }
        self.entry_of(recording, number)?.map(|(entry, depth)| self.call_at(recording, entry, depth)).transpose()
    }

    /// With the call's depth.
    pub(crate) fn entry_of(&self, recording: &Recording, number: u64) -> io::Result<Option<(Place, u32)>> {
        let stretch = recording.stretches.partition_point(|stretch| stretch.run.end.calls < number);
        let Some(Stretch { run, .. }) = recording.stretches.get(stretch).filter(|it| it.run.start.calls < number)
        else {
            return Ok(None);
        };
        let mut place = self.start_of(recording, stretch)?;
        let calls_so_far = &place.chunk.calls_so_far[place.run_span(recording)];
        place.index += calls_so_far.partition_point(|&calls| run.start.calls + u64::from(calls) < number);
        let depth = place.depth();
        Ok(Some((place, depth)))
    }

    pub(crate) fn call_at(&self, recording: &Rc<Recording>, entry: Place, depth: u32) -> io::Result<Call> {
        let end = self.end_of(recording, &entry, depth)?;
        let (last_number, end_ns) = match &end {
            End::Exit(exit) => (exit.calls_so_far(recording), exit.event().time_ns),
            End::Before(stretch) => {
                (recording.stretches[stretch - 1].run.end.calls, recording.stretches[stretch - 1].run.end_ns)
            }
        };
        let (number, start_ns) = (entry.calls_so_far(recording), entry.event().time_ns);
        let missing = recording.missing_calls(entry.stretch, end.stretch());
        let (mut slots, mut calls) = (recording.slots.clone(), last_number - number + 1 - missing);
        if !slots.is_empty() {
            slots = self.links()?.between(recording.id, entry.number(recording), end.position(recording).1);
            calls = calls.saturating_add(self.links()?.calls(&slots));
        }
        Ok(Call {
            id: CallId { recording: recording.id, number },
            recording: Rc::clone(recording),
            calls,
            last_number,
            start_ns,
            duration_ns: end_ns.saturating_sub(start_ns),
            depth,
            slots,
            entry,
            end,
        })
    }

    fn end_of(&self, recording: &Recording, entry: &Place, depth: u32) -> io::Result<End> {
        if let Some(index) = entry.chunk.exit_of(entry.index) {
            return Ok(End::Exit(Place { index, ..entry.clone() }));
        }
        for (stretch, Stretch { run, index, .. }) in recording.stretches.iter().enumerate().skip(entry.stretch + 1) {
            if recording.has_gaps && recording.has_damage_before(stretch) && (depth > 1 || run.start.depth == 0) {
                return Ok(End::Before(stretch));
            }
            if run.least_depth < depth {
                let place = self.start_of(recording, stretch)?;
                return Ok(End::Exit(Place { index: place.chunk.exit_at_depth(usize::from(*index), depth), ..place }));
            }
        }
        Ok(End::Before(recording.stretches.len()))
    }

    /// The event that has `number` others before it, if that is on the tape.
    pub(crate) fn place_of_event(&self, recording: &Recording, number: u64) -> io::Result<Option<Place>> {
        let stretch = recording.stretches.partition_point(|stretch| stretch.run.end.events <= number);
        let offset = recording.stretches.get(stretch).and_then(|it| number.checked_sub(it.run.start.events));
        let place = |offset| self.start_of(recording, stretch).map(|it| Place { index: it.index + offset, ..it });
        offset.map(|offset| place(offset as usize)).transpose()
    }

    /// The first event of a stretch.
    pub(crate) fn start_of(&self, recording: &Recording, stretch: usize) -> io::Result<Place> {
        let Stretch { chunk, index, run } = &recording.stretches[stretch];
        let chunk = self.chunk(*chunk)?;
        if chunk.decoded.directory.runs.get(usize::from(*index)) != Some(run) {
            return Err(changed());
        }
        Ok(Place { index: chunk.decoded.span((*index).into()).start, chunk, stretch })
    }

    pub(crate) fn chunk(&self, chunk: ChunkIndex) -> io::Result<Rc<Chunk>> {
        if let Some(decoded) = self.chunks.get(chunk) {
            return Ok(decoded);
        }
        (self.on_chunk)();
        let decoded = Chunk::new(self.tape.events(chunk)?);
        Ok(self.chunks.put(chunk, decoded.bytes(), Rc::new(decoded)))
    }
}
