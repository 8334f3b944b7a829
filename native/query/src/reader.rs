//! Finds recordings and calls from chunk directories, and decodes only the chunks that it has to.
//!
//! Where damage has left a gap in a recording, only its root is known to be the same call on both sides. Deeper calls
//! before the gap have no end, and those after it hang under the root.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;

use calltape_format::chunk::Event;
use calltape_format::definition::Definitions;
use calltape_format::event::Kind;
use calltape_format::value::Value;
use calltape_format::{CallId, ChunkIndex, RecordingId, Tape};
use lru::LruCache;

use crate::chunk::Chunk;
use crate::recording::Stretch;
use crate::scan::At;
use crate::{Call, Recording};

/// A decoded chunk takes one or two megabytes.
const CACHED_CHUNKS: NonZeroUsize = NonZeroUsize::new(24).unwrap();

pub struct Reader {
    pub tape: Tape,
    /// Among several tapes: what its ids begin with.
    pub name: Option<String>,
    /// Is told of each chunk that is decoded, so that a slow question can show how far it has come.
    pub on_chunk: Box<dyn Fn()>,
    chunks: RefCell<LruCache<ChunkIndex, Rc<Chunk>>>,
    /// The recordings of the shelf in which a call was last looked up.
    last_shelf: RefCell<Vec<Rc<Recording>>>,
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
        At { events: &self.chunk.decoded, event: self.event(), passed: 0 }
    }

    pub fn values(&self) -> Vec<Value> {
        self.at().values().collect()
    }

    /// The calls that the recording had entered up to and including this event.
    pub fn calls_so_far(&self, recording: &Recording) -> u64 {
        recording.stretches[self.stretch].run.start.calls + u64::from(self.chunk.calls_so_far[self.index])
    }
}

/// Finds a call again without holding on to its chunks.
#[derive(Clone, Copy)]
pub(crate) struct Handle {
    stretch: usize,
    index: usize,
    depth: u32,
}

impl Handle {
    pub fn of(call: &Call) -> Self {
        Handle { stretch: call.entry.stretch, index: call.entry.index, depth: call.depth }
    }
}

/// Where a call's subtree stops.
#[derive(Clone)]
pub(crate) enum End {
    Exit(Place),
    /// Before this stretch: at a gap, or past the recording's last.
    Before(usize),
}

impl Reader {
    pub fn new(tape: Tape) -> Self {
        let chunks = RefCell::new(LruCache::new(CACHED_CHUNKS));
        Reader { tape, name: None, on_chunk: Box::new(|| ()), chunks, last_shelf: RefCell::default() }
    }

    /// A call's id as commands print and accept it.
    pub fn id(&self, call: CallId) -> String {
        self.name.as_ref().map_or_else(|| call.to_string(), |name| format!("{name}:{call}"))
    }

    /// Looks up a call that a scan has come across.
    pub(crate) fn seen(&self, id: CallId) -> io::Result<(Rc<Recording>, Call)> {
        let changed = || io::Error::other("the tape changed while it was read");
        let mut shelf = self.last_shelf.borrow_mut();
        let position = |shelf: &[Rc<Recording>]| shelf.binary_search_by_key(&id.recording, |it| it.id).ok();
        if position(&shelf).is_none() {
            *shelf = self.shelf(id.recording, |_| true)?.into_iter().map(Rc::new).collect();
        }
        let recording = Rc::clone(&shelf[position(&shelf).ok_or_else(changed)?]);
        let call = self.call(&recording, id.number)?.ok_or_else(changed)?;
        Ok((recording, call))
    }

    pub(crate) fn reopen(&self, recording: &Recording, handle: Handle) -> io::Result<Call> {
        let place = Place { index: handle.index, ..self.start_of(recording, handle.stretch)? };
        self.call_at(recording, place, handle.depth)
    }

    pub fn definitions(&self) -> &Definitions {
        self.tape.definitions()
    }

    /// All that have a call, by rising id.
    pub fn recordings(&self) -> impl Iterator<Item = io::Result<Recording>> {
        self.tape.shelves().flat_map(|first| {
            let (recordings, error) =
                self.shelf(first, |_| true).map_or_else(|error| (Vec::new(), Some(error)), |found| (found, None));
            recordings.into_iter().map(Ok).chain(error.map(Err))
        })
    }

    pub fn recording(&self, id: RecordingId) -> io::Result<Option<Recording>> {
        Ok(self.shelf(id, |found| found == id)?.pop())
    }

    fn shelf(&self, near: RecordingId, is_wanted: impl Fn(RecordingId) -> bool) -> io::Result<Vec<Recording>> {
        let mut found = BTreeMap::new();
        for &chunk in self.tape.chunks_near(near) {
            let directory = self.tape.directory(chunk)?;
            for (index, run) in directory.runs.into_iter().enumerate() {
                let id = run.recording;
                if id.0 / Tape::SHELF_SIZE == near.0 / Tape::SHELF_SIZE
                    && is_wanted(id)
                    && !self.definitions().is_dropped(&run)
                {
                    let new =
                        || Recording { id, stretches: Vec::with_capacity(1), wall_offset_ns: directory.wall_offset_ns };
                    let stretches = &mut found.entry(id).or_insert_with(new).stretches;
                    // A run that goes back on the one before is a repeat, as in two tapes joined into one file.
                    if stretches.last().is_none_or(|last| {
                        last.run.end.events <= run.start.events && last.run.end.calls <= run.start.calls
                    }) {
                        stretches.push(Stretch { run, chunk, index: index as u16 });
                    }
                }
            }
        }
        Ok(found.into_values().filter(|recording| recording.calls() > 0).collect())
    }

