//! What becomes of a task's tapes when it runs again. Those of a run that is known to have passed are removed. Any others
//! replace the last failed run.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use calltape_control::RunLog;
use calltape_format::Ending;
use calltape_format::ring::file::path_beside;

use super::Logged;
use crate::terminal::output::warn;

/// A task may run twice under one command, and then keeps the tapes of both times.
pub fn make_room(latest: &Path, last_failed: &Path) {
    let logged = Logged(RunLog::inherited().and_then(|mut log| log.entries().ok()).unwrap_or_default());
    if logged.tapes().iter().any(|tape| tape.parent() == Some(latest)) {
        return;
    }
    if let Err(error) = clear(latest, last_failed) {
        warn(&format!("cannot clear the old tapes from {} ({error})", latest.display()));
    }
    if !tapes_in(last_failed).is_empty() {
        warn(&format!("the last failed run is kept in {}", last_failed.display()));
    }
}

fn clear(latest: &Path, last_failed: &Path) -> io::Result<()> {
    let tapes = tapes_in(latest);
    if tapes.iter().all(|tape| has_passed(tape)) {
        return with_rings(tapes).try_for_each(fs::remove_file);
    }
    with_rings(tapes_in(last_failed)).try_for_each(fs::remove_file)?;
    fs::create_dir_all(last_failed)?;
    with_rings(tapes).try_for_each(|file| fs::rename(&file, last_failed.join(file.file_name().unwrap_or_default())))
}

fn has_passed(tape: &Path) -> bool {
    matches!(File::open(tape).and_then(|file| Ending::of(&Arc::new(file))), Ok(Some(Ending::Passed)))
}

pub fn tapes_in(directory: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|file| file.extension().is_some_and(|it| it == "tape")).collect()
}

fn with_rings(tapes: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    tapes.into_iter().flat_map(|tape| [path_beside(&tape), tape]).filter(|file| file.exists())
}
