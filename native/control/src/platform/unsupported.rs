//! Where no process can be named by its id.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::wire::Stream;
use crate::{Error, Jvm};

pub(crate) enum Process {}

impl Process {
    pub fn explain(&self, _: Error) -> Error {
        match *self {}
    }
}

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

pub(crate) enum LocalListener {}

impl LocalListener {
    pub fn bind() -> Result<Self, Error> {
        Err(Error::Unsupported)
    }

    pub fn accept(&self) -> io::Result<(Box<dyn Stream>, bool)> {
        match *self {}
    }

    pub fn remove_stale_neighbours(&self) {}

    pub fn close(&self) {}
}

/// Wakes the thread that waits in `accept`, which then drops the listener.
pub(crate) fn stop_listening(listener: &TcpListener) {
    let _ = listener.local_addr().and_then(TcpStream::connect);
}
