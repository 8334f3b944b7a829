//! One process of the caller's own user.

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, PidfdFlags, Signal};

use crate::Error;
use crate::platform::unix::credentials::own_user;

pub(crate) struct Process {
    pub pid: u32,
    /// In its own namespace.
    pub inner_pid: u32,
    /// Keeps a signal from reaching a later process with the same id. Kernels before 5.3 have none.
    handle: Option<OwnedFd>,
}

impl Process {
    pub fn all() -> io::Result<Vec<u32>> {
        Ok(fs::read_dir("/proc")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
    }

    pub fn exists(pid: u32) -> bool {
        Path::new(&format!("/proc/{pid}")).exists()
    }

    /// That of process ids, or zero if it is not known.
    pub fn own_namespace() -> u64 {
        fs::metadata("/proc/self/ns/pid").map_or(0, |namespace| namespace.ino())
    }

    pub fn namespace(&self) -> u64 {
        self.file("ns/pid").metadata().map_or(0, |namespace| namespace.ino())
    }

    /// Where HotSpot has its own files, whatever `TMPDIR` says.
    pub fn temporary_directory() -> PathBuf {
        "/tmp".into()
    }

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
        let path = self.path_to(directory);
        if calltape_system::is_same_file(&path, directory) { directory.to_owned() } else { path }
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
