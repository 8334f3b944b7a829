//! Where no JVM can be named by its process id.

use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Jvm;
use crate::Error;
use crate::platform::Process;
use crate::protocol::wire::Stream;

pub fn jvms() -> Result<Vec<Jvm>, Error> {
    Err(Error::Unsupported)
}

impl Jvm {
    pub fn find(_: u32) -> Result<Self, Error> {
        Err(Error::Unsupported)
    }

    pub(crate) fn connect_to_agent(_: u32) -> Result<(Box<dyn Stream>, Process), Error> {
        Err(Error::Unsupported)
    }

    pub(crate) fn connect_to_attach_listener(&self) -> Result<Box<dyn Stream>, Error> {
        match self.process {}
    }

    pub(crate) fn sees(&self, _: &Path) -> bool {
        match self.process {}
    }

    pub(crate) fn new_report(&self) -> Result<(NamedTempFile, PathBuf), Error> {
        match self.process {}
    }
}
