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

use calltape_format::definition::{Definitions, Span};
use calltape_format::{CallId, ChunkIndex, RecordingId, Tape};

use super::catalog::Catalog;
use super::lock_wait::LockWait;
use super::set_up_index::SetUpIndex;
use super::stand::StandCache;
use super::{End, Handle, Place, changed};
use crate::memory::{Cache, Pool, Table};
use crate::text::timestamp;
use crate::tree::events::{Chunk, Stretch};
use crate::tree::links::{Link, Links};
use crate::{Call, LinkIndex, Recording, RemoteRequest};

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
    pub(crate) senders: BTreeMap<RecordingId, Arc<RemoteRequest>>,
    chunks: Cache<ChunkIndex, Chunk>,
    pub(crate) catalog: Catalog,
    /// By rising id. If set, the tape is taken to have no others.
    only: Option<Vec<Rc<Recording>>>,
    pub(super) has_coroutines: OnceCell<bool>,
    pub(super) set_ups: SetUpIndex,
    pub(super) stands: StandCache,
    pub(super) queues: OnceCell<Table<4>>,
    pub(super) lock_waits: OnceCell<Vec<LockWait>>,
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
            only: None,
            has_coroutines: OnceCell::new(),
            set_ups: SetUpIndex::default(),
            stands: StandCache::default(),
            queues: OnceCell::new(),
            lock_waits: OnceCell::new(),
        }
    }

    /// One that knows only these recordings, and no links.
    pub(crate) fn of_only(tape: Tape, recordings: Vec<Rc<Recording>>) -> Self {
        Reader { link_index: LinkIndex::of(Links::default()), only: Some(recordings), ..Reader::new(tape) }
    }

    /// Frees what it has decoded, for when other tapes are to be read next.
    pub fn rest(&self) {
        self.chunks.clear();
    }

    /// A call's id as commands print and accept it.
    pub fn id(&self, call: CallId) -> String {
        self.name.as_ref().map_or_else(|| call.to_string(), |name| format!("{name}:{call}"))
    }

    /// An id about as long as the longest under a call, for the width of a column.
    pub fn greatest_id(&self, top: &Call) -> CallId {
        let links = self.links().ok().filter(|_| top.has_links());
        let last = links.and_then(|links| links.late_recording(top.id.recording, &top.slots));
        let number = top.last_number.max(top.calls.saturating_sub(top.slots.len() as u64));
        CallId { recording: last.unwrap_or(top.id.recording), number }
    }

    /// Among several tapes, each of which counts `start_ns` from its own start.
    pub(crate) fn started(&self, call: &Call) -> Option<String> {
        self.name.as_ref().map(|_| timestamp(call.recording.unix_ns(call.start_ns)).to_string())
    }

    pub(crate) fn links(&self) -> io::Result<&Arc<Links>> {
        self.link_index.get_or_build(&self.tape, &self.on_chunk)
    }

    /// The recording that `list` shows this one as a part of.
    pub fn root_of(&self, recording: RecordingId) -> io::Result<RecordingId> {
        Ok(self.links()?.root_of(recording))
    }

    /// The span that a call's recording began with, or the one that it hangs under.
    pub(crate) fn span_around(&self, call: CallId) -> Option<&Span> {
        let recording = self.root_of(call.recording).ok()?;
        self.definitions().spans.get(&CallId { recording, number: 1 })
    }

    /// All that have a call and hang under no other, by rising id. Between two of them it holds on to no others.
    pub fn recordings(&self) -> impl Iterator<Item = io::Result<Rc<Recording>>> {
        let on_tape = self.tape.shelves().filter(|_| self.only.is_none()).flat_map(move |first| {
            let mut ids = first.0..first.0 + Tape::SHELF_SIZE;
            std::iter::from_fn(move || self.take_first(&mut ids).inspect_err(|_| ids = 0..0).transpose())
        });
        let all = self.only.iter().flatten().cloned().map(Ok).chain(on_tape);
        all.filter(|recording| !recording.as_ref().is_ok_and(|it| it.calls() == 0))
    }

    fn take_first(&self, ids: &mut Range<u64>) -> io::Result<Option<Rc<Recording>>> {
        if ids.is_empty() { Ok(None) } else { self.catalog.take_first(&self.tape, self.links()?, ids) }
    }

    /// It may be a linked one.
    pub fn recording(&self, id: RecordingId) -> io::Result<Option<Rc<Recording>>> {
        if let Some(only) = &self.only {
            return Ok(only.binary_search_by_key(&id, |it| it.id).ok().map(|index| Rc::clone(&only[index])));
        }
        if let Some(recording) = self.catalog.remembered(id) {
            return Ok(Some(recording));
        }
        let links = self.links()?;
        match links.of(id) {
            Some(link) => self.linked(&link).map(Some),
            None => self.catalog.unlinked(&self.tape, links, id),
        }
    }

    /// One that a link or a scan has named.
    pub(crate) fn known_recording(&self, id: RecordingId) -> io::Result<Rc<Recording>> {
        self.recording(id)?.ok_or_else(changed)
    }

    pub(crate) fn linked(&self, link: &Link) -> io::Result<Rc<Recording>> {
        let read = || self.catalog.linked(&self.tape, self.links()?, link, |chunk| self.chunk(chunk));
        self.catalog.remembered(link.recording).map_or_else(read, Ok)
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
