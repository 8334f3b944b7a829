//! One process of the caller's own user. There are no namespaces, so it sees what the caller sees.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::process::{Pid, Signal};

use crate::Error;
use crate::platform::unix::credentials::own_user;

/// Above the highest process id.
const MAX_PROCESSES: usize = 100_000;

pub(crate) struct Process {
    pub pid: u32,
    pub inner_pid: u32,
    pub name: String,
    /// Tells it from a later process with the same id.
    pub started: SystemTime,
}

impl Process {
    pub fn all() -> io::Result<Vec<u32>> {
        let mut pids = vec![0u32; MAX_PROCESSES];
        // SAFETY: the buffer has the size that is given.
        let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(&*pids) as i32) };
        pids.truncate(count.try_into().map_err(|_| io::Error::last_os_error())?);
        Ok(pids)
    }

    pub fn exists(pid: u32) -> bool {
        id_of(pid).is_some_and(|id| rustix::process::test_kill_process(id) != Err(rustix::io::Errno::SRCH))
    }

    pub fn own_namespace() -> u64 {
        1
    }

    pub fn namespace(&self) -> u64 {
        Self::own_namespace()
    }

    /// The user's own, where HotSpot has its files whatever `TMPDIR` says.
    pub fn temporary_directory() -> PathBuf {
        let mut path = [0u8; libc::PATH_MAX as usize];
        // SAFETY: the buffer has the size that is given.
        unsafe { libc::confstr(libc::_CS_DARWIN_USER_TEMP_DIR, path.as_mut_ptr().cast(), path.len()) };
        let found = CStr::from_bytes_until_nul(&path).ok().filter(|path| !path.is_empty());
        found.map_or("/tmp".as_ref(), |path| OsStr::from_bytes(path.to_bytes())).into()
    }

    pub fn open(pid: u32) -> Result<Self, Error> {
        match facts_of(pid) {
            Some(facts) if facts.pbi_uid == own_user() => {
                let name: Vec<u8> =
                    facts.pbi_comm.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect();
                Ok(Process {
                    pid,
                    inner_pid: pid,
                    name: String::from_utf8_lossy(&name).into(),
                    started: start_in(&facts),
                })
            }
            // It tells little of another user's, and nothing of one that has ended.
            None if id_of(pid)
                .is_none_or(|id| rustix::process::test_kill_process(id) != Err(rustix::io::Errno::PERM)) =>
            {
                Err(Error::NoProcess)
            }
            _ => Err(Error::OtherUser("another user".to_owned())),
        }
    }

    pub fn path_to(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    pub fn lasting_path_to(&self, directory: &Path) -> PathBuf {
        directory.to_owned()
    }

    pub fn is_alive(&self) -> bool {
        self.status().is_some_and(|status| status != libc::SZOMB)
    }

    pub fn is_suspended(&self) -> bool {
        self.status() == Some(libc::SSTOP)
    }

    pub fn send_quit(&self) -> io::Result<()> {
        let id = id_of(self.pid).filter(|_| self.is_alive()).ok_or(io::ErrorKind::NotFound)?;
        Ok(rustix::process::kill_process(id, Signal::QUIT)?)
    }

    fn status(&self) -> Option<u32> {
        facts_of(self.pid).filter(|facts| start_in(facts) == self.started).map(|facts| facts.pbi_status)
    }
}

fn id_of(pid: u32) -> Option<Pid> {
    Pid::from_raw(pid.try_into().ok()?)
}

fn facts_of(pid: u32) -> Option<libc::proc_bsdinfo> {
    let size = size_of::<libc::proc_bsdinfo>() as i32;
    // SAFETY: any bytes are a `proc_bsdinfo`, and the kernel writes at most its size.
    unsafe {
        let mut facts = std::mem::zeroed::<libc::proc_bsdinfo>();
        let written =
            libc::proc_pidinfo(pid.try_into().ok()?, libc::PROC_PIDTBSDINFO, 0, (&raw mut facts).cast(), size);
        (written == size).then_some(facts)
    }
}

fn start_in(facts: &libc::proc_bsdinfo) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(facts.pbi_start_tvsec) + Duration::from_micros(facts.pbi_start_tvusec)
}
