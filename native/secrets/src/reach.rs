//! How far a hidden text is hunted. A word that was a parser's `token` once must not vanish from every query and message.

use crate::Secrecy;
use crate::memory::Reach;

/// A shorter word is too often part of a sentence.
const SHORTEST_WORD_IN_TEXT: usize = 16;

/// Nothing for one that is not to be remembered.
pub fn of(secret: &[u8], secrecy: Secrecy) -> Option<Reach> {
    let has = |signs: &[u8]| secret.iter().any(|byte| signs.contains(byte));
    if secrecy > Secrecy::Doubtful {
        let is_short_word = secret.len() < SHORTEST_WORD_IN_TEXT && secret.iter().all(u8::is_ascii_alphabetic);
        return Some(if is_short_word { Reach::Alone } else { Reach::Anywhere });
    }
    let has_digit = secret.iter().any(u8::is_ascii_digit);
    let is_camel_case = secret.windows(3).any(|it| matches!(it, [b'a'..=b'z', b'A'..=b'Z', b'a'..=b'z']));
    match has_digit {
        _ if has(b" \t\n.,;:()<>[]{}") => None,
        true if secret.len() >= SHORTEST_WORD_IN_TEXT => Some(Reach::Anywhere),
        false if is_camel_case && secret.len() < 2 * SHORTEST_WORD_IN_TEXT || has(b"/") => None,
        _ => Some(Reach::Alone),
    }
}

/// For a value that follows a secret's name within a text. That text may be source code or a sentence.
pub fn secrecy_of_found(secret: &[u8]) -> Secrecy {
    let is_made_up =
        secret.iter().any(|it| it.is_ascii_digit() || b"!#%&*+@^~".contains(it)) && !secret.contains(&b'(');
    if is_made_up { Secrecy::Whole } else { Secrecy::Doubtful }
}
