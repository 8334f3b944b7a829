//! What differs between operating systems.

use std::fs::{DirBuilder, Metadata};
use std::io;
use std::path::Path;

/// Creates a directory, and its parents, that only this user can enter.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Whether this user owns the file and nobody else can write to it.
#[cfg(unix)]
pub fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: `geteuid` has no preconditions and cannot fail.
    metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0
}

#[cfg(not(unix))]
pub fn is_private(_: &Metadata) -> bool {
    true
}

/// Has `callback` run when the process exits, which for a JVM is after its shutdown hooks and on `Runtime.halt` too.
pub fn at_exit(callback: extern "C" fn()) {
    unsafe extern "C" {
        fn atexit(callback: extern "C" fn()) -> i32;
    }
    // SAFETY: every C library has it. If this library is unloaded, the callback runs then.
    unsafe { atexit(callback) };
}

/// Copies memory that may have been freed or unmapped, without the crash that a plain read would risk.
#[cfg(target_os = "linux")]
pub fn read_foreign_memory(address: u64, buffer: &mut [u8]) -> Option<()> {
    use std::fs::File;
    use std::os::unix::fs::FileExt;
    static MEMORY: std::sync::LazyLock<Option<File>> = std::sync::LazyLock::new(|| File::open("/proc/self/mem").ok());
    MEMORY.as_ref()?.read_exact_at(buffer, address).ok()
}

#[cfg(not(target_os = "linux"))]
pub fn read_foreign_memory(_: u64, _: &mut [u8]) -> Option<()> {
    None
}
