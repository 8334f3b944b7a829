//! A JVM prints the command for each test that fails, but cannot when it crashes or is killed. Then whoever started it does.

use std::path::Path;

use calltape_format::Tape;
use calltape_format::ring::file::path_beside;

use crate::terminal::output::warn;
use crate::terminal::quoted;

/// `command` is how a shell runs `calltape`.
pub fn report(path: &Path, command: &str) {
    // A tape that was closed has no rings, and need not be read.
    let Some(Ok(tape)) = path_beside(path).exists().then(|| Tape::open_trusting(path)) else { return };
    let tree = format!("{command} tree {}", quoted(path));
    tape.running_at_death().iter().for_each(|span| warn(&span.failure_line(&tree)));
}
