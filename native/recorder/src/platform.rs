//! What differs between operating systems: files in memory, and giving a mapping's pages back.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use crate::ring::AtomicU64;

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

/// Puts zero pages in place of a whole mapping, so that its file can go while its addresses stay valid.
#[cfg(unix)]
pub(crate) fn detach_from_file(mapping: &'static [AtomicU64]) {
    // SAFETY: `sysconf` has no preconditions.
    let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let lead = mapping.as_ptr().addr() % page_bytes;
    let start = mapping.as_ptr().cast_mut().wrapping_byte_sub(lead).cast();
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: these pages are exactly one mapping of ours, which began at the page boundary before the slice. They are
    // replaced in one step, and to the atomics in them that is like another thread storing zeros.
    unsafe { libc::mmap(start, lead + size_of_val(mapping), libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
}

#[cfg(not(unix))]
pub(crate) fn detach_from_file(_: &'static [AtomicU64]) {}
