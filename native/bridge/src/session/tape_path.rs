//! Which file becomes the tape.

use std::io;
use std::path::{Path, PathBuf};

use calltape_control::{RunEntry, RunLog};
use calltape_format::tagged;
use calltape_recorder::{ClaimError, SetAside, TapeFile, cannot_write};

use super::Launch;
use crate::say::say;

/// The file that the option `file` names.
pub fn resolve(option: Option<&str>, launch: &Launch) -> Result<PathBuf, String> {
    let given = option.unwrap_or("./");
    let mut path = launch.with_home(&expand(given))?;
    if path.is_dir() || given.ends_with(std::path::is_separator) {
        path.push(format!("calltape-{}-{}.tape", time(), random_part()));
    }
    Ok(std::path::absolute(&path).unwrap_or(path))
}

/// No JVM of one `calltape run` takes another's tape: the second gets `-2` after the name, and so on.
pub fn claim(path: &Path) -> Result<TapeFile, String> {
    let Some(mut log) = RunLog::inherited() else { return claim_or_fresh(path) };
    let cannot_log = |error: io::Error| format!("cannot use {} ({error})", RunLog::VARIABLE);
    // Where there are no locks, JVMs that start together still find each other's tapes in use.
    let _ = log.lock();
    let entries = log.entries().map_err(cannot_log)?;
    let is_free = |path: &PathBuf| !entries.iter().any(|it| matches!(it, RunEntry::Tape(taken) if taken == path));
    let mut names = std::iter::once(path.to_owned()).chain((2..).map(|number| tagged(path, &format!("-{number}"))));
    let tape = claim_or_fresh(&names.find(is_free).expect("numbers without end"))?;
    log.append(&RunEntry::Tape(tape.path().into())).map_err(cannot_log)?;
    Ok(tape)
}

/// If the file must not be replaced, it takes a fresh name beside it.
fn claim_or_fresh(path: &Path) -> Result<TapeFile, String> {
    let reason = match TapeFile::claim(path) {
        Ok(tape) => {
            tape.set_aside.iter().for_each(|aside| say_where(path, aside));
            return Ok(tape);
        }
        Err(ClaimError::Io(error)) => return Err(cannot_write(path, &error)),
        Err(ClaimError::NotATape) => "is not a tape",
        Err(ClaimError::InUse) => "is being written by another JVM",
        Err(ClaimError::Immovable) => "is the tape of a run that went wrong, cannot be set aside,",
    };
    let fresh = tagged(path, &format!("-{}", random_part()));
    let taken = format!("{} {reason} and is left as it is", path.display());
    match TapeFile::claim(&fresh) {
        Ok(tape) => {
            say(&format!("{taken}; using {}", fresh.file_name().unwrap_or_default().display()));
            Ok(tape)
        }
        Err(ClaimError::Io(error)) => Err(format!("{taken}, and {}", cannot_write(&fresh, &error))),
        Err(_) => Err(taken),
    }
}

fn say_where(path: &Path, aside: &SetAside) {
    let how = if aside.is_unclosed { "did not close its tape" } else { "did not end well" };
    say(&format!("the last run at {} {how}; it is kept as {}", path.display(), aside.path.display()));
}

fn expand(path: &str) -> String {
    let pieces = path.split("%%").map(|piece| {
        let piece = piece.replace("%p", &std::process::id().to_string());
        if piece.contains("%t") { piece.replace("%t", &time()) } else { piece }
    });
    pieces.collect::<Vec<_>>().join("%")
}

fn time() -> String {
    jiff::Zoned::now().strftime("%Y%m%d-%H%M%S").to_string()
}

/// Process ids repeat in containers, so they do not make a name fresh.
fn random_part() -> String {
    format!("{:08x}", fastrand::u32(..))
}
