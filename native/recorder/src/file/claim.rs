//! Takes a name for a new tape, without costing the evidence of the run that had it before.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use calltape_format::ring::file::path_beside;
use calltape_format::{Ending, TapeHeader, tagged};
use calltape_system as system;

use super::rings::{is_rings_file, remove_stale};

#[derive(Debug)]
pub enum ClaimError {
    /// Something that is not a tape has the name.
    NotATape,
    /// A live JVM is writing it.
    InUse,
    /// It is the tape of a run that went wrong, and cannot be moved.
    Immovable,
    Io(io::Error),
}

impl From<io::Error> for ClaimError {
    fn from(error: io::Error) -> Self {
        ClaimError::Io(error)
    }
}

/// The tape that had the name, and where it is now.
pub struct SetAside {
    /// Otherwise its run failed.
    pub is_unclosed: bool,
    pub path: PathBuf,
}

/// Returns an empty file, locked. It creates the directory, and empties the tape of a run that passed.
pub(super) fn claim(path: &Path) -> Result<(Arc<File>, Option<SetAside>), ClaimError> {
    let mut file = open_locked(path)?;
    let (ending, mut set_aside) = (Ending::of(&file)?, None);
    if file.metadata()?.len() > 0 && ending != Some(Ending::Passed) {
        let aside = tagged(path, if ending.is_none() { ".unclosed" } else { ".failed" });
        move_aside(path, &aside).map_err(|_| ClaimError::Immovable)?;
        (file, set_aside) = (open_locked(path)?, Some(SetAside { is_unclosed: ending.is_none(), path: aside }));
    }
    system::keep_to_owner(&file);
    file.set_len(0)?;
    let partial = partial_beside(path);
    if File::open(&partial).is_ok_and(|partial| !is_in_use(&partial)) {
        let _ = fs::remove_file(partial);
    }
    Ok((file, set_aside))
}

/// A tape or an empty file, which nobody else is writing.
fn open_locked(path: &Path) -> Result<Arc<File>, ClaimError> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("Not a regular file").into());
    }
    if let Some(directory) = path.parent().filter(|directory| !directory.exists()) {
        fs::create_dir_all(directory)?;
    }
    let file = system::open_or_create_private(path)?;
    // Another JVM may have moved it aside between the two steps.
    if is_in_use(&file) || !system::is_named(&file, path)? {
        return Err(ClaimError::InUse);
    }
    let mut start = Vec::new();
    (&file).take(TapeHeader::MAGIC.len() as u64).read_to_end(&mut start)?;
    if !start.is_empty() && start != TapeHeader::MAGIC {
        return Err(ClaimError::NotATape);
    }
    Ok(Arc::new(file))
}

/// Locks it otherwise. Some network file systems have no locks: recording unguarded serves better there than not at all.
fn is_in_use(file: &File) -> bool {
    matches!(system::try_lock(file), Err(TryLockError::WouldBlock))
}

/// With its rings, in place of the tape that was set aside before.
fn move_aside(path: &Path, aside: &Path) -> Result<(), ClaimError> {
    let (earlier, [rings, aside_rings]) = (open_locked(aside)?, [path, aside].map(path_beside));
    if let Err(error) = system::replace(&path.canonicalize()?, aside) {
        let _ = (earlier.metadata()?.len() == 0).then(|| fs::remove_file(aside));
        return Err(error.into());
    }
    remove_stale(&aside_rings)?;
    if is_rings_file(&rings)? {
        fs::rename(rings, aside_rings)?;
    }
    Ok(())
}

/// Where a tape is trimmed to. One that a killed JVM has left goes when the tape is next claimed.
pub(super) fn partial_beside(tape: &Path) -> PathBuf {
    let mut name = tape.canonicalize().unwrap_or_else(|_| tape.to_owned()).into_os_string();
    name.push(".calltape-trimming");
    name.into()
}
