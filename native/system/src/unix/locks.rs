//! Locks on whole files, which keep out only other locks. They end when the file is closed.
#![allow(clippy::disallowed_methods)]

use std::fs::{File, TryLockError};
use std::io;

pub fn lock(file: &File) -> io::Result<()> {
    file.lock()
}

pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

pub fn try_lock_shared(file: &File) -> Result<(), TryLockError> {
    file.try_lock_shared()
}

pub fn unlock(file: &File) -> io::Result<()> {
    file.unlock()
}
