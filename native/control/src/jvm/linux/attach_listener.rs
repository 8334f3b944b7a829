//! Wakes a JVM's attach listener, and reaches the files that attaching needs.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::Signal;
use tempfile::NamedTempFile;

use super::find::counters;
use crate::Error;
use crate::jvm::{Jvm, hotspot};
use crate::platform::socket;
use crate::protocol::wire::Stream;

const LISTENER_PATIENCE: Duration = Duration::from_secs(15);
const START_PATIENCE: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

impl Jvm {
    /// HotSpot starts its listener when it gets SIGQUIT and finds a file that asks for it.
    pub(crate) fn connect_to_attach_listener(&self) -> Result<Box<dyn Stream>, Error> {
        let process = &self.process;
        let socket = PathBuf::from(format!("/tmp/.java_pid{}", process.inner_pid));
        if let Some(stream) = process.connect(&socket) {
            return Ok(Box::new(stream));
        }
        if !self.allows_attach {
            return Err(Error::AttachDisabled);
        }
        if !self.handles_quit() {
            return Err(Error::IgnoresSignal);
        }
        self.await_end_of_start();
        // HotSpot takes a socket that an earlier process has left for a sign that its listener runs.
        let _ = fs::remove_file(process.path_to(&socket));
        let name = format!(".attach_pid{}", process.inner_pid);
        let directory = process.lasting_path_to(Path::new("/tmp"));
        let _ = fs::remove_file(directory.join(&name));
        let _request = (tempfile::Builder::new().prefix(&name).rand_bytes(0).tempfile_in(directory))
            .map_err(|error| Error::Cannot("write to the JVM's /tmp".to_owned(), error.kind().into()))?;
        process.send_quit().map_err(Error::cannot("signal the JVM"))?;

        let deadline = Instant::now() + LISTENER_PATIENCE;
        loop {
            std::thread::sleep(POLL_INTERVAL);
            match process.connect(&socket) {
                Some(stream) => return Ok(Box::new(stream)),
                None if !process.is_alive() => return Err(Error::Died),
                None if Instant::now() > deadline => return Err(Error::NoListener(LISTENER_PATIENCE.as_secs())),
                None => {}
            }
        }
    }

    /// A program that embeds a JVM may catch the signal for ends of its own. That it is HotSpot's shows in the masks:
    /// unless it has `-Xrs`, its threads block SIGQUIT, but for the VM thread, and take the faults that it relies on.
    ///
    /// Newer JDKs catch the signal long before they can answer it. The handlers for shutting down come just before.
    fn handles_quit(&self) -> bool {
        let (caught, ignored) = (self.process.signals("SigCgt"), self.process.signals("SigIgn"));
        let blocked = self.process.blocked_by_threads();
        let shutdown = [Signal::HUP, Signal::INT, Signal::TERM];
        caught.has(Signal::QUIT)
            && blocked.iter().any(|it| it.has(Signal::QUIT) && !it.has(Signal::SEGV))
            && blocked.iter().any(|it| !it.has(Signal::QUIT))
            && (shutdown.iter().any(|&it| caught.has(it)) || shutdown.iter().all(|&it| ignored.has(it)))
    }

    /// A debugger or another agent may hold up the start's last step for good, but by then the JVM can answer.
    fn await_end_of_start(&self) {
        let (maps, deadline) = (self.process.read("maps"), Instant::now() + START_PATIENCE);
        while hotspot::is_starting(&counters(&self.process, &maps)) && Instant::now() < deadline {
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    pub(crate) fn sees(&self, path: &Path) -> bool {
        self.process.path_to(path).exists()
    }

    /// An empty file that goes when it is dropped, and the path by which the JVM knows it.
    pub(crate) fn new_report(&self) -> Result<(NamedTempFile, PathBuf), Error> {
        socket::claim_directory(&self.process.path_to(&socket::directory()))?;
        let directory = self.process.lasting_path_to(&socket::directory());
        let report = NamedTempFile::new_in(directory).map_err(Error::cannot("make a file for the agent's report"))?;
        let path = socket::directory().join(report.path().file_name().unwrap_or_default());
        Ok((report, path))
    }
}
