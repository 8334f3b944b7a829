//! Tells a JVM from other processes, and finds its agent.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::jvm::{Jvm, hotspot};
use crate::platform::{Process, socket};
use crate::protocol::wire::Stream;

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
}

fn mapped(maps: &str) -> impl Iterator<Item = &str> {
    maps.lines().filter_map(|line| Some(line[line.find('/')?..].trim_end_matches(" (deleted)")))
}

/// Empty if the JVM keeps none in a file.
pub(super) fn counters(process: &Process, maps: &str) -> Vec<u8> {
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
