//! The agent's local socket: `/tmp/.calltape-USER/NAMESPACE-PID`.
//!
//! It lies under `/tmp` whatever `TMPDIR` says, since a command must find it without asking. The
//! process id namespace is in the name because containers that share a `/tmp` all have a process 1.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Process;
use super::credentials::{own_user, peer_of};
use crate::Error;
use crate::protocol::wire::Stream;

pub(crate) fn directory() -> PathBuf {
    format!("/tmp/.calltape-{}", own_user()).into()
}

fn path_of(namespace: u64, inner_pid: u32) -> PathBuf {
    directory().join(format!("{namespace}-{inner_pid}"))
}

impl Process {
    pub fn has_agent(&self) -> bool {
        self.has_library() && self.path_to(&path_of(self.namespace(), self.inner_pid)).exists()
    }

    pub fn connect_to_agent(&self) -> Result<Option<Box<dyn Stream>>, Error> {
        if self.is_suspended() {
            return Err(Error::Suspended);
        }
        Ok(self.connect(&path_of(self.namespace(), self.inner_pid)).map(|stream| Box::new(stream) as _))
    }

    /// Returns nothing unless it is this process that listens there.
    pub(super) fn connect(&self, path: &Path) -> Option<UnixStream> {
        let stream = UnixStream::connect(self.path_to(path)).ok()?;
        (peer_of(&stream)?.pid == self.pid).then_some(stream)
    }
}

/// Makes the directory, or checks that no other user has made it or can enter it.
pub(crate) fn claim_directory(path: &Path) -> Result<(), Error> {
    let claim = || {
        let made = DirBuilder::new().mode(0o700).create(path);
        let found = path.symlink_metadata().map_err(|missing| made.err().unwrap_or(missing))?;
        let is_private = found.is_dir() && found.uid() == own_user() && found.mode() & 0o077 == 0;
        is_private.then_some(()).ok_or_else(|| io::Error::other("it is not a directory of this user's alone"))
    };
    claim().map_err(Error::cannot(format!("use {}", directory().display())))
}

impl Stream for UnixStream {
    fn set_patience(&self, patience: Duration) -> io::Result<()> {
        let set = self.set_read_timeout(Some(patience)).and_then(|()| self.set_write_timeout(Some(patience)));
        // macOS refuses once the peer has answered and gone. Nothing can wait then.
        set.or_else(|error| if error.kind() == io::ErrorKind::InvalidInput { Ok(()) } else { Err(error) })
    }
}

pub(crate) struct LocalListener {
    listener: UnixListener,
    path: PathBuf,
}

impl LocalListener {
    pub fn bind() -> Result<Self, Error> {
        claim_directory(&directory())?;
        let path = path_of(Process::own_namespace(), std::process::id());
        // An earlier process with this id may have left it.
        let _ = fs::remove_file(&path);
        let listener = UnixListener::bind(&path).map_err(Error::cannot(format!("listen on {}", path.display())))?;
        Ok(LocalListener { listener, path })
    }

    /// Also says whether the peer is this process's user.
    pub fn accept(&self) -> io::Result<(Box<dyn Stream>, bool)> {
        let (stream, _) = self.listener.accept()?;
        let is_own_user = peer_of(&stream).is_some_and(|peer| peer.user == own_user());
        Ok((Box::new(stream), is_own_user))
    }

    /// Removes the sockets that killed JVMs of this namespace have left.
    pub fn remove_stale_neighbours(&self) {
        let split = |path: &Path| {
            let (namespace, pid) = path.file_name()?.to_str()?.split_once('-')?;
            Some((namespace.parse::<u64>().ok()?, pid.parse::<u32>().ok()?))
        };
        let Some((own_namespace @ 1.., _)) = split(&self.path) else { return };
        for path in fs::read_dir(directory()).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if split(&path).is_some_and(|(namespace, pid)| namespace == own_namespace && !Process::exists(pid)) {
                let _ = fs::remove_file(path);
            }
        }
    }

    pub fn close(&self) {
        if !shut_down(&self.listener) {
            let _ = UnixStream::connect(&self.path);
        }
        let _ = fs::remove_file(&self.path);
    }
}

/// Refuses further connections, and wakes the thread that waits in `accept`. macOS cannot do that.
pub(crate) fn shut_down(listener: &impl AsFd) -> bool {
    cfg!(target_os = "linux") && rustix::net::shutdown(listener, rustix::net::Shutdown::Both).is_ok()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_directory_that_others_can_enter_or_that_is_a_link_is_refused() {
        let parent = tempfile::tempdir().unwrap();
        let [private, link] = ["private", "link"].map(|name| parent.path().join(name));
        assert!(claim_directory(&private).is_ok() && claim_directory(&private).is_ok());
        symlink(&private, &link).unwrap();
        assert!(claim_directory(&link).is_err());
        fs::set_permissions(&private, fs::Permissions::from_mode(0o755)).unwrap();
        assert!(claim_directory(&private).unwrap_err().to_string().contains("of this user's alone"));
    }
}
