//! Processes are read from `/proc`. Paths go through `/proc/PID/root`, so a private `/tmp` or a container's is found too.

mod process;
mod sighting;

pub(crate) use process::Process;
