//! The tape's file: claimed by one JVM, readable by its owner alone, and appended to or replaced whole.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use calltape_format::definition::Process;
use calltape_format::{Tape, TapeHeader, chunk};

/// Holds the file's lock, which tells other JVMs that it is being written.
pub struct TapeFile {
    file: File,
    path: PathBuf,
    length: u64,
    /// What trimming has taken.
    missing_bytes: u64,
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
        let file = private_file().read(true).append(true).create(true).open(path)?;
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
        Ok(TapeFile { file, path: path.to_owned(), length: 0, missing_bytes: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    /// As the rings file counts it.
    pub(crate) fn untrimmed_length(&self) -> u64 {
        self.length.wrapping_add(self.missing_bytes)
    }

    /// See [`Tape::write_trimmed`]. The new file is locked before it gets the tape's name.
    pub(crate) fn trim(&mut self, kept_bytes: u64, wanted: impl FnOnce() -> BTreeSet<u64>) -> io::Result<()> {
        let tape = Tape::from_file(self.file.try_clone()?).map_err(io::Error::other)?;
        let path = self.path.canonicalize()?;
        let partial = partial_beside(&path);
        let trimmed = private_file().read(true).append(true).create_new(true).open(&partial)?;
        let _ = trimmed.try_lock();
        let replace = || {
            let mut out = BufWriter::new(&trimmed);
            let missing_bytes = tape.write_trimmed(kept_bytes, wanted, &mut out)?;
            out.flush().and_then(|()| trimmed.sync_data())?;
            fs::rename(&partial, &path).map(|()| missing_bytes)
        };
        let missing_bytes = replace().inspect_err(|_| drop(fs::remove_file(&partial)))?;
        self.file = trimmed;
        (self.length, self.missing_bytes) = (self.file.metadata()?.len(), missing_bytes);
        Ok(())
    }

    pub(crate) fn begin(&mut self, tape_id: u64, process: Process) -> io::Result<()> {
        let mut bytes = TapeHeader::new(tape_id).to_bytes();
        chunk::append_definitions(&mut bytes, &process.into());
        self.append(&bytes)
    }

    /// Appends all of `bytes` or, if the disk is full, none.
    pub(crate) fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += bytes.len() as u64;
        Ok(())
    }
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
