//! What Linux and macOS share.

use std::ffi::OsStr;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use nix::sys::resource::{Resource, setrlimit};

pub fn command(program: &OsStr) -> Command {
    Command::new(program)
}

/// It returns only if that fails.
pub fn become_command(command: &mut Command) -> io::Error {
    command.exec()
}

pub fn end_like(status: ExitStatus) -> ! {
    let signal = status.signal();
    if let Some(signal) = signal {
        // A core of this process would replace the command's.
        let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(status.code().or(signal.map(|signal| 128 + signal)).unwrap_or(1))
}
