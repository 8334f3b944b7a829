//! The tape's file: readable by its owner alone, and appended to or replaced whole. Others may delete, move or cut it
//! at any time, so its name is touched only while it still leads to this file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use calltape_format::definition::Batch;
use calltape_format::{Bounds, Edition, Tape, TapeHeader, Trimmed, chunk, rescue_places, tagged};
use calltape_system as system;

use super::claim::{self, ClaimError, SetAside, partial_beside};
use super::heartbeat::Heartbeat;
use super::reserve::{Reserve, check_room};

/// Holds the file's lock, which tells other JVMs that it is being written.
pub struct TapeFile {
    file: Arc<File>,
    /// Nothing for a tape in memory.
    path: Option<PathBuf>,
    /// The name that it was claimed by.
    first_path: PathBuf,
    was_moved: bool,
    length: u64,
    edition: Edition,
    reserve: Reserve,
    pub(crate) heartbeat: Arc<Heartbeat>,
    pub set_aside: Option<SetAside>,
}

/// The whole chunks of a tape. They stay readable, since a tape is only appended to or replaced by another file.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub file: Arc<File>,
    pub length: u64,
}

/// What someone else has done to the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TapeMishap {
    Moved,
    Deleted,
    Emptied,
    /// Cut or written to. What the file has may be worth keeping.
    Changed,
}

impl TapeFile {
    pub fn claim(path: &Path) -> Result<Self, ClaimError> {
        let (file, set_aside) = claim::claim(path)?;
        let mut tape = Self::over(file, Some(path.to_owned()));
        (tape.reserve, tape.set_aside) = (Reserve::beside(&tape.file), set_aside);
        Ok(tape)
    }

    /// For `disk=false`. Only [`crate::Recorder::dump`] gets at such a tape.
    pub fn in_memory() -> io::Result<Self> {
        Ok(Self::over(Arc::new(system::memory_file()?), None))
    }

    fn over(file: Arc<File>, path: Option<PathBuf>) -> Self {
        let (first_path, (edition, reserve, heartbeat)) = (path.clone().unwrap_or_default(), Default::default());
        TapeFile { file, path, first_path, was_moved: false, length: 0, edition, reserve, heartbeat, set_aside: None }
    }

