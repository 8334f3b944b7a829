//! How a command ends, and its exit status.

use std::io::ErrorKind;
use std::process::ExitCode;

use super::output::warn;

/// How a command that did not fail ended.
pub enum Finish {
    Done,
    /// With what was looked for.
    NothingFound(String),
    RunsDiffer,
}

/// Says why, if the status is not 0.
pub fn exit_status(result: anyhow::Result<Finish>) -> ExitCode {
    match result {
        Ok(Finish::Done) => ExitCode::SUCCESS,
        Ok(Finish::RunsDiffer) => ExitCode::from(1),
        Ok(Finish::NothingFound(what)) => {
            warn(&what);
            ExitCode::from(1)
        }
        // The reader has seen enough, as with `| head`.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            warn(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
