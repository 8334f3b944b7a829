//! Finding processes and reaching their local sockets. Elsewhere than on Linux there is only TCP.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::*;

#[cfg(not(target_os = "linux"))]
mod unsupported;
#[cfg(not(target_os = "linux"))]
pub use unsupported::*;

/// A HotSpot JVM of the caller's own user.
pub struct Jvm {
    pub pid: u32,
    /// Its main class or jar. Empty if that cannot be told.
    pub launched: String,
    pub java_version: String,
    /// Told without disturbing it: it has the agent's library and a control socket.
    pub has_agent: bool,
    pub allows_attach: bool,
    process: Process,
}

impl Jvm {
    /// Turns a lost connection into the JVM's death, if that is the reason.
    pub(crate) fn explain(&self, error: crate::Error) -> crate::Error {
        self.process.explain(error)
    }
}
