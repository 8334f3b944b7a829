//! Finds recordings: those that hang under no other by groups of ids, and linked ones through their index.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use calltape_format::chunk::Directory;
use calltape_format::{ChunkIndex, RecordingId, Tape};

use super::recording_group::RecordingGroup;
use crate::Recording;
use crate::memory::{Cache, Pool};
use crate::tree::events::{Chunk, Stretch};
use crate::tree::links::{Link, Links};

thread_local! {
    static GROUPS: Pool<(u64, u64), RecordingGroup> = Pool::new(4 << 20, 2);
    static RECORDINGS: Pool<RecordingId, Recording> = Pool::new(1 << 20, 8);
    static DIRECTORIES: Pool<ChunkIndex, Directory> = Pool::new(6 << 20, 2);
}

pub(crate) struct Catalog {
    /// By the start and end of their ids.
    groups: Cache<(u64, u64), RecordingGroup>,
    recordings: Cache<RecordingId, Recording>,
    directories: Cache<ChunkIndex, Directory>,
}

pub(crate) fn changed() -> io::Error {
    io::Error::other("the tape changed while it was read")
}

impl Default for Catalog {
    fn default() -> Self {
        Catalog {
            groups: Cache::new(&GROUPS),
            recordings: Cache::new(&RECORDINGS),
            directories: Cache::new(&DIRECTORIES),
        }
    }
}

impl Catalog {
    pub fn remembered(&self, id: RecordingId) -> Option<Rc<Recording>> {
        self.recordings.get(id)
    }

    /// The first among `ids` that hangs under no other. They then begin after it.
    pub fn take_first(&self, tape: &Tape, links: &Links, ids: &mut Range<u64>) -> io::Result<Option<Rc<Recording>>> {
        while !ids.is_empty() {
            let group = self.group(tape, links, RecordingId(ids.start))?;
            if let Some(recording) = group.first_from(RecordingId(ids.start), links) {
                ids.start = recording.id.0 + 1;
                return Ok(Some(Rc::new(recording)));
            }
            ids.start = group.ids.end;
        }
        Ok(None)
    }

    pub fn unlinked(&self, tape: &Tape, links: &Links, id: RecordingId) -> io::Result<Option<Rc<Recording>>> {
        Ok(self.group(tape, links, id)?.first_from(id, links).filter(|it| it.id == id).map(|it| self.remember(it)))
    }

    pub fn linked(
        &self,
        tape: &Tape,
        links: &Links,
        link: &Link,
        decode: impl Fn(ChunkIndex) -> io::Result<Rc<Chunk>>,
    ) -> io::Result<Rc<Recording>> {
        let (runs, mut wall_offset_ns): (Vec<_>, _) = (links.runs_of(link.recording).collect(), None);
        // A lone run's chunk is about to be decoded anyway. Of many, most may never be.
        let (is_short, mut stretches) = (runs.len() == 1, Vec::with_capacity(runs.len()));
        for (chunk, index) in runs {
            let mut take = |directory: &Directory| {
                let run = *directory.runs.get(usize::from(index)).ok_or_else(changed)?;
                wall_offset_ns.get_or_insert(directory.wall_offset_ns);
                Stretch { run, chunk, index }.append_to(&mut stretches);
                io::Result::Ok(())
            };
            if is_short { take(&decode(chunk)?.decoded.directory)? } else { take(&*self.directory(tape, chunk)?)? }
        }
        let wall_offset_ns = wall_offset_ns.ok_or_else(changed)?;
        Ok(self.remember(Recording::new(link.recording, stretches, wall_offset_ns, Some(*link), links)))
    }

    fn remember(&self, recording: Recording) -> Rc<Recording> {
        self.recordings.put(recording.id, recording.bytes(), Rc::new(recording))
    }

    fn directory(&self, tape: &Tape, chunk: ChunkIndex) -> io::Result<Rc<Directory>> {
        if let Some(directory) = self.directories.get(chunk) {
            return Ok(directory);
        }
        let directory = tape.directory(chunk)?;
        Ok(self.directories.put(chunk, size_of_val(directory.runs.as_slice()), Rc::new(directory)))
    }

    fn group(&self, tape: &Tape, links: &Links, near: RecordingId) -> io::Result<Rc<RecordingGroup>> {
        if let Some(group) = RecordingGroup::parts(near).find_map(|ids| self.groups.get((ids.start, ids.end))) {
            return Ok(group);
        }
        let group = RecordingGroup::read(tape, links, near)?;
        Ok(self.groups.put((group.ids.start, group.ids.end), group.bytes(), Rc::new(group)))
    }
}
