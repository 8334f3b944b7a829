//! Running the user's command as if `calltape` were not there, which each system needs done in its own way.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod supervisor;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::io::{self, Write};

#[cfg(target_os = "macos")]
pub use macos::{run_child, take_up};
#[cfg(target_os = "linux")]
pub use supervisor::{run_child, take_up};
#[cfg(unix)]
pub use unix::{become_command, command, end_like};
#[cfg(windows)]
pub use windows::{become_command, command, end_like, run_child, take_up};

/// Returns the JVM's `@` argument. The file has no name, so that nothing is left behind once this process has become the JVM.
#[cfg(target_os = "linux")]
pub fn argument_file(content: &[u8]) -> io::Result<OsString> {
    use std::os::fd::IntoRawFd;

    let mut file = tempfile::tempfile()?;
    file.write_all(content)?;
    // Unlike the original, a duplicate stays open in the JVM.
    Ok(format!("@/proc/self/fd/{}", nix::unistd::dup(&file)?.into_raw_fd()).into())
}

/// Here the temporary directory is the user's own.
#[cfg(not(target_os = "linux"))]
pub fn argument_file(content: &[u8]) -> io::Result<OsString> {
    let (mut file, path) = tempfile::NamedTempFile::new()?.keep()?;
    file.write_all(content)?;
    Ok([OsString::from("@"), path.into()].into_iter().collect())
}
