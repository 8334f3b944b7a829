//! How paths and arguments are written.

use std::path::PathBuf;

/// Between the entries of a class path.
pub const PATH_SEPARATOR: char = ':';

/// As it can be pasted into a shell. It must have no control character.
pub fn for_shell(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}

/// Takes what follows `file:` in a URL, decoded.
pub fn path_in_url(path: &str) -> PathBuf {
    path.into()
}
