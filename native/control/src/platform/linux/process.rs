//! One process of the caller's own user.

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags, Signal};

use super::credentials::{own_user, peer_of};
use crate::Error;

pub(crate) struct Process {
    pub pid: u32,
    /// In its own namespace.
    pub inner_pid: u32,
    /// Keeps a signal from reaching a later process with the same id. Kernels before 5.3 have none.
    handle: Option<OwnedFd>,
}

impl Process {
    pub fn open(pid: u32) -> Result<Self, Error> {
        let id = i32::try_from(pid).ok().and_then(Pid::from_raw).ok_or(Error::NoProcess)?;
        let handle = rustix::process::pidfd_open(id, PidfdFlags::empty()).ok();
        let mut process = Process { pid, inner_pid: pid, handle };
        let number = |name, column| process.status(name)?.split_whitespace().rev().nth(column)?.parse::<u32>().ok();
        // The columns of `Uid` are the real, effective, saved and file system ids.
        let (Some(leader), Some(user), true) = (number("Tgid", 0), number("Uid", 2), process.is_alive()) else {
            return Err(Error::NoProcess);
        };
        if leader != pid {
            return Err(Error::Thread(leader));
        }
        if user != own_user() {
            return Err(Error::OtherUser(user_name(user)));
        }
        process.inner_pid = number("NSpid", 0).unwrap_or(pid);
        Ok(process)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.pid).into()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.file(name)).unwrap_or_default()).into_owned()
    }

    /// Where the caller finds what the process knows by an absolute path.
    pub fn path_to(&self, path: &Path) -> PathBuf {
        self.file("root").join(path.strip_prefix("/").unwrap_or(path))
    }

    /// The same for a directory, by a path that outlives the process if there is one.
    pub fn lasting_path_to(&self, directory: &Path) -> PathBuf {
        let (path, identity) =
            (self.path_to(directory), |path: &Path| path.metadata().map(|it| (it.dev(), it.ino())).ok());
        if identity(&path) == identity(directory) { directory.to_owned() } else { path }
    }

    fn status(&self, name: &str) -> Option<String> {
        field(&self.read("status"), name).map(String::from)
    }

    pub fn is_alive(&self) -> bool {
        self.status("State").is_some_and(|state| !state.starts_with(['Z', 'X']))
    }

    pub fn is_suspended(&self) -> bool {
        self.status("State").is_some_and(|state| state.starts_with('T'))
    }

    /// Takes a line of the status, such as `SigCgt`.
    pub fn signals(&self, name: &str) -> Signals {
        Signals::among(&self.read("status"), name).unwrap_or(Signals(0))
    }

    pub fn blocked_by_threads(&self) -> Vec<Signals> {
        let threads = fs::read_dir(self.file("task")).into_iter().flatten().flatten();
        // A name that was cut short need not be UTF-8.
        let statuses = threads.filter_map(|thread| fs::read(thread.path().join("status")).ok());
        statuses.filter_map(|status| Signals::among(&String::from_utf8_lossy(&status), "SigBlk")).collect()
    }

    pub fn send_quit(&self) -> io::Result<()> {
        Ok(match &self.handle {
            Some(handle) => rustix::process::pidfd_send_signal(handle, Signal::QUIT),
            None => rustix::process::kill_process(Pid::from_raw(self.pid as i32).expect("it was opened"), Signal::QUIT),
        }?)
    }

    /// Returns nothing unless it is this process that listens there.
    pub fn connect(&self, path: &Path) -> Option<UnixStream> {
        let stream = UnixStream::connect(self.path_to(path)).ok()?;
        (peer_of(&stream)?.pid as u32 == self.pid).then_some(stream)
    }

    /// Turns a lost connection into the process's death, if that is the reason.
    pub fn explain(&self, error: Error) -> Error {
        // A process closes its sockets a little before it counts as dead.
        let dies_soon = || {
            (0..100).any(|_| {
                std::thread::sleep(Duration::from_millis(10));
                !self.is_alive()
            })
        };
        if matches!(error, Error::Disconnected) && dies_soon() { Error::Died } else { error }
    }
}

pub(crate) struct Signals(u64);

impl Signals {
    fn among(status: &str, name: &str) -> Option<Self> {
        u64::from_str_radix(field(status, name)?, 16).ok().map(Signals)
    }

    pub fn has(&self, signal: Signal) -> bool {
        self.0 >> (signal.as_raw() - 1) & 1 != 0
    }
}

fn field<'a>(status: &'a str, name: &str) -> Option<&'a str> {
    status.lines().find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.trim()))
}

fn user_name(user: u32) -> String {
    let users = fs::read_to_string("/etc/passwd").unwrap_or_default();
    let name = users.lines().find(|line| line.split(':').nth(2) == Some(&user.to_string()));
    format!("user {}", name.and_then(|line| line.split(':').next()).unwrap_or(&user.to_string()))
}
