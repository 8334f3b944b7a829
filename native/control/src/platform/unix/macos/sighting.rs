//! Tells a JVM from other processes, which SIGQUIT would end.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::Process;
use crate::Error;
use crate::hotspot::{self, Sighting, counter_text};
use crate::platform::unix::credentials::own_user;

impl Process {
    pub fn sight(&self) -> Result<Sighting, Error> {
        let counters = self.counters();
        let is_jvm = !counters.is_empty();
        is_jvm.then(|| Sighting { counters, ..Sighting::default() }).ok_or_else(|| Error::NotAJvm(self.name.clone()))
    }

    /// Empty if it keeps none. A file from before its start is one that a killed JVM has left.
    pub fn counters(&self) -> Vec<u8> {
        let is_its = |path: &Path| {
            let is_later =
                |it: fs::Metadata| it.uid() == own_user() && it.modified().is_ok_and(|at| at >= self.started);
            path.metadata().is_ok_and(is_later)
        };
        let folders = fs::read_dir(Self::temporary_directory()).into_iter().flatten().flatten();
        let folders = folders.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"hsperfdata_"));
        let file = folders.map(|folder| folder.path().join(self.pid.to_string())).find(|path| is_its(path));
        file.and_then(|file| fs::read(file).ok()).unwrap_or_default()
    }

    /// That cannot be seen here, so the socket alone tells of the agent.
    pub fn has_library(&self) -> bool {
        true
    }

    /// HotSpot catches the signal by the end of its start, unless it is told not to.
    pub fn handles_quit(&self) -> bool {
        hotspot::await_end_of_start(|| self.counters());
        let counters = self.counters();
        let flags = ["java.rt.vmArgs", "java.rt.vmFlags"].map(|name| counter_text(&counters, name));
        !hotspot::is_starting(&counters)
            && flags
                .iter()
                .all(|it| it.as_ref().is_some_and(|it| !it.contains("-Xrs") && !it.contains("+ReduceSignalUsage")))
    }
}
