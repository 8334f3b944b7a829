//! A library for `LD_PRELOAD`. While the file `$STALLED_DISK/stall` exists, no write to a file in that directory returns.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::path::PathBuf;
use std::time::Duration;

#[repr(C)]
struct IoVector(*const c_void, usize);

unsafe extern "C" {
    fn writev(descriptor: c_int, vectors: *const IoVector, count: c_int) -> isize;
}

/// # Safety
/// As for the C library's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn write(descriptor: c_int, bytes: *const c_void, length: usize) -> isize {
    let disk = PathBuf::from(std::env::var_os("STALLED_DISK").unwrap_or_default());
    if std::fs::read_link(format!("/proc/self/fd/{descriptor}")).is_ok_and(|file| file.starts_with(&disk)) {
        while disk.join("stall").exists() {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    // SAFETY: it is the caller's own write, by another name.
    unsafe { writev(descriptor, &IoVector(bytes, length), 1) }
}
