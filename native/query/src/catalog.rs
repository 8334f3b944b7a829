//! Finds recordings: those that hang under no other on the tape's shelves, and linked ones through their index.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;

use calltape_format::chunk::Directory;
use calltape_format::{ChunkIndex, RecordingId, Tape};
use lru::LruCache;

use crate::links::{Link, Links};
use crate::reader::changed;
use crate::recording::Stretch;
use crate::{LinkIndex, Reader, Recording};

const CACHED_SHELVES: NonZeroUsize = NonZeroUsize::new(2).unwrap();
const CACHED_LINKED: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const CACHED_DIRECTORIES: NonZeroUsize = NonZeroUsize::new(32).unwrap();

/// By rising id.
type Shelf = Rc<[Rc<Recording>]>;

pub(crate) struct Catalog {
    shelves: LruCache<u64, Shelf>,
    linked: LruCache<RecordingId, Rc<Recording>>,
    directories: LruCache<ChunkIndex, Rc<Directory>>,
    /// If set, the tape is taken to have no others.
    only: Option<Shelf>,
}

impl Default for Catalog {
    fn default() -> Self {
        Catalog {
            shelves: LruCache::new(CACHED_SHELVES),
            linked: LruCache::new(CACHED_LINKED),
            directories: LruCache::new(CACHED_DIRECTORIES),
            only: None,
        }
    }
}

impl Reader {
    /// One that knows only these recordings, and no links.
    pub(crate) fn of_only(tape: Tape, recordings: Shelf) -> Self {
        let mut reader = Reader::new(tape);
        (reader.link_index, reader.catalog.get_mut().only) = (LinkIndex::of(Links::default()), Some(recordings));
        reader
    }

    /// All that have a call and hang under no other, by rising id.
    pub fn recordings(&self) -> impl Iterator<Item = io::Result<Rc<Recording>>> {
        let shelves = if self.catalog.borrow().only.is_some() { 1 } else { usize::MAX };
        self.tape.shelves().take(shelves).flat_map(|first| {
            let (shelf, error) = self.shelf(first).map_or_else(|error| (Rc::default(), Some(error)), |it| (it, None));
            let recordings = (0..shelf.len()).map(move |index| Rc::clone(&shelf[index]));
            recordings.filter(|recording| recording.calls() > 0).map(Ok).chain(error.map(Err))
        })
    }

    /// It may be a linked one.
    pub fn recording(&self, id: RecordingId) -> io::Result<Option<Rc<Recording>>> {
        if let Some(link) = self.links()?.of(id) {
            return self.linked(link).map(Some);
        }
        let shelf = self.shelf(id)?;
        Ok(shelf.binary_search_by_key(&id, |it| it.id).ok().map(|index| Rc::clone(&shelf[index])))
    }

    /// One that a link or a scan has named.
    pub(crate) fn known_recording(&self, id: RecordingId) -> io::Result<Rc<Recording>> {
        self.recording(id)?.ok_or_else(changed)
    }

    pub(crate) fn linked(&self, link: &Link) -> io::Result<Rc<Recording>> {
        if let Some(recording) = self.catalog.borrow_mut().linked.get(&link.recording) {
            return Ok(Rc::clone(recording));
        }
        let (links, mut stretches, mut wall_offset_ns) = (self.links()?, Vec::new(), None);
        let runs = links.runs_of(link);
        // A lone run's chunk is about to be decoded anyway. Of many, most may never be.
        let is_short = runs.len() == 1;
        for (chunk, index) in runs {
            let mut take = |directory: &Directory| {
                let run = *directory.runs.get(usize::from(index)).ok_or_else(changed)?;
                wall_offset_ns.get_or_insert(directory.wall_offset_ns);
                Stretch { run, chunk, index }.append_to(&mut stretches);
                io::Result::Ok(())
            };
            if is_short { take(&self.chunk(chunk)?.decoded.directory)? } else { take(&*self.directory(chunk)?)? }
        }
        let recording = Rc::new(Recording::new(link.recording, stretches, wall_offset_ns.ok_or_else(changed)?, links));
        self.catalog.borrow_mut().linked.put(link.recording, Rc::clone(&recording));
        Ok(recording)
    }

    fn directory(&self, chunk: ChunkIndex) -> io::Result<Rc<Directory>> {
        let read = || self.tape.directory(chunk).map(Rc::new);
        self.catalog.borrow_mut().directories.try_get_or_insert(chunk, read).cloned()
    }

    fn shelf(&self, near: RecordingId) -> io::Result<Shelf> {
        if let Some(only) = &self.catalog.borrow().only {
            return Ok(Rc::clone(only));
        }
        let (number, links) = (near.0 / Tape::SHELF_SIZE, self.links()?);
        let read = || {
            let mut found = BTreeMap::new();
            for &chunk in self.tape.chunks_near(near) {
                let Directory { wall_offset_ns, runs } = self.tape.directory(chunk)?;
                for (index, run) in (0..).zip(runs) {
                    let id = run.recording;
                    if id.0 / Tape::SHELF_SIZE == number
                        && !self.definitions().is_dropped(&run)
                        && links.of(id).is_none()
                    {
                        let (stretches, _) = found.entry(id).or_insert_with(|| (Vec::with_capacity(1), wall_offset_ns));
                        Stretch { run, chunk, index }.append_to(stretches);
                    }
                }
            }
            let recording = |(id, (stretches, offset_ns))| Rc::new(Recording::new(id, stretches, offset_ns, links));
            Ok(found.into_iter().map(recording).collect())
        };
        self.catalog.borrow_mut().shelves.try_get_or_insert(number, read).cloned()
    }
}
