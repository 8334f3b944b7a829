//! Words, lists and switches as people type them. Each error completes "NAME=VALUE is ignored: …".

use strsim::osa_distance;

/// Strips the spaces and quotes that shells, properties files and build scripts leave around a value.
pub(crate) fn unquoted(text: &str) -> &str {
    let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    quoted.map_or(text, str::trim)
}

/// As much of a mistaken value as a message repeats.
pub fn excerpt(typed: &str) -> String {
    let mut characters = typed.chars();
    let start: String = characters.by_ref().take(100).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

pub(crate) fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(unquoted).filter(|item| !item.is_empty())
}

pub(crate) fn is_none(text: &str) -> bool {
    ["none", "off", "false", "no", "unlimited"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(crate) fn switch(text: &str) -> Result<bool, String> {
    const WORDS: [(&str, bool); 6] =
        [("true", true), ("false", false), ("on", true), ("off", false), ("yes", true), ("no", false)];
    match text {
        "" | "1" => Ok(true),
        "0" => Ok(false),
        _ => choice(text, &WORDS),
    }
}

pub(crate) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
    chosen.map(|(_, value)| *value).ok_or_else(|| did_you_mean(text, choices.iter().map(|(word, _)| *word)))
}

pub(crate) fn did_you_mean<'a>(text: &str, words: impl Iterator<Item = &'a str>) -> String {
    format!("did you mean {}?", nearest(text, words).unwrap_or_default())
}

/// The choice nearest to what was typed.
pub(crate) fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    // A shortened name, such as `max-string-length`, counts as one slip.
    let distance =
        |choice: &str| osa_distance(&typed, choice).min(if choice.contains(&typed) { 1 } else { usize::MAX });
    choices.into_iter().min_by_key(|choice| (distance(&choice.to_lowercase()), choice.len()))
}
