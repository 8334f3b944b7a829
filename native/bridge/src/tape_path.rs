//! Which file becomes the tape.

use std::path::{Path, PathBuf};

use calltape_recorder::{ClaimError, TapeFile, cannot_write};

use crate::launch::Launch;
use crate::say::say;

/// The file that the option `file` names.
pub fn resolve(option: Option<&str>, launch: &Launch) -> PathBuf {
    let given = option.unwrap_or("./");
    let mut path = with_home(&expand(given), launch);
    if path.is_dir() || given.ends_with(std::path::is_separator) {
        path.push(format!("calltape-{}-{}.tape", time(), random_part()));
    }
    std::path::absolute(&path).unwrap_or(path)
}

/// If the file must not be replaced, it takes a fresh name beside it.
pub fn claim(path: PathBuf) -> Result<TapeFile, String> {
    let reason = match TapeFile::claim(&path) {
        Ok(tape) => return Ok(tape),
        Err(ClaimError::Io(error)) => return Err(cannot_write(&path, &error)),
        Err(ClaimError::NotATape) => "is not a tape",
        Err(ClaimError::InUse) => "is being written by another JVM",
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let fresh = path.with_file_name(format!("{stem}-{}.tape", random_part()));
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

/// A shell does not expand the `~` in `-Dcalltape.file=~/run.tape`.
pub fn with_home(path: &str, launch: &Launch) -> PathBuf {
    match Path::new(path).strip_prefix("~") {
        Ok(rest) => Path::new(launch.property("user.home")).join(rest),
        Err(_) => path.into(),
    }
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
