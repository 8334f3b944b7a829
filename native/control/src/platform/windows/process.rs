//! One process of the caller's own user.

use std::ffi::OsString;
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};

use calltape_system::windows::checked::owned;
use calltape_system::windows::owner::{own_user, user_of};
use windows_sys::Win32::Foundation::{ERROR_BAD_LENGTH, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, MODULEENTRY32W, Module32FirstW, Module32NextW, PROCESSENTRY32W, Process32FirstW,
    Process32NextW, TH32CS_SNAPMODULE, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

use super::pipe::has_code;
use crate::Error;

/// While the handle is open, no other process gets its id.
pub(crate) struct Process {
    pub pid: u32,
    handle: OwnedHandle,
}

/// A program or a library that a process has loaded.
pub(super) struct Module {
    pub path: PathBuf,
    pub address: usize,
}

impl Process {
    pub fn all() -> io::Result<Vec<u32>> {
        let (mut entry, mut pids) = (PROCESSENTRY32W::default(), Vec::new());
        entry.dwSize = size_of_val(&entry) as u32;
        // SAFETY: the snapshot is new, and the entry has its size in it.
        unsafe {
            let snapshot = owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0))?;
            let mut has_one = Process32FirstW(snapshot.as_raw_handle(), &mut entry);
            while has_one != 0 {
                pids.push(entry.th32ProcessID);
                has_one = Process32NextW(snapshot.as_raw_handle(), &mut entry);
            }
        }
        Ok(pids)
    }

    pub fn open(pid: u32) -> Result<Self, Error> {
        let other_user = || Error::OtherUser("another user, or runs as an administrator".to_owned());
        let handle = Self::handle_for(pid, PROCESS_QUERY_INFORMATION | PROCESS_SYNCHRONIZE).map_err(|error| {
            if error.kind() == io::ErrorKind::PermissionDenied { other_user() } else { Error::NoProcess }
        })?;
        let process = Process { pid, handle };
        match (user_of(process.handle.as_handle()), own_user()) {
            _ if !process.is_alive() => Err(Error::NoProcess),
            (Ok(its), Ok(own)) if its == own => Ok(process),
            _ => Err(other_user()),
        }
    }

    pub(super) fn handle_for(pid: u32, rights: u32) -> io::Result<OwnedHandle> {
        // SAFETY: the handle is new.
        unsafe { owned(OpenProcess(rights, 0, pid)) }
    }

    pub fn is_alive(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.handle.as_raw_handle(), 0) == WAIT_TIMEOUT }
    }

    pub fn path_to(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The program comes first.
    pub(super) fn modules(&self) -> io::Result<Vec<Module>> {
        let (mut entry, mut modules) = (MODULEENTRY32W::default(), Vec::new());
        entry.dwSize = size_of_val(&entry) as u32;
        // SAFETY: the snapshot is new.
        let take = || unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPMODULE, self.pid)) };
        // It fails so while the process is loading one.
        let is_settled = |it: &io::Result<_>| !it.as_ref().is_err_and(|it| has_code(it, ERROR_BAD_LENGTH));
        let snapshot = (0..20).map(|_| take()).find(is_settled).unwrap_or_else(take)?;
        // SAFETY: the entry has its size in it.
        let mut has_one = unsafe { Module32FirstW(snapshot.as_raw_handle(), &mut entry) };
        while has_one != 0 {
            let path = OsString::from_wide(entry.szExePath.split(|&unit| unit == 0).next().unwrap_or_default());
            modules.push(Module { path: path.into(), address: entry.modBaseAddr.addr() });
            // SAFETY: as above.
            has_one = unsafe { Module32NextW(snapshot.as_raw_handle(), &mut entry) };
        }
        Ok(modules)
    }
}
