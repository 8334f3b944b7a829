//! On macOS: outlives the command, and passes on the signals that would end it.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

pub fn run_child(command: &mut Command, variable: Option<(&str, &Path)>) -> Result<ExitStatus> {
    let mut signals = Signals::new([SIGCHLD])?;
    let mut child =
        command.envs(variable).spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    // Only now, so that the child ignores what this process was told to, as by `nohup`.
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().try_for_each(|signal| signals.add_signal(signal))?;
    // What a terminal sends, as for Ctrl-C, has reached the child too.
    let has_terminal = std::io::stdin().is_terminal() || std::io::stderr().is_terminal();
    let is_passed_on = |signal: &i32| *signal != SIGCHLD && !(has_terminal && [SIGINT, SIGQUIT].contains(signal));
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for signal in signals.wait().filter(is_passed_on) {
            let _ = kill(Pid::from_raw(child.id() as i32), Signal::try_from(signal)?);
        }
    }
}

pub fn take_up(_: &mut Command) -> Result<bool> {
    Ok(false)
}
