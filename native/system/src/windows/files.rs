//! Open files. Rust opens each so that others may move or delete it.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, DELETE, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_DELETE_ON_CLOSE,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FILE_STANDARD_INFO, FileStandardInfo, GetDiskFreeSpaceExW,
    GetDriveTypeW, GetFileInformationByHandle, GetFileInformationByHandleEx, GetFinalPathNameByHandleW,
    GetVolumePathNameW,
};

use super::checked::{succeeded, wide};

/// As the offset of a write.
const END_OF_FILE: u64 = u64::MAX;
const LONGEST_PATH: usize = 1 << 15;

pub fn open_directory(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub(crate) fn read_some_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

/// A file that is opened for appending could no longer be cut.
pub fn only_append_to(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn append(file: &File, bytes: &[u8]) -> io::Result<usize> {
    file.seek_write(bytes, END_OF_FILE)
}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Only NTFS lets a file take the place of an open one. Elsewhere that is moved away first.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && to.is_file() => {
            let aside = move_aside(to)?;
            fs::rename(from, to).inspect_err(|_| drop(fs::rename(&aside, to)))?;
            let _ = delete_on_close(&aside);
            Ok(())
        }
        renamed => renamed,
    }
}

/// A file that another would take the place of is refused like one that must not be touched.
pub fn is_held_open(error: &io::Error) -> bool {
    [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION].iter().any(|&code| error.raw_os_error() == Some(code as i32))
}

pub fn is_safe_to_map(path: &Path) -> bool {
    const REMOVABLE_OR_REMOTE: [u32; 2] = [2, 4];
    let (path, mut volume) = (wide(path), vec![0; LONGEST_PATH]);
    // SAFETY: both names end in NUL, and the buffer has the size that is given.
    unsafe {
        GetVolumePathNameW(path.as_ptr(), volume.as_mut_ptr(), LONGEST_PATH as u32) == 0
            || !REMOVABLE_OR_REMOTE.contains(&GetDriveTypeW(volume.as_ptr()))
    }
}

/// A file may keep its name until it is closed, so it is given another.
pub fn remove(path: &Path) -> io::Result<()> {
    delete_on_close(&move_aside(path)?)
}

fn move_aside(path: &Path) -> io::Result<PathBuf> {
    let directory = std::path::absolute(path)?.with_file_name("");
    let mut names = tempfile::Builder::new();
    let moved =
        names.prefix(".calltape-deleted-").disable_cleanup(true).make_in(directory, |to| fs::rename(path, to))?;
    Ok(moved.path().to_owned())
}

/// Unlike a plain deletion, it is not refused for a file that is mapped.
fn delete_on_close(path: &Path) -> io::Result<()> {
    let flags = FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT;
    File::options().access_mode(DELETE).custom_flags(flags).open(path).map(drop)
}

pub fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let mut state = FILE_STANDARD_INFO::default();
    let size = size_of_val(&state) as u32;
    // SAFETY: the file is open, and the buffer is of the kind and the size that are given.
    succeeded(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileStandardInfo, (&raw mut state).cast(), size)
    })?;
    match File::options().access_mode(FILE_READ_ATTRIBUTES).open(path).map_err(|error| error.kind()) {
        _ if state.DeletePending => Ok(false),
        Ok(named) => Ok(identity(&named)? == identity(file)?),
        Err(kind) => Ok(!matches!(kind, io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)),
    }
}

/// Its length stands in for its volume, which Wine forgets once a file is renamed.
fn identity(file: &File) -> io::Result<[u32; 4]> {
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the file is open.
    succeeded(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut facts) })?;
    Ok([facts.nFileIndexHigh, facts.nFileIndexLow, facts.nFileSizeHigh, facts.nFileSizeLow])
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

pub fn is_stream(found: &Metadata) -> bool {
    !found.is_dir()
}

pub fn name_of(file: &File) -> Option<PathBuf> {
    last_name_of(file).filter(|path| is_named(file, path).unwrap_or(false))
}

fn last_name_of(file: &File) -> Option<PathBuf> {
    let mut units = Vec::with_capacity(LONGEST_PATH);
    // SAFETY: the file is open. A length within the buffer's says how much the call has written.
    unsafe {
        let length = GetFinalPathNameByHandleW(file.as_raw_handle(), units.as_mut_ptr(), LONGEST_PATH as u32, 0);
        units.set_len(Some(length as usize).filter(|length| (1..LONGEST_PATH).contains(length))?);
    }
    Some(dunce::simplified(OsString::from_wide(&units).as_ref()).to_owned())
}

pub fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn free_and_total(file: &File) -> Option<(u64, u64)> {
    let path = last_name_of(file)?;
    let directory = wide(if file.metadata().ok()?.is_dir() { path.join("") } else { path.with_file_name("") });
    let (mut free, mut total) = (0, 0);
    // SAFETY: the name ends in NUL, and the last result is optional.
    let is_known = unsafe { GetDiskFreeSpaceExW(directory.as_ptr(), &mut free, &mut total, null_mut()) } != 0;
    (is_known && total > 0).then_some((free, total))
}
