//! A lock here bars reads and writes of its range. So it lies on one byte that no file reaches.

use std::fs::{File, TryLockError};
use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx, UnlockFile,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use super::checked::succeeded;

/// The upper half of its offset.
const FAR_AWAY: u32 = 1 << 30;

pub fn lock(file: &File) -> io::Result<()> {
    lock_with(file, LOCKFILE_EXCLUSIVE_LOCK)
}

pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    lock_with(file, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY).map_err(refusal)
}

pub fn try_lock_shared(file: &File) -> Result<(), TryLockError> {
    lock_with(file, LOCKFILE_FAIL_IMMEDIATELY).map_err(refusal)
}

pub fn unlock(file: &File) -> io::Result<()> {
    // SAFETY: the file is open.
    succeeded(unsafe { UnlockFile(file.as_raw_handle(), 0, FAR_AWAY, 1, 0) })
}

fn lock_with(file: &File, flags: u32) -> io::Result<()> {
    let mut place = OVERLAPPED::default();
    // SAFETY: all of the union is zeroed. No file here is opened for overlapped use, so the call is over when it returns.
    succeeded(unsafe {
        place.Anonymous.Anonymous.OffsetHigh = FAR_AWAY;
        LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place)
    })
}

fn refusal(error: io::Error) -> TryLockError {
    match error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32) {
        true => TryLockError::WouldBlock,
        false => TryLockError::Error(error),
    }
}
