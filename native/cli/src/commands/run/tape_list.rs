//! The tapes of one run. Each of its agents appends its tape's path and a NUL to a file, and replaces none that is there.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::ExitStatus;

use anyhow::Result;

use crate::commands::crashes;
use crate::output::warn;

const VARIABLE: &str = "CALLTAPE_RUN_LIST";

/// Gives `run` the variable that names the list, and afterwards prints the tapes that are left, and the tests
/// that their JVMs died in.
pub fn around(is_quiet: bool, run: impl FnOnce(Option<(&str, &Path)>) -> Result<ExitStatus>) -> Result<ExitStatus> {
    let make_in = |directory: &Path| tempfile::Builder::new().prefix(".calltape-run-").tempfile_in(directory);
    let list = make_in(&std::env::temp_dir()).or_else(|error| make_in(Path::new(".")).map_err(|_| error));
    let list = list
        .inspect_err(|error| warn(&format!("cannot list this run's tapes ({error}); one may replace another")))
        .ok();
    let status = run(list.as_ref().map(|list| (VARIABLE, list.path())))?;
    let listed = list.and_then(|list| std::fs::read(list.path()).ok()).unwrap_or_default();
    let mut seen = HashSet::new();
    let paths = listed.split(|&byte| byte == 0).map(|path| Path::new(OsStr::from_bytes(path)));
    let tapes: Vec<_> = paths.filter(|&path| path.is_file() && seen.insert(path)).collect();
    for (index, tape) in tapes.iter().enumerate() {
        crashes::report(tape);
        if !is_quiet {
            warn(&format!("tape {} of {}: {}", index + 1, tapes.len(), tape.display()));
        }
    }
    Ok(status)
}
