//! How paths and arguments are written.

use std::path::PathBuf;

pub const PATH_SEPARATOR: char = ';';

/// For `cmd` and PowerShell alike. A word that has no such spelling gets PowerShell's.
pub fn for_shell(word: &str) -> String {
    const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
    // PowerShell parts a word such as `-Da.b` at its dot.
    let is_parted = word.starts_with('-') && !word.starts_with("--") && word.contains(['.', ':']);
    if !word.is_empty() && !is_parted && word.chars().all(|it| it.is_alphanumeric() || r"_-+=.:/\~".contains(it)) {
        word.to_owned()
    } else if word.contains(['$', '`', '"', '“', '”', '„']) {
        let doubled = SINGLE_QUOTES.iter().fold(word.to_owned(), |word, it| word.replace(*it, &format!("{it}{it}")));
        format!("'{doubled}'")
    } else {
        // Backslashes before a quote would escape it.
        format!("\"{word}{}\"", &word[word.trim_end_matches('\\').len()..])
    }
}

/// A drive has a slash before it there.
pub fn path_in_url(path: &str) -> PathBuf {
    path.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(path).into()
}
