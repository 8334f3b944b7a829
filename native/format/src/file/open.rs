//! Opening a tape's file, and why that can fail.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::header::FORMAT_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is empty")]
    Empty,
    #[error("it is not a tape")]
    NotATape,
    #[error("it is a rings file; name the tape beside it")]
    RingsFile,
    #[error("it has format version {0}, and this calltape reads up to {FORMAT_VERSION}; use a newer calltape")]
    NewerVersion(u32),
    #[error("it has a kind of chunk that this calltape does not know and cannot do without; use a newer calltape")]
    NewerChunk,
}

pub(crate) fn open_file(path: &Path) -> Result<Arc<File>, OpenError> {
    // Opening a named pipe would block.
    if !path.metadata()?.is_file() {
        return Err(OpenError::NotATape);
    }
    Ok(Arc::new(File::open(path)?))
}

/// A JVM holds its tape's lock. Where the file system has no locks, it is taken to be alive.
pub(crate) fn has_writer(file: &File) -> bool {
    match calltape_system::try_lock_shared(file) {
        Ok(()) => calltape_system::unlock(file).is_err(),
        Err(TryLockError::WouldBlock | TryLockError::Error(_)) => true,
    }
}
