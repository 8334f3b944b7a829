//! Tells a JVM from other processes.

use std::fs;
use std::path::Path;

use rustix::process::Signal;

use super::Process;
use crate::Error;
use crate::hotspot::Sighting;

impl Process {
    pub fn sight(&self) -> Result<Sighting, Error> {
        let maps = fs::read(self.file("maps")).map_err(Error::cannot("look into the process"))?;
        let (maps, name) = (String::from_utf8_lossy(&maps), self.read("comm").trim().to_owned());
        // OpenJ9 has a library of that name too, and takes SIGQUIT for a wish to write a core file.
        let library = mapped(&maps).find(|path| path.ends_with("/libjvm.so")).filter(|_| !maps.contains("/libj9vm"));
        let (library, line) = (library.ok_or_else(|| Error::NotAJvm(name.clone()))?, self.read("cmdline"));
        Ok(Sighting {
            counters: self.counters(),
            arguments: line.split('\0').skip(1).filter(|_| name == "java").map(String::from).collect(),
            library: Some(self.path_to(Path::new(library))),
            is_attach_disabled: [line, self.read("environ")].iter().any(|it| it.contains("+DisableAttachMechanism")),
        })
    }

    /// Empty if the JVM keeps none in a file.
    pub fn counters(&self) -> Vec<u8> {
        let maps = self.read("maps");
        let path = mapped(&maps).find(|path| path.contains("/hsperfdata_"));
        path.and_then(|path| fs::read(self.path_to(Path::new(path))).ok()).unwrap_or_default()
    }

    pub fn has_library(&self) -> bool {
        self.read("maps").contains("libcalltape")
    }

    /// A program that embeds a JVM may catch the signal for ends of its own. That it is HotSpot's shows in the masks:
    /// unless it has `-Xrs`, its threads block SIGQUIT, but for the VM thread, and take the faults that it relies on.
    ///
    /// Newer JDKs catch the signal long before they can answer it. The handlers for shutting down come just before.
    pub fn handles_quit(&self) -> bool {
        let (caught, ignored) = (self.signals("SigCgt"), self.signals("SigIgn"));
        let blocked = self.blocked_by_threads();
        let shutdown = [Signal::HUP, Signal::INT, Signal::TERM];
        caught.has(Signal::QUIT)
            && blocked.iter().any(|it| it.has(Signal::QUIT) && !it.has(Signal::SEGV))
            && blocked.iter().any(|it| !it.has(Signal::QUIT))
            && (shutdown.iter().any(|&it| caught.has(it)) || shutdown.iter().all(|&it| ignored.has(it)))
    }
}

fn mapped(maps: &str) -> impl Iterator<Item = &str> {
    maps.lines().filter_map(|line| Some(line[line.find('/')?..].trim_end_matches(" (deleted)")))
}
