//! Files in memory, and memory that is not ours.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

/// A file that no directory has, and that no child process inherits.
#[cfg(target_os = "linux")]
pub fn memory_file() -> io::Result<File> {
    use std::os::fd::FromRawFd;
    // SAFETY: the name is a C string that outlives the call. It is a raw system call since glibc 2.17 has no wrapper.
    let descriptor = unsafe { libc::syscall(libc::SYS_memfd_create, c"calltape".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is open, and nothing else owns it.
    Ok(unsafe { File::from_raw_fd(descriptor as i32) })
}

/// Its shared memory can be neither read, written nor made longer.
#[cfg(target_os = "macos")]
pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Copies memory that may have been freed or unmapped, without the crash that a plain read would risk.
#[cfg(target_os = "linux")]
pub fn read_foreign_memory(address: u64, buffer: &mut [u8]) -> Option<()> {
    use std::os::unix::fs::FileExt;
    static MEMORY: std::sync::LazyLock<Option<File>> = std::sync::LazyLock::new(|| File::open("/proc/self/mem").ok());
    MEMORY.as_ref()?.read_exact_at(buffer, address).ok()
}

#[cfg(target_os = "macos")]
pub fn read_foreign_memory(address: u64, buffer: &mut [u8]) -> Option<()> {
    unsafe extern "C" {
        static mach_task_self_: u32;
        fn mach_vm_read_overwrite(task: u32, address: u64, size: u64, to: u64, copied: *mut u64) -> i32;
    }
    let (size, to, mut copied) = (buffer.len() as u64, buffer.as_mut_ptr().expose_provenance() as u64, 0);
    // SAFETY: the kernel checks the source, and writes at most `size` bytes. The task's port is set before `main`.
    let status = unsafe { mach_vm_read_overwrite(mach_task_self_, address, size, to, &mut copied) };
    (status == 0 && copied == size).then_some(())
}
