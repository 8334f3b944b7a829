//! Files, paths and memory, where operating systems differ. `unix` and `windows` have the same items, and those of
//! `unix` say what each does.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
pub mod windows;

use std::fs::File;
use std::io;

/// Unlike that of `std`, it gives Windows's paths in the form that Java and people use.
pub use dunce::canonicalize;
#[cfg(unix)]
pub use unix::{files::*, locks::*, memory::*, privacy::*, words::*};
#[cfg(windows)]
pub use windows::{files::*, locks::*, memory::*, privacy::*, words::*};

/// Fills the buffer as far as the file goes. On Windows it moves the cursor, so a shared file is used only by position.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match read_some_at(file, &mut buffer[filled..], offset + filled as u64) {
            Ok(0) => break,
            Ok(length) => filled += length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    if read_at(file, buffer, offset)? == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// Has `callback` run when the process exits, which for a JVM is after its shutdown hooks and on `Runtime.halt` too.
/// Windows has ended all other threads by then, so there it does nothing.
#[allow(unsafe_code)]
pub fn at_exit(callback: extern "C" fn()) {
    unsafe extern "C" {
        fn atexit(callback: extern "C" fn()) -> i32;
    }
    if cfg!(unix) {
        // SAFETY: every C library has it. If this library is unloaded, the callback runs then.
        unsafe { atexit(callback) };
    }
}
