//! Files in memory, and memory that is not ours.

use std::fs::File;
use std::io;
use std::ptr::{null_mut, without_provenance};

use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// It is marked as temporary, which keeps it in the cache while there is room. Nobody else can open it.
pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn read_foreign_memory(address: u64, buffer: &mut [u8]) -> Option<()> {
    let (from, to) = (without_provenance(address as usize), buffer.as_mut_ptr().cast());
    // SAFETY: the kernel checks the source, and writes no more than the buffer holds.
    (unsafe { ReadProcessMemory(GetCurrentProcess(), from, to, buffer.len(), null_mut()) } != 0).then_some(())
}
