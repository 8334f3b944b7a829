//! Windows has named pipes for sockets, and attaches by starting a thread in the JVM.
#![allow(unsafe_code)]

mod attach_listener;
mod channel;
mod pipe;
mod process;
mod sighting;

pub(crate) use channel::LocalListener;
pub(crate) use process::Process;
