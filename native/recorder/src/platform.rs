//! What differs between operating systems: files in memory, what a file is called, and replacing a mapping's pages.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// A file that no directory has, and that no child process inherits.
#[cfg(target_os = "linux")]
pub(crate) fn memory_file() -> io::Result<File> {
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
pub(crate) fn memory_file() -> io::Result<File> {
    Err(io::Error::other("disk=false needs Linux"))
}

/// Whether the path still leads to this open file.
pub(crate) fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let (open, named) = (file.metadata()?, path.metadata());
    match named.map_err(|error| (error.kind(), error)) {
        Ok(named) => Ok((open.dev(), open.ino()) == (named.dev(), named.ino())),
        Err((io::ErrorKind::NotFound | io::ErrorKind::NotADirectory, _)) => Ok(false),
        // A directory that can no longer be searched has not lost the file.
        Err(_) => Ok(open.nlink() > 0),
    }
}

/// Where an open file has been moved to, if the system tells.
pub(crate) fn name_of(file: &File) -> Option<PathBuf> {
    use std::os::fd::AsRawFd;
    let path = std::fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?;
    // NFS and FUSE give a deleted file such a name until it is closed.
    let name = path.file_name()?.to_string_lossy();
    let is_deleted = name.starts_with(".nfs") || name.starts_with(".fuse_hidden");
    (!is_deleted && is_named(file, &path).ok()?).then_some(path)
}

/// The whole pages that a mapping lies in.
#[derive(Clone, Copy)]
pub(crate) struct Pages {
    start: usize,
    bytes: usize,
}

impl Pages {
    /// No page is smaller.
    const UNIT: usize = 4096;
    const LENGTH_BITS: u32 = 16;

    pub fn around(start: *mut u8, bytes: usize) -> Self {
        // SAFETY: `sysconf` has no preconditions.
        let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let lead = start.addr() % page_bytes;
        let bytes = (lead + bytes).next_multiple_of(page_bytes);
        assert!(bytes / Self::UNIT < 1 << Self::LENGTH_BITS);
        Pages { start: start.expose_provenance() - lead, bytes }
    }

    /// One word can be read at once, without a lock.
    pub fn to_word(self) -> u64 {
        ((self.start / Self::UNIT) as u64) << Self::LENGTH_BITS | (self.bytes / Self::UNIT) as u64
    }

    pub fn from_word(word: u64) -> Self {
        let units = word % (1 << Self::LENGTH_BITS);
        Pages { start: (word >> Self::LENGTH_BITS) as usize * Self::UNIT, bytes: units as usize * Self::UNIT }
    }

    pub fn contain(self, address: usize) -> bool {
        address.wrapping_sub(self.start) < self.bytes
    }

    /// Puts zero pages in their place, so that the file can go while the addresses stay valid. To the atomics in them
    /// that is like another thread storing zeros. A signal handler may call it.
    ///
    /// # Safety
    /// They are one mapping of ours, which is used only as atomics.
    pub unsafe fn blank(self) -> bool {
        let start = std::ptr::with_exposed_provenance_mut(self.start);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: as the caller promises. The pages are replaced in one step.
        unsafe { libc::mmap(start, self.bytes, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) != libc::MAP_FAILED }
    }
}
