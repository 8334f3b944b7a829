//! Open files, which others may move, replace or delete meanwhile.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

pub fn open_directory(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub(crate) fn read_some_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// Readies a file for [`append`].
pub fn only_append_to(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(file, rustix::fs::OFlags::APPEND)?)
}

/// Writes at the end, wherever that is by now.
pub fn append(mut file: &File, bytes: &[u8]) -> io::Result<usize> {
    file.write(bytes)
}

/// Waits for the disk. macOS asks it to flush its cache too, which a share refuses.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if cfg!(target_os = "macos") { Ok(rustix::fs::fsync(file)?) } else { Err(error) })
}

/// Renames a file, also if either of the two is open.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Whether a file was refused only since another program has it open.
pub fn is_held_open(_: &io::Error) -> bool {
    false
}

/// Whether the process lives on if a mapped file's disk goes away. Here a signal's handler can see to that.
pub fn is_safe_to_map(_: &Path) -> bool {
    true
}

/// Also one that is mapped.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Whether the path still leads to this open file.
pub fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let (open, named) = (file.metadata()?, path.metadata());
    match named.map_err(|error| error.kind()) {
        Ok(named) => Ok((open.dev(), open.ino()) == (named.dev(), named.ino())),
        Err(io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(false),
        // A directory that can no longer be searched has not lost the file.
        Err(_) => Ok(open.nlink() > 0),
    }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(|path| path.metadata().map(|it| (it.dev(), it.ino())).ok());
    one.is_some() && one == other
}

/// A pipe or a terminal.
pub fn is_stream(found: &Metadata) -> bool {
    found.file_type().is_fifo() || found.file_type().is_char_device()
}

/// Where an open file has been moved to, if the system tells.
pub fn name_of(file: &File) -> Option<PathBuf> {
    #[cfg(target_os = "linux")]
    let path = fs::read_link(by_descriptor(file)).ok()?;
    #[cfg(target_os = "macos")]
    let path = PathBuf::from(rustix::fs::getpath(file).ok()?.into_string().ok()?);
    // NFS, SMB and FUSE give a deleted file such a name until it is closed.
    let name = path.file_name()?.to_string_lossy();
    let is_deleted = [".nfs", ".smbdelete", ".fuse_hidden"].iter().any(|start| name.starts_with(start));
    (!is_deleted && is_named(file, &path).ok()?).then_some(path)
}

/// Names a file that was made without a name, where the system can.
#[cfg(target_os = "linux")]
pub fn link(unnamed: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    Ok(linkat(CWD, by_descriptor(unnamed), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(target_os = "macos")]
pub fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "linux")]
fn by_descriptor(file: &File) -> String {
    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file))
}

/// The bytes of the file's disk. Some file systems tell no size.
pub fn free_and_total(file: &File) -> Option<(u64, u64)> {
    #[cfg(target_os = "linux")]
    let (disk, unit) = rustix::fs::fstatvfs(file).map(|disk| ((disk.f_bavail, disk.f_blocks), disk.f_frsize)).ok()?;
    // Its `statvfs` counts blocks in 32 bits.
    #[cfg(target_os = "macos")]
    let (disk, unit) =
        rustix::fs::fstatfs(file).map(|disk| ((disk.f_bavail, disk.f_blocks), disk.f_bsize.into())).ok()?;
    (disk.1 > 0).then(|| (disk.0.saturating_mul(unit), disk.1.saturating_mul(unit)))
}
