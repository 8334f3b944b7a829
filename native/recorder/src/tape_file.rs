//! The tape's file: claimed by one JVM, readable by its owner alone, and appended to or replaced whole.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use calltape_format::definition::Process;
use calltape_format::{Bounds, Edition, Tape, TapeHeader, Trimmed, chunk};

use crate::dump::Snapshot;
use crate::platform;

/// Holds the file's lock, which tells other JVMs that it is being written.
pub struct TapeFile {
    file: Arc<File>,
    /// Nothing for a tape in memory.
    path: Option<PathBuf>,
    length: u64,
    edition: Edition,
}

#[derive(Debug)]
pub enum ClaimError {
    /// Something that is not a tape has the name.
    NotATape,
    /// A live JVM is writing it.
    InUse,
    Io(io::Error),
}

impl From<io::Error> for ClaimError {
    fn from(error: io::Error) -> Self {
        ClaimError::Io(error)
    }
}

impl TapeFile {
    /// Creates the file and its directory, or empties a tape that nobody is writing.
    pub fn claim(path: &Path) -> Result<Self, ClaimError> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("Not a regular file").into());
        }
        if let Some(directory) = path.parent().filter(|directory| !directory.exists()) {
            fs::create_dir_all(directory)?;
        }
        let file = private_file().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some network file systems have no locks. Recording unguarded serves better there than not at all.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(ClaimError::InUse);
        }
        let mut start = Vec::new();
        (&file).take(TapeHeader::MAGIC.len() as u64).read_to_end(&mut start)?;
        if !start.is_empty() && start != TapeHeader::MAGIC {
            return Err(ClaimError::NotATape);
        }
        #[cfg(unix)]
        // Fails on file systems that have no modes.
        let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
        file.set_len(0)?;
        let _ = path.canonicalize().and_then(|path| fs::remove_file(partial_beside(&path)));
        Ok(Self::over(file, Some(path.to_owned())))
    }

    /// For `disk=false`. Only [`crate::Recorder::dump`] gets at such a tape.
    pub fn in_memory() -> io::Result<Self> {
        Ok(Self::over(platform::memory_file()?, None))
    }

    fn over(file: File, path: Option<PathBuf>) -> Self {
        TapeFile { file: Arc::new(file), path, length: 0, edition: Edition::default() }
    }

    /// For a tape in memory, only what to call it in messages.
    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("memory"))
    }

    pub fn is_on_disk(&self) -> bool {
        self.path.is_some()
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

    /// Replaces the tape with a trimmed copy of it and `more` chunks, whose untrimmed length is `made_at`. The copy is
    /// locked before it gets the tape's name.
    pub(crate) fn trim(&mut self, more: Vec<u8>, bounds: &Bounds, made_at: u64) -> io::Result<Trimmed> {
        let tape = Tape::from_own_file(Arc::clone(&self.file), self.length, more).map_err(io::Error::other)?;
        let edition = Edition { made_at, continues: [self.untrimmed_length(), 0], ..self.edition };
        let Some(path) = &self.path else {
            let copy = platform::memory_file()?;
            return write_copy(&tape, bounds, edition, &copy).map(|written| self.adopt(copy, written));
        };
        let path = path.canonicalize()?;
        let partial = partial_beside(&path);
        let copy = private_file().read(true).write(true).create_new(true).open(&partial)?;
        let _ = copy.try_lock();
        let written = write_copy(&tape, bounds, edition, &copy).and_then(|it| fs::rename(&partial, &path).map(|()| it));
        written.inspect_err(|_| drop(fs::remove_file(&partial))).map(|written| self.adopt(copy, written))
    }

    fn adopt(&mut self, copy: File, (edition, trimmed): (Edition, Trimmed)) -> Trimmed {
        (self.file, self.edition) = (Arc::new(copy), edition);
        self.length = edition.made_at.wrapping_sub(edition.missing_bytes);
        trimmed
    }

    pub(crate) fn begin(&mut self, tape_id: u64, process: Process) -> io::Result<()> {
        self.edition.tape_id = tape_id;
        let mut bytes = TapeHeader::new(tape_id).to_bytes();
        chunk::append_definitions(&mut bytes, &process.into());
        self.append(&bytes)
    }

    /// Appends all of `bytes` or, if the disk is full, none.
    pub(crate) fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(self.length))?;
        file.write_all(bytes).inspect_err(|_| drop(file.set_len(self.length)))?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}

impl Drop for TapeFile {
    /// A snapshot may keep the file open.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

/// It is not synced, any more than the tape is: application threads wait while this runs, once their rings are full.
fn write_copy(tape: &Tape, bounds: &Bounds, mut edition: Edition, copy: &File) -> io::Result<(Edition, Trimmed)> {
    let mut out = BufWriter::with_capacity(1 << 16, copy);
    let start = edition.to_bytes();
    out.write_all(&start)?;
    let trimmed = tape.write_trimmed(bounds, &mut out)?;
    edition.continues[1] = start.len() as u64 + trimmed.old_bytes;
    edition.missing_bytes = edition.made_at.wrapping_sub(out.stream_position()?);
    out.rewind()?;
    out.write_all(&edition.to_bytes())?;
    out.flush().map(|()| (edition, trimmed))
}

/// Where a tape is trimmed to. One that a killed JVM has left goes when the tape is next claimed.
fn partial_beside(tape: &Path) -> PathBuf {
    let mut name = tape.as_os_str().to_owned();
    name.push(".calltape-trimming");
    name.into()
}

/// Options for a file that only its owner can read: recordings hold secrets.
pub fn private_file() -> OpenOptions {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Says that a file cannot be written, and why, without the error's number.
pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    let reason = error.to_string();
    format!("cannot write {} ({})", path.display(), reason.split(" (os error").next().unwrap_or_default())
}
