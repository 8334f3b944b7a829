//! Starting commands whose JVMs are recorded.

mod agent_options;
pub mod crashes;
pub mod fork;
pub mod history;
pub mod jit;
pub mod jvm_flags;
pub mod rerun;
pub mod stack;
mod tool;

use std::collections::HashSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

pub use agent_options::AgentOptions;
use anyhow::{Context, Result};
use calltape_control::{RunEntry, RunLog};
use tempfile::NamedTempFile;
pub use tool::Tool;

use crate::platform;
use crate::terminal::output::warn;

/// What a command's processes have logged.
pub struct Logged(pub Vec<RunEntry>);

impl Logged {
    /// Those that are still there, each once.
    pub fn tapes(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let taken = self.0.iter().filter_map(|it| if let RunEntry::Tape(path) = it { Some(path) } else { None });
        taken.map(PathBuf::from).filter(|path| path.is_file() && seen.insert(path.clone())).collect()
    }
}

/// Becomes the command, so that its status and signals need no passing on.
pub fn replace_process(command: &mut Command) -> Result<Infallible> {
    let error = platform::become_command(command);
    Err(error).with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// Runs the command with a log that begins with `first`, hands that to `conclude`, and ends as the command did.
pub fn supervise(
    command: &mut Command,
    first: Option<RunEntry>,
    conclude: impl FnOnce(&Logged, ExitStatus),
) -> Result<Infallible> {
    if platform::take_up(command)? {
        return replace_process(command);
    }
    let file = match new_log(first.as_ref()) {
        Err(error) if first.is_some() => return Err(error).context("cannot list this run's tapes"),
        made => {
            made.inspect_err(|it| warn(&format!("cannot list this run's tapes ({it}); one may replace another"))).ok()
        }
    };
    let variable = file.as_ref().map(|file| (RunLog::VARIABLE, file.path()));
    let status = platform::run_child(command, variable)?;
    let entries = file.and_then(|file| RunLog::open(file.path()).ok()?.entries().ok());
    conclude(&Logged(entries.unwrap_or_default()), status);
    platform::end_like(status)
}

fn new_log(first: Option<&RunEntry>) -> std::io::Result<NamedTempFile> {
    let make_in = |directory: &Path| tempfile::Builder::new().prefix(".calltape-run-").tempfile_in(directory);
    let file = make_in(&std::env::temp_dir()).or_else(|error| make_in(Path::new(".")).map_err(|_| error))?;
    first.into_iter().try_for_each(|entry| RunLog::open(file.path())?.append(entry))?;
    Ok(file)
}