    /// For a tape in memory, only what to call it in messages.
    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("memory"))
    }

    pub fn is_on_disk(&self) -> bool {
        self.path.is_some()
    }

    pub(crate) fn id(&self) -> u64 {
        self.edition.tape_id
    }

    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    /// As the rings file counts it.
    pub(crate) fn untrimmed_length(&self) -> u64 {
        self.length.wrapping_add(self.edition.missing_bytes)
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot { file: Arc::clone(&self.file), length: self.length }
    }

    /// Fails if so many more bytes, here or beside it, would leave the application too little of the disk.
    pub(crate) fn check_room(&self, bytes: u64) -> io::Result<()> {
        if self.is_on_disk() { self.reserve.allows(&self.file, bytes) } else { Ok(()) }
    }

    pub(crate) fn begin(&mut self, tape_id: u64, first: &Batch) -> io::Result<()> {
        self.edition.tape_id = tape_id;
        // A file that is cut then stays too short. A write at the old offset would hide the cut behind a hole.
        system::only_append_to(&self.file)?;
        let mut bytes = TapeHeader::new(tape_id).to_bytes();
        chunk::append_definitions(&mut bytes, first);
        self.append(&bytes)
    }

    /// Appends all of `bytes` or, if the disk is full, none.
    pub(crate) fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.heartbeat.beat();
        if self.file.metadata()?.len() != self.length {
            return Err(io::Error::other("somebody else has changed it"));
        }
        self.heartbeat.watch_end(&self.file).write_all(bytes).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// Unless somebody has moved it, and so may want it.
    pub(crate) fn remove(&self) {
        let is_ours = !self.was_moved && self.has_its_name().unwrap_or(false);
        let _ = self.path.as_ref().filter(|_| is_ours).map(|path| system::remove(path));
    }

    fn has_its_name(&self) -> io::Result<bool> {
        self.path.as_ref().map_or(Ok(true), |path| system::is_named(&self.file, path))
    }

    /// A tape that was only moved goes on by its new name. Any other mishap calls for [`Self::restore`].
    pub(crate) fn inspect(&mut self) -> io::Result<Option<TapeMishap>> {
        let (file, mut start) = (&*self.file, vec![0; TapeHeader::LENGTH]);
        let length = system::read_at(file, &mut start, 0)?;
        start.truncate(length);
        Ok(if start != TapeHeader::new(self.id()).to_bytes() {
            let is_anothers = start.len() == TapeHeader::LENGTH && !chunk::may_follow_a_cut(&start);
            Some(if is_anothers { TapeMishap::Changed } else { TapeMishap::Emptied })
        } else if file.metadata()?.len() != self.length {
            Some(TapeMishap::Changed)
        } else if self.has_its_name()? {
            None
        } else if let moved @ Some(_) = system::name_of(file) {
            (self.path, self.was_moved) = (moved, true);
            Some(TapeMishap::Moved)
        } else {
            Some(TapeMishap::Deleted)
        })
    }

    /// Writes the tape to a new file, from the `backup` chunks if its own content is lost. That takes a fresh name unless
    /// the old one is an empty file of ours: a newer run may want it.
    pub(crate) fn restore(&mut self, mishap: TapeMishap, backup: Vec<u8>) -> io::Result<()> {
        let (left, more) = match mishap {
            TapeMishap::Moved => return Ok(()),
            TapeMishap::Deleted => (self.length, Vec::new()),
            TapeMishap::Emptied | TapeMishap::Changed => (0, [TapeHeader::new(self.id()).to_bytes(), backup].concat()),
        };
        let tape = Tape::from_own_file(Arc::clone(&self.file), left, more).map_err(io::Error::other)?;
        let made_at = self.untrimmed_length() + 1;
        if mishap == TapeMishap::Emptied && self.has_its_name()? {
            return self.replace(&tape, &Bounds::default(), made_at).map(drop);
        }
        // Making its directory again would defeat whoever is removing a tree.
        let [beside, temporary] = rescue_places(&self.first_path, self.id());
        let mut fresh = if beside.parent().is_some_and(Path::is_dir) { beside } else { temporary };
        if fresh.symlink_metadata().is_ok() {
            fresh = tagged(&fresh, &format!("-{:08x}", fastrand::u32(..)));
        }
        check_room(fresh.parent().unwrap_or(&fresh), tape.length())?;
        let file = create_locked(&fresh)?;
        let edition = Edition { made_at, continues: [self.untrimmed_length(), 0], ..self.edition };
        let written = write_copy(&tape, &Bounds::default(), edition, &file, &self.heartbeat);
        let (edition, _) = written.inspect_err(|_| drop(fs::remove_file(&fresh)))?;
        let _ = system::unlock(&self.file);
        (self.reserve, self.path) = (Reserve::beside(&file), Some(fresh));
        self.adopt(file, edition)
    }

    /// Replaces the tape with a trimmed copy of it and `more` chunks, whose untrimmed length is `made_at`.
    pub(crate) fn trim(&mut self, more: Vec<u8>, bounds: &Bounds, made_at: u64) -> io::Result<Trimmed> {
        let tape = Tape::from_own_file(Arc::clone(&self.file), self.length, more).map_err(io::Error::other)?;
        self.replace(&tape, bounds, made_at)
    }

    /// The copy is locked before it gets the tape's name. If that name is lost meanwhile, the copy has none either.
    fn replace(&mut self, tape: &Tape, bounds: &Bounds, made_at: u64) -> io::Result<Trimmed> {
        let partial = self.path.as_deref().map(partial_beside);
        let copy = partial.as_deref().map_or_else(system::memory_file, create_locked)?;
        let edition = Edition { made_at, continues: [self.untrimmed_length(), 0], ..self.edition };
        let written = write_copy(tape, bounds, edition, &copy, &self.heartbeat);
        if let Some(partial) = partial {
            let renamed = match written.is_ok() && self.has_its_name()? {
                true => self.path().canonicalize().and_then(|path| system::replace(&partial, &path)),
                false => Ok(()),
            };
            let _ = system::is_named(&copy, &partial)?.then(|| fs::remove_file(&partial));
            renamed.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
        }
        let (edition, trimmed) = written?;
        self.adopt(copy, edition).map(|()| trimmed)
    }

    fn adopt(&mut self, copy: File, edition: Edition) -> io::Result<()> {
        (self.file, self.edition) = (Arc::new(copy), edition);
        self.length = edition.made_at.wrapping_sub(edition.missing_bytes);
        system::only_append_to(&self.file)
    }
}

impl Drop for TapeFile {
    /// A snapshot may keep the file open.
    fn drop(&mut self) {
        let _ = system::unlock(&self.file);
    }
}

fn create_locked(path: &Path) -> io::Result<File> {
    system::create_private(path).inspect(|file| _ = system::try_lock(file))
}

/// It is not synced, any more than the tape is: application threads wait while this runs, once their rings are full.
fn write_copy(
    tape: &Tape,
    bounds: &Bounds,
    mut edition: Edition,
    copy: &File,
    heartbeat: &Heartbeat,
) -> io::Result<(Edition, Trimmed)> {
    heartbeat.pause();
    let mut out = BufWriter::with_capacity(1 << 16, heartbeat.watch(copy));
    let start = edition.to_bytes();
    out.write_all(&start)?;
    let trimmed = tape.write_trimmed(bounds, &mut out)?;
    edition.continues[1] = start.len() as u64 + trimmed.old_bytes;
    edition.missing_bytes = edition.made_at.wrapping_sub(out.stream_position()?);
    out.rewind()?;
    out.write_all(&edition.to_bytes())?;
    out.flush().map(|()| (edition, trimmed))
}

/// Says that a file cannot be written, and why, without the error's number.
pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    let reason = error.to_string();
    format!("cannot write {} ({})", path.display(), reason.split(" (os error").next().unwrap_or_default())
}
