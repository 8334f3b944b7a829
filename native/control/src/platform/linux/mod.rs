//! Linux: processes are read from `/proc`. Paths go through `/proc/PID/root`, so a private `/tmp` or a container's is
//! found too.

mod jvm;
mod process;
mod socket;

pub use jvm::jvms;
pub(crate) use process::Process;
pub(crate) use socket::{LocalListener, stop_listening};
