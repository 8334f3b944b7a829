//! What differs between operating systems: files in memory, private files, and what a file is called.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

/// A file that no directory has, and that no child process inherits.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub(super) fn memory_file() -> io::Result<File> {
    use std::os::fd::FromRawFd;
    // SAFETY: the name is a C string that outlives the call. It is a raw system call since glibc 2.17 has no wrapper.
    let descriptor = unsafe { libc::syscall(libc::SYS_memfd_create, c"calltape".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is open, and nothing else owns it.
    Ok(unsafe { File::from_raw_fd(descriptor as i32) })
}

#[cfg(not(target_os = "linux"))]
pub(super) fn memory_file() -> io::Result<File> {
    Err(io::Error::other("disk=false needs Linux"))
}

/// Whether the path still leads to this open file.
pub(super) fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let (open, named) = (file.metadata()?, path.metadata());
    match named.map_err(|error| (error.kind(), error)) {
        Ok(named) => Ok((open.dev(), open.ino()) == (named.dev(), named.ino())),
        Err((io::ErrorKind::NotFound | io::ErrorKind::NotADirectory, _)) => Ok(false),
        // A directory that can no longer be searched has not lost the file.
        Err(_) => Ok(open.nlink() > 0),
    }
}

/// Where an open file has been moved to, if the system tells.
pub(super) fn name_of(file: &File) -> Option<PathBuf> {
    use std::os::fd::AsRawFd;
    let path = std::fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?;
    // NFS and FUSE give a deleted file such a name until it is closed.
    let name = path.file_name()?.to_string_lossy();
    let is_deleted = name.starts_with(".nfs") || name.starts_with(".fuse_hidden");
    (!is_deleted && is_named(file, &path).ok()?).then_some(path)
}

/// Options for a file that only its owner can read: recordings hold secrets.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}
