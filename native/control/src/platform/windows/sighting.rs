//! Tells a JVM from other processes.

use std::{env, fs};

use super::Process;
use super::process::Module;
use crate::Error;
use crate::hotspot::Sighting;

impl Process {
    pub fn sight(&self) -> Result<Sighting, Error> {
        let library = Some(self.hotspot()?.path);
        Ok(Sighting { counters: self.counters(), library, ..Sighting::default() })
    }

    pub(super) fn hotspot(&self) -> Result<Module, Error> {
        let mut modules = self.modules().map_err(Error::cannot("look into the process"))?;
        let name = |module: &Module| module.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // OpenJ9 has a library of that name too.
        let is_other = modules.iter().any(|it| name(it).starts_with("j9vm"));
        match modules.iter().position(|it| name(it) == "jvm.dll").filter(|_| !is_other) {
            Some(index) => Ok(modules.swap_remove(index)),
            None => Err(Error::NotAJvm(modules.first().map(name).unwrap_or_default())),
        }
    }

    /// Empty if the JVM keeps none in the caller's temporary directory.
    pub(super) fn counters(&self) -> Vec<u8> {
        let folder = format!("hsperfdata_{}", env::var("USERNAME").unwrap_or_default());
        fs::read(env::temp_dir().join(folder).join(self.pid.to_string())).unwrap_or_default()
    }
}
