//! Wakes a JVM's attach listener, and reaches the files that attaching needs.

use std::fs;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Instant;

use tempfile::NamedTempFile;

use super::{Process, socket};
use crate::Error;
use crate::hotspot::{self, LISTENER_PATIENCE, POLL_INTERVAL};
use crate::protocol::wire::Stream;

impl Process {
    /// Returns what the answer comes on.
    pub fn ask_hotspot(&self, command: &[String; 4], allows_attach: bool) -> Result<Box<dyn Stream>, Error> {
        let mut stream = self.connect_to_attach_listener(allows_attach)?;
        // If the JVM has gone, reading the answer tells.
        let _ = stream.write_all(format!("1\0{}\0", command.join("\0")).as_bytes());
        Ok(Box::new(stream))
    }

    /// HotSpot starts its listener when it gets SIGQUIT and finds a file that asks for it.
    fn connect_to_attach_listener(&self, allows_attach: bool) -> Result<UnixStream, Error> {
        let socket = Self::temporary_directory().join(format!(".java_pid{}", self.inner_pid));
        if let Some(stream) = self.connect(&socket) {
            return Ok(stream);
        }
        if !allows_attach {
            return Err(Error::AttachDisabled);
        }
        if !self.handles_quit() {
            return Err(Error::IgnoresSignal);
        }
        hotspot::await_end_of_start(|| self.counters());
        // HotSpot takes a socket that an earlier process has left for a sign that its listener runs.
        let _ = fs::remove_file(self.path_to(&socket));
        let name = format!(".attach_pid{}", self.inner_pid);
        let directory = self.lasting_path_to(&Self::temporary_directory());
        let _ = fs::remove_file(directory.join(&name));
        let _request = (tempfile::Builder::new().prefix(&name).rand_bytes(0).tempfile_in(directory))
            .map_err(|error| Error::Cannot("write to the JVM's /tmp".to_owned(), error.kind().into()))?;
        self.send_quit().map_err(Error::cannot("signal the JVM"))?;

        let deadline = Instant::now() + LISTENER_PATIENCE;
        loop {
            std::thread::sleep(POLL_INTERVAL);
            match self.connect(&socket) {
                Some(stream) => return Ok(stream),
                None if !self.is_alive() => return Err(Error::Died),
                None if Instant::now() > deadline => return Err(Error::NoListener(LISTENER_PATIENCE.as_secs())),
                None => {}
            }
        }
    }

    /// An empty file that goes when it is dropped, and the path by which the JVM knows it.
    pub fn new_report(&self) -> Result<(NamedTempFile, PathBuf), Error> {
        socket::claim_directory(&self.path_to(&socket::directory()))?;
        let directory = self.lasting_path_to(&socket::directory());
        let report = NamedTempFile::new_in(directory).map_err(Error::cannot("make a file for the agent's report"))?;
        let path = socket::directory().join(report.path().file_name().unwrap_or_default());
        Ok((report, path))
    }
}
