//! Linux: processes are read from `/proc`. Paths go through `/proc/PID/root`, so a private `/tmp` or a container's is
//! found too.

mod credentials;
mod process;
pub(crate) mod socket;

pub(crate) use process::Process;
pub(crate) use socket::{LocalListener, stop_listening};
