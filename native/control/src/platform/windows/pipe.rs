//! One end of a named pipe, whose reads and writes can time out.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use calltape_system::windows::checked::{owned, succeeded, wide};
use calltape_system::windows::owner::Descriptor;
use windows_sys::Win32::Foundation::{ERROR_IO_PENDING, ERROR_PIPE_CONNECTED, HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX, ReadFile, SECURITY_IDENTIFICATION,
    WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, GetNamedPipeServerProcessId, PIPE_REJECT_REMOTE_CLIENTS,
    PIPE_UNLIMITED_INSTANCES,
};
use windows_sys::Win32::System::Threading::{CreateEventW, INFINITE, WaitForSingleObject};

use crate::protocol::wire::Stream;

const BUFFER_BYTES: u32 = 1 << 16;

pub(super) struct Pipe {
    handle: OwnedHandle,
    patience_ms: AtomicU32,
}

impl Pipe {
    /// For one client on this machine. The first fails if anybody has the name.
    pub fn create(name: &str, is_first: bool, clients: fn() -> io::Result<Descriptor>) -> io::Result<Self> {
        let (name, owner) = (wide(name), clients()?);
        let flags =
            PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | if is_first { FILE_FLAG_FIRST_PIPE_INSTANCE } else { 0 };
        let (mode, most, size) = (PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, BUFFER_BYTES);
        // SAFETY: the name ends in NUL, the descriptor outlives the call, and the handle is new.
        unsafe { owned(CreateNamedPipeW(name.as_ptr(), flags, mode, most, size, size, 0, &owner.attributes())) }
            .map(Self::over)
    }

    /// Whoever listens there cannot act as the caller.
    pub fn open(name: &str) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).custom_flags(FILE_FLAG_OVERLAPPED).security_qos_flags(SECURITY_IDENTIFICATION);
        options.open(name).map(|file| Self::over(file.into()))
    }

    fn over(handle: OwnedHandle) -> Self {
        Pipe { handle, patience_ms: INFINITE.into() }
    }

    pub fn server_pid(&self) -> Option<u32> {
        let mut pid = 0;
        // SAFETY: the pipe is open.
        (unsafe { GetNamedPipeServerProcessId(self.handle.as_raw_handle(), &mut pid) } != 0).then_some(pid)
    }

    pub fn await_client(&self) -> io::Result<()> {
        // SAFETY: it uses no buffer.
        match unsafe { self.complete(|pipe, state| ConnectNamedPipe(pipe, state)) } {
            // It has come already, and may have gone again.
            Err(error) if has_code(&error, ERROR_PIPE_CONNECTED) || error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            awaited => awaited.map(drop),
        }
    }

    /// Returns only once the system has let go of the operation's memory.
    ///
    /// # Safety
    /// `begin` starts one operation with that state, on buffers that outlive this call.
    unsafe fn complete(&self, begin: impl FnOnce(HANDLE, *mut OVERLAPPED) -> i32) -> io::Result<usize> {
        let (pipe, mut bytes) = (self.handle.as_raw_handle(), 0);
        // SAFETY: the state and its event stay in place until the operation has ended or has been cancelled.
        unsafe {
            let event = owned(CreateEventW(null(), 1, 0, null()))?;
            let mut state = OVERLAPPED { hEvent: event.as_raw_handle(), ..OVERLAPPED::default() };
            let state = &raw mut state;
            let is_late = match succeeded(begin(pipe, state)) {
                Ok(()) => false,
                Err(error) if !has_code(&error, ERROR_IO_PENDING) => return Err(error),
                Err(_) => WaitForSingleObject(event.as_raw_handle(), self.patience_ms.load(Relaxed)) != WAIT_OBJECT_0,
            };
            if is_late {
                CancelIoEx(pipe, state);
            }
            let ended = succeeded(GetOverlappedResult(pipe, state, &mut bytes, 1));
            ended.map(|()| bytes as usize).map_err(|error| if is_late { io::ErrorKind::TimedOut.into() } else { error })
        }
    }
}

pub(super) fn has_code(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code as i32)
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (to, length) = (buffer.as_mut_ptr(), buffer.len().min(BUFFER_BYTES as usize) as u32);
        // SAFETY: the buffer holds that many bytes.
        let read = unsafe { self.complete(|pipe, state| ReadFile(pipe, to, length, null_mut(), state)) };
        read.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(0) } else { Err(error) })
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(BUFFER_BYTES as usize) as u32;
        // SAFETY: there are that many bytes.
        unsafe { self.complete(|pipe, state| WriteFile(pipe, bytes.as_ptr(), length, null_mut(), state)) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Pipe {
    fn set_patience(&self, patience: Duration) -> io::Result<()> {
        self.patience_ms.store(patience.as_millis().try_into().unwrap_or(INFINITE), Relaxed);
        Ok(())
    }
}
