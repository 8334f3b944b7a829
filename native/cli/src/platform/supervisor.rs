//! On Linux: outlives the command, and stands in for it towards whoever signals or waits for `calltape`.
//!
//! The child is the same `calltape` command once more. It arranges to die with its parent, puts the signal mask back and becomes the
//! command. Between a fork and an exec, only unsafe code could do that.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Arc;

use anyhow::{Context, Result};
use nix::sys::signal::{SigSet, SigmaskHow, Signal, kill, raise};
use nix::sys::signalfd::{SfdFlags, SignalFd, siginfo};
use nix::unistd::{Pid, getpid, getppid, getsid};

/// For the child: its parent's id, and then the signals that were blocked from the start.
const VARIABLE: &str = "CALLTAPE_RUN_SUPERVISOR";

/// These stop and continue both processes, so that a shell's job control sees it.
const JOB_CONTROL: [Signal; 4] = [Signal::SIGTSTP, Signal::SIGTTIN, Signal::SIGTTOU, Signal::SIGCONT];

/// Runs this process's command line in a child, with one more variable, and passes signals on until that ends.
pub fn run_child(_: &mut Command, variable: Option<(&str, &Path)>) -> Result<ExitStatus> {
    // If it came ignored, the child's status would be discarded.
    signal_hook::flag::register(Signal::SIGCHLD as i32, Arc::default())?;
    let watched: SigSet = Signal::iterator().filter(|signal| !JOB_CONTROL.contains(signal)).collect();
    let blocked = watched.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let signals = SignalFd::with_flags(&watched, SfdFlags::SFD_CLOEXEC)?;

    let numbers = [getpid().as_raw()].into_iter().chain(blocked.iter().map(|signal| signal as i32));
    let mut child = Command::new(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .env(VARIABLE, numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
        .envs(variable)
        .spawn()
        .context("cannot start a process for the command")?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if let Some(signal) = signals.read_signal().ok().flatten().and_then(|info| to_pass_on(&info, child.id())) {
            let _ = kill(Pid::from_raw(child.id() as i32), signal);
        }
    }
}

/// What a terminal sends, as for Ctrl-C, has reached the child too. Only its hang-up goes to the session's leader alone.
fn to_pass_on(info: &siginfo, child: u32) -> Option<Signal> {
    let signal = Signal::try_from(info.ssi_signo as i32).ok()?;
    let is_hang_up = signal == Signal::SIGHUP && getsid(None) == Ok(getpid());
    let is_from_terminal = info.ssi_code == nix::libc::SI_KERNEL && signal != Signal::SIGALRM && !is_hang_up;
    (signal != Signal::SIGCHLD && !is_from_terminal && info.ssi_pid != child).then_some(signal)
}

/// Returns whether this process is the child, which is then ready to become the command.
pub fn take_up(command: &mut Command) -> Result<bool> {
    let Ok(numbers) = std::env::var(VARIABLE) else { return Ok(false) };
    command.env_remove(VARIABLE);
    let mut numbers = numbers.split(' ').filter_map(|number| number.parse::<i32>().ok());
    // The one signal that cannot be passed on.
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    if numbers.next() != Some(getppid().as_raw()) {
        raise(Signal::SIGKILL)?;
    }
    numbers.filter_map(|number| Signal::try_from(number).ok()).collect::<SigSet>().thread_set_mask()?;
    Ok(true)
}
