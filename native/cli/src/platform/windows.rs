//! On Windows no process can become another, so `calltape` always waits for the command.

use std::ffi::OsStr;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;

use anyhow::{Context, Result};
use calltape_system::windows::checked::{owned, succeeded};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};

/// As in a shell, `mvn` means `mvn.cmd`, and `gradlew` the `gradlew.bat` of the working directory.
pub fn command(program: &OsStr) -> Command {
    let found = which::which(program).or_else(|_| which::which(Path::new(".").join(program)));
    Command::new(found.as_deref().map_or(program, Path::as_os_str))
}

pub fn become_command(command: &mut Command) -> io::Error {
    wait_for(command).map_or_else(|error| error, |status| end_like(status))
}

pub fn run_child(command: &mut Command, variable: Option<(&str, &Path)>) -> Result<ExitStatus> {
    wait_for(command.envs(variable)).with_context(|| format!("cannot run {}", command.get_program().display()))
}

pub fn take_up(_: &mut Command) -> Result<bool> {
    Ok(false)
}

pub fn end_like(status: ExitStatus) -> ! {
    std::process::exit(status.code().unwrap_or(1))
}

#[allow(unsafe_code)]
fn wait_for(command: &mut Command) -> io::Result<ExitStatus> {
    /// Ctrl-C and Ctrl-Break have reached the child too.
    extern "system" fn outlive(event: u32) -> i32 {
        (event <= CTRL_BREAK_EVENT).into()
    }
    // SAFETY: the handler does nothing.
    unsafe { SetConsoleCtrlHandler(Some(outlive), 1) };
    let mut child = command.spawn()?;
    let _job = end_with_this_process(&child);
    child.wait()
}

/// Not what it starts in turn, such as a build's daemon.
#[allow(unsafe_code)]
fn end_with_this_process(child: &Child) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the job is new, and the limits are of the kind and the size that are given.
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        succeeded(SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size))?;
        succeeded(AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()))?;
        Ok(job)
    }
}
