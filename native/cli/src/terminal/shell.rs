//! Words for the commands that are printed for a person to run.

use std::path::Path;

use calltape_query::text::printable;

/// As it can be pasted into a shell.
pub fn quoted(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    calltape_system::for_shell(&printable(&word))
}
