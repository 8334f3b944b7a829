//! A JVM prints the command for each test that fails, but cannot when it crashes or is killed. Then whoever started it does.

use std::io::{self, Write};
use std::path::Path;

use calltape_format::Tape;
use calltape_format::ring::file::path_beside;
use calltape_options::Rerun;

use super::rerun;
use crate::terminal::output::warn;
use crate::terminal::quoted;

/// `command` is how a shell runs `calltape`.
pub fn report(path: &Path, command: &str) {
    // A tape that was closed has no rings, and need not be read.
    let Some(Ok(tape)) = path_beside(path).exists().then(|| Tape::open_trusting(path)) else { return };
    let explain = format!("{command} explain {}", quoted(path));
    let build_command = std::env::var(Rerun::COMMAND_VARIABLE).ok();
    for span in tape.running_at_death() {
        warn(&span.failure_line(&explain));
        if let Some(rerun) = rerun::of_failure(&tape, span) {
            let _ = writeln!(io::stderr(), "{}", rerun.line(build_command.as_deref(), |word| quoted(word)));
        }
    }
}
