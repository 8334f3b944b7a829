//! Where no process can be named by its id.

use std::io;
use std::net::{TcpListener, TcpStream};

use crate::Error;
use crate::protocol::wire::Stream;

pub(crate) enum Process {}

impl Process {
    pub fn explain(&self, _: Error) -> Error {
        match *self {}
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
