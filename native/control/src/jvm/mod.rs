//! Finding a JVM among the processes, and reaching its agent or its attach listener.

pub(crate) mod hotspot;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod unsupported;

#[cfg(target_os = "linux")]
pub use self::linux::jvms;
#[cfg(not(target_os = "linux"))]
pub use self::unsupported::jvms;
use crate::Error;
use crate::platform::Process;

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
    pub(crate) fn explain(&self, error: Error) -> Error {
        self.process.explain(error)
    }
}
