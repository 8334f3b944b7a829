//! Tells a JVM from other processes, and wakes its attach listener.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::Signal;
use tempfile::NamedTempFile;

use super::{Process, socket};
use crate::wire::Stream;
use crate::{Error, Jvm, hotspot};

const LISTENER_PATIENCE: Duration = Duration::from_secs(15);
const START_PATIENCE: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Those of the caller's own user, by rising process id. None of them notices.
pub fn jvms() -> Result<Vec<Jvm>, Error> {
    let entries = fs::read_dir("/proc").map_err(Error::cannot("read /proc"))?.flatten();
    let mut pids: Vec<u32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    pids.sort_unstable();
    Ok(pids.into_iter().filter_map(|pid| Jvm::find(pid).ok()).collect())
}

impl Jvm {
    pub fn find(pid: u32) -> Result<Self, Error> {
        let process = Process::open(pid)?;
        let maps = fs::read(process.file("maps")).map_err(Error::cannot("look into the process"))?;
        let maps = String::from_utf8_lossy(&maps);
        // OpenJ9 has a library of that name too, and takes SIGQUIT for a wish to write a core file.
        let library = mapped(&maps).find(|path| path.ends_with("/libjvm.so")).filter(|_| !maps.contains("/libj9vm"));
        let library = library.ok_or_else(|| Error::NotAJvm(process.read("comm").trim().to_owned()))?;

        let counters = counters(&process, &maps);
        let counter = |name| hotspot::counter_text(&counters, name).filter(|text| !text.is_empty());
        let arguments = process.read("cmdline");
        let launched = counter("sun.rt.javaCommand").and_then(|command| Some(command.split(' ').next()?.to_owned()));
        let from_arguments = || hotspot::launched(arguments.split('\0').skip(1)).filter(|_| is_launcher(&process));
        let is_disabled =
            || [&arguments, &process.read("environ")].iter().any(|it| it.contains("+DisableAttachMechanism"));
        Ok(Jvm {
            pid,
            launched: launched.or_else(|| from_arguments().map(String::from)).unwrap_or_default(),
            java_version: counter("java.property.java.version")
                .or_else(|| release(&process, library))
                .unwrap_or_default(),
            has_agent: maps.contains("libcalltape") && process.path_to(&agent_socket(&process)).exists(),
            allows_attach: counter("sun.rt.jvmCapabilities").map_or_else(|| !is_disabled(), |it| it.starts_with('1')),
            process,
        })
    }

    pub(crate) fn connect_to_agent(pid: u32) -> Result<(Box<dyn Stream>, Process), Error> {
        let process = Process::open(pid)?;
        if process.is_suspended() {
            return Err(Error::Suspended);
        }
        match process.connect(&agent_socket(&process)) {
            Some(stream) => Ok((Box::new(stream), process)),
            None => Jvm::find(pid).and(Err(Error::NoAgent)),
        }
    }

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

fn mapped(maps: &str) -> impl Iterator<Item = &str> {
    maps.lines().filter_map(|line| Some(line[line.find('/')?..].trim_end_matches(" (deleted)")))
}

/// Empty if the JVM keeps none in a file.
fn counters(process: &Process, maps: &str) -> Vec<u8> {
    let path = mapped(maps).find(|path| path.contains("/hsperfdata_"));
    path.and_then(|path| fs::read(process.path_to(Path::new(path))).ok()).unwrap_or_default()
}

fn agent_socket(process: &Process) -> PathBuf {
    socket::path_of(&process.file(""), process.inner_pid)
}

fn is_launcher(process: &Process) -> bool {
    process.read("comm").trim() == "java"
}

/// From the `release` file of the JDK that has this library.
fn release(process: &Process, library: &str) -> Option<String> {
    let mut texts =
        Path::new(library).ancestors().map(|home| fs::read_to_string(process.path_to(&home.join("release"))));
    let text = texts.find_map(Result::ok)?;
    text.lines().find_map(|line| Some(line.strip_prefix("JAVA_VERSION=")?.trim_matches('"').to_owned()))
}
