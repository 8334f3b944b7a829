//! Finds recordings: those that hang under no other on the tape's shelves, and linked ones through their index.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use calltape_format::chunk::Directory;
use calltape_format::{ChunkIndex, RecordingId, Tape};

use crate::cache::{Cache, Pool};
use crate::links::{Link, Links};
use crate::reader::changed;
use crate::recording::Stretch;
use crate::shelf::Shelf;
use crate::{LinkIndex, Reader, Recording};

thread_local! {
    static SHELVES: Pool<(u64, u64), Shelf> = Pool::new(4 << 20, 2);
    static RECORDINGS: Pool<RecordingId, Recording> = Pool::new(1 << 20, 8);
    static DIRECTORIES: Pool<ChunkIndex, Directory> = Pool::new(6 << 20, 2);
}

pub(crate) struct Catalog {
    /// By the start and end of their ids.
    shelves: Cache<(u64, u64), Shelf>,
    recordings: Cache<RecordingId, Recording>,
    directories: Cache<ChunkIndex, Directory>,
    /// By rising id. If set, the tape is taken to have no others.
    only: Option<Vec<Rc<Recording>>>,
}

impl Default for Catalog {
    fn default() -> Self {
        Catalog {
            shelves: Cache::new(&SHELVES),
            recordings: Cache::new(&RECORDINGS),
            directories: Cache::new(&DIRECTORIES),
            only: None,
        }
    }
}

impl Reader {
    /// One that knows only these recordings, and no links.
    pub(crate) fn of_only(tape: Tape, recordings: Vec<Rc<Recording>>) -> Self {
        let mut reader = Reader::new(tape);
        (reader.link_index, reader.catalog.only) = (LinkIndex::of(Links::default()), Some(recordings));
        reader
    }

    /// All that have a call and hang under no other, by rising id. Between two of them it holds on to no shelf.
    pub fn recordings(&self) -> impl Iterator<Item = io::Result<Rc<Recording>>> {
        let shelved = self.tape.shelves().filter(|_| self.catalog.only.is_none()).flat_map(move |first| {
            let mut ids = first.0..first.0 + Tape::SHELF_SIZE;
            std::iter::from_fn(move || self.take_first(&mut ids).inspect_err(|_| ids = 0..0).transpose())
        });
        let all = self.catalog.only.iter().flatten().cloned().map(Ok).chain(shelved);
        all.filter(|recording| !recording.as_ref().is_ok_and(|it| it.calls() == 0))
    }

    fn take_first(&self, ids: &mut Range<u64>) -> io::Result<Option<Rc<Recording>>> {
        while !ids.is_empty() {
            let shelf = self.shelf(RecordingId(ids.start))?;
            if let Some(recording) = shelf.first_from(RecordingId(ids.start), self.links()?) {
                ids.start = recording.id.0 + 1;
                return Ok(Some(Rc::new(recording)));
            }
            ids.start = shelf.ids.end;
        }
        Ok(None)
    }

    /// It may be a linked one.
    pub fn recording(&self, id: RecordingId) -> io::Result<Option<Rc<Recording>>> {
        if let Some(only) = &self.catalog.only {
            return Ok(only.binary_search_by_key(&id, |it| it.id).ok().map(|index| Rc::clone(&only[index])));
        }
        if let Some(recording) = self.catalog.recordings.get(id) {
            return Ok(Some(recording));
        }
        let links = self.links()?;
        match links.of(id) {
            Some(link) => self.linked(&link).map(Some),
            None => Ok(self.shelf(id)?.first_from(id, links).filter(|it| it.id == id).map(|it| self.remember(it))),
        }
    }

    /// One that a link or a scan has named.
    pub(crate) fn known_recording(&self, id: RecordingId) -> io::Result<Rc<Recording>> {
        self.recording(id)?.ok_or_else(changed)
    }

    pub(crate) fn linked(&self, link: &Link) -> io::Result<Rc<Recording>> {
        if let Some(recording) = self.catalog.recordings.get(link.recording) {
            return Ok(recording);
        }
        let (links, mut wall_offset_ns) = (self.links()?, None);
        let runs: Vec<_> = links.runs_of(link.recording).collect();
        // A lone run's chunk is about to be decoded anyway. Of many, most may never be.
        let (is_short, mut stretches) = (runs.len() == 1, Vec::with_capacity(runs.len()));
        for (chunk, index) in runs {
            let mut take = |directory: &Directory| {
                let run = *directory.runs.get(usize::from(index)).ok_or_else(changed)?;
                wall_offset_ns.get_or_insert(directory.wall_offset_ns);
                Stretch { run, chunk, index }.append_to(&mut stretches);
                io::Result::Ok(())
            };
            if is_short { take(&self.chunk(chunk)?.decoded.directory)? } else { take(&*self.directory(chunk)?)? }
        }
        let wall_offset_ns = wall_offset_ns.ok_or_else(changed)?;
        Ok(self.remember(Recording::new(link.recording, stretches, wall_offset_ns, Some(*link), links)))
    }

    fn remember(&self, recording: Recording) -> Rc<Recording> {
        self.catalog.recordings.put(recording.id, recording.bytes(), Rc::new(recording))
    }

    fn directory(&self, chunk: ChunkIndex) -> io::Result<Rc<Directory>> {
        if let Some(directory) = self.catalog.directories.get(chunk) {
            return Ok(directory);
        }
        let directory = self.tape.directory(chunk)?;
        Ok(self.catalog.directories.put(chunk, size_of_val(directory.runs.as_slice()), Rc::new(directory)))
    }

    fn shelf(&self, near: RecordingId) -> io::Result<Rc<Shelf>> {
        if let Some(shelf) = Shelf::parts(near).find_map(|ids| self.catalog.shelves.get((ids.start, ids.end))) {
            return Ok(shelf);
        }
        let shelf = Shelf::read(&self.tape, self.links()?, near)?;
        Ok(self.catalog.shelves.put((shelf.ids.start, shelf.ids.end), shelf.bytes(), Rc::new(shelf)))
    }
}
