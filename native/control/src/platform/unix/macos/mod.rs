//! Processes are read through `libproc`. A JVM is known by the file of its counters.

mod process;
mod sighting;

pub(crate) use process::Process;
