//! The agent's local channel: the pipe `calltape-PID`.

use std::io;
use std::sync::Mutex;

use calltape_system::windows::checked::wide;
use calltape_system::windows::owner::Descriptor;
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, ERROR_SEM_TIMEOUT, GetLastError};
use windows_sys::Win32::System::Pipes::WaitNamedPipeW;

use super::Process;
use super::pipe::{Pipe, has_code};
use crate::Error;
use crate::hotspot::{LISTENER_PATIENCE, POLL_INTERVAL};
use crate::protocol::wire::Stream;

fn name_of(pid: u32) -> String {
    format!(r"\\.\pipe\calltape-{pid}")
}

fn create_pipe(name: &str, is_first: bool) -> io::Result<Pipe> {
    Pipe::create(name, is_first, Descriptor::of_own_user_and_level)
}

impl Process {
    pub fn has_agent(&self) -> bool {
        let name = wide(name_of(self.pid));
        // SAFETY: the name ends in NUL.
        unsafe { WaitNamedPipeW(name.as_ptr(), 1) != 0 || GetLastError() == ERROR_SEM_TIMEOUT }
    }

    /// Returns nothing unless it is this process that listens there.
    pub fn connect_to_agent(&self) -> Result<Option<Box<dyn Stream>>, Error> {
        let deadline = std::time::Instant::now() + LISTENER_PATIENCE;
        loop {
            match Pipe::open(&name_of(self.pid)) {
                Ok(pipe) => return Ok((pipe.server_pid() == Some(self.pid)).then(|| Box::new(pipe) as _)),
                Err(error) if !has_code(&error, ERROR_PIPE_BUSY) => return Ok(None),
                Err(_) if std::time::Instant::now() > deadline => {
                    return Err(Error::TimedOut(LISTENER_PATIENCE.as_secs()));
                }
                Err(_) => std::thread::sleep(POLL_INTERVAL),
            }
        }
    }
}

/// It has the instance for the next client.
pub(crate) struct LocalListener(Mutex<Pipe>);

impl LocalListener {
    pub fn bind() -> Result<Self, Error> {
        let name = name_of(std::process::id());
        // After a detach the name is in use until its last answer has been read.
        let retry = |error| (0..100).find_map(|_| Self::pause_and_create(&name)).ok_or(error);
        let first = create_pipe(&name, true).or_else(retry).map_err(Error::cannot(format!("listen on {name}")))?;
        Ok(LocalListener(first.into()))
    }

    fn pause_and_create(name: &str) -> Option<Pipe> {
        std::thread::sleep(POLL_INTERVAL);
        create_pipe(name, true).ok()
    }

    /// Only this process's user can have opened it.
    pub fn accept(&self) -> io::Result<(Box<dyn Stream>, bool)> {
        let mut waiting = self.0.lock().map_err(|_| io::ErrorKind::Other)?;
        waiting.await_client()?;
        let next = create_pipe(&name_of(std::process::id()), false)?;
        Ok((Box::new(std::mem::replace(&mut *waiting, next)), true))
    }

    /// A pipe goes with its process.
    pub fn remove_stale_neighbours(&self) {}

    /// Wakes the thread that waits in `accept`, which then drops this.
    pub fn close(&self) {
        let _ = Pipe::open(&name_of(std::process::id()));
    }
}
