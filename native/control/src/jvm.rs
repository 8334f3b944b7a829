//! Finding a JVM among the processes, and reaching its agent.

use crate::Error;
use crate::hotspot::{self, Sighting};
use crate::platform::Process;
use crate::protocol::wire::Stream;

/// A HotSpot JVM of the caller's own user.
pub struct Jvm {
    pub pid: u32,
    /// Its main class or jar. Empty if that cannot be told.
    pub launched: String,
    pub java_version: String,
    /// Told without disturbing it.
    pub has_agent: bool,
    pub allows_attach: bool,
    pub(crate) process: Process,
}

/// Those of the caller's own user, by rising process id. None of them notices.
pub fn jvms() -> Result<Vec<Jvm>, Error> {
    let mut pids = Process::all().map_err(Error::cannot("list the processes"))?;
    pids.sort_unstable();
    Ok(pids.into_iter().filter_map(|pid| Jvm::find(pid).ok()).collect())
}

impl Jvm {
    pub fn find(pid: u32) -> Result<Self, Error> {
        let process = Process::open(pid)?;
        let Sighting { counters, arguments, library, is_attach_disabled } = process.sight()?;
        let counter = |name| hotspot::counter_text(&counters, name).filter(|text| !text.is_empty());
        let launched = counter("sun.rt.javaCommand").and_then(|command| Some(command.split(' ').next()?.to_owned()));
        let from_arguments = || hotspot::launched(arguments.iter().map(String::as_str)).map(String::from);
        Ok(Jvm {
            pid,
            launched: launched.or_else(from_arguments).unwrap_or_default(),
            java_version: counter("java.property.java.version")
                .or_else(|| hotspot::version_beside(&library?))
                .unwrap_or_default(),
            has_agent: process.has_agent(),
            allows_attach: counter("sun.rt.jvmCapabilities").map_or(!is_attach_disabled, |it| it.starts_with('1')),
            process,
        })
    }

    pub(crate) fn connect_to_agent(pid: u32) -> Result<(Box<dyn Stream>, Process), Error> {
        let process = Process::open(pid)?;
        match process.connect_to_agent()? {
            Some(stream) => Ok((stream, process)),
            None => Jvm::find(pid).and(Err(Error::NoAgent)),
        }
    }
}

/// Turns a lost connection into the process's death, if that is the reason.
pub(crate) fn explain(process: &Process, error: Error) -> Error {
    // A process closes its sockets a little before it counts as dead.
    let dies_soon = || {
        (0..100).any(|_| {
            std::thread::sleep(hotspot::POLL_INTERVAL);
            !process.is_alive()
        })
    };
    if matches!(error, Error::Disconnected) && dies_soon() { Error::Died } else { error }
}