    /// The call with this number, unless the recording has none or damage has taken its entry.
    pub fn call(&self, recording: &Recording, number: u64) -> io::Result<Option<Call>> {
        let stretch = recording.stretches.partition_point(|stretch| stretch.run.end.calls < number);
        let Some(Stretch { run, index, .. }) =
            recording.stretches.get(stretch).filter(|it| it.run.start.calls < number)
        else {
            return Ok(None);
        };
        let mut place = self.start_of(recording, stretch)?;
        let mut progress = run.start;
        for event in place.chunk.decoded.span(usize::from(*index)) {
            progress.advance(place.chunk.decoded.events[event].code);
            if progress.calls == number {
                place.index = event;
                break;
            }
        }
        self.call_at(recording, place, progress.depth).map(Some)
    }

    /// The calls around `call`, the root first.
    pub fn ancestors(&self, recording: &Recording, call: &Call) -> io::Result<Vec<Call>> {
        let mut ancestors = Vec::new();
        let (mut wanted, mut depth) = (call.depth - 1, call.depth - 1);
        let Place { chunk, stretch, index } = &call.entry;
        let first = chunk.decoded.span(recording.stretches[*stretch].index.into()).start;
        for index in (first..*index).rev() {
            match chunk.decoded.events[index].code.kind() {
                Kind::Enter if depth == wanted => {
                    ancestors.push(self.call_at(recording, Place { index, ..call.entry.clone() }, depth)?);
                    (wanted, depth) = (wanted - 1, depth - 1);
                }
                Kind::Enter => depth -= 1,
                Kind::Return | Kind::Throw => depth += 1,
                _ => {}
            }
        }
        for earlier in (0..*stretch).rev() {
            let Stretch { run, index, .. } = recording.stretches[earlier];
            if recording.has_gap_before(earlier + 1) {
                wanted = wanted.min(1).min(run.end.depth);
            }
            while wanted > run.least_depth {
                let mut place = self.start_of(recording, earlier)?;
                place.index = place.chunk.entry_at_depth(index.into(), wanted);
                ancestors.push(self.call_at(recording, place, wanted)?);
                wanted -= 1;
            }
        }
        ancestors.reverse();
        Ok(ancestors)
    }

    pub(crate) fn call_at(&self, recording: &Recording, entry: Place, depth: u32) -> io::Result<Call> {
        let end = self.end_of(recording, &entry, depth)?;
        let (last_call, end_ns) = match &end {
            End::Exit(exit) => (exit.calls_so_far(recording), exit.event().time_ns),
            End::Before(stretch) => {
                (recording.stretches[stretch - 1].run.end.calls, recording.stretches[stretch - 1].run.end_ns)
            }
        };
        let (number, start_ns) = (entry.calls_so_far(recording), entry.event().time_ns);
        Ok(Call {
            id: CallId { recording: recording.id, number },
            calls: last_call - number + 1,
            start_ns,
            duration_ns: end_ns.saturating_sub(start_ns),
            depth,
            entry,
            end,
        })
    }

    fn end_of(&self, recording: &Recording, entry: &Place, depth: u32) -> io::Result<End> {
        if let Some(index) = entry.chunk.exit_of(entry.index) {
            return Ok(End::Exit(Place { index, ..entry.clone() }));
        }
        for (stretch, Stretch { run, index, .. }) in recording.stretches.iter().enumerate().skip(entry.stretch + 1) {
            if recording.has_gap_before(stretch) && (depth > 1 || run.start.depth == 0) {
                return Ok(End::Before(stretch));
            }
            if run.least_depth < depth {
                let place = self.start_of(recording, stretch)?;
                return Ok(End::Exit(Place { index: place.chunk.exit_at_depth(usize::from(*index), depth), ..place }));
            }
        }
        Ok(End::Before(recording.stretches.len()))
    }

    /// The first event of a stretch.
    pub(crate) fn start_of(&self, recording: &Recording, stretch: usize) -> io::Result<Place> {
        let Stretch { chunk, index, run } = recording.stretches[stretch];
        let decode = || {
            (self.on_chunk)();
            self.tape.events(chunk).map(|events| Rc::new(Chunk::new(events)))
        };
        let chunk = Rc::clone(self.chunks.borrow_mut().try_get_or_insert(chunk, decode)?);
        if chunk.decoded.directory.runs.get(usize::from(index)) != Some(&run) {
            return Err(io::Error::other("the tape changed while it was read"));
        }
        Ok(Place { index: chunk.decoded.span(index.into()).start, chunk, stretch })
    }
}
