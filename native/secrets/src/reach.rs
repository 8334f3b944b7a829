//! How far a hidden text is hunted. A word that was a parser's `token` once must not vanish from every query and message.

use crate::Secrecy;
use crate::memory::Reach;

/// A shorter word is too often part of a sentence.
const SHORTEST_WORD_IN_TEXT: usize = 16;

/// Nothing for one that is not to be remembered by its content.
pub fn of(secret: &[u8], secrecy: Secrecy) -> Option<Reach> {
    let (has, is_long) =
        (|signs: &[u8]| secret.iter().any(|byte| signs.contains(byte)), secret.len() >= SHORTEST_WORD_IN_TEXT);
    let is_made_up = || is_long && secret.iter().any(u8::is_ascii_digit) && !has(b" \t\n(<[{");
    let reads_as_code = || {
        let is_camel_case = secret.windows(3).any(|it| matches!(it, [b'a'..=b'z', b'A'..=b'Z', b'a'..=b'z']));
        has(b" \t\n.,;:/()<>[]{}") || is_camel_case && !secret.iter().any(u8::is_ascii_digit)
    };
    let is_word = !is_long && secret.iter().all(u8::is_ascii_alphabetic);
    match secrecy {
        Secrecy::OfText | Secrecy::Whole => Some(if is_word { Reach::Alone } else { Reach::Anywhere }),
        _ if is_made_up() => Some(Reach::Anywhere),
        _ if is_word || has(b" ") || secrecy == Secrecy::DoubtfulText && reads_as_code() => None,
        _ => Some(Reach::Alone),
    }
}

/// For a value that follows a secret's name within a text. That text may be source code or a sentence.
pub fn secrecy_of_found(secret: &[u8]) -> Secrecy {
    let is_made_up =
        secret.iter().any(|it| it.is_ascii_digit() || b"!#%&*+@^~".contains(it)) && !secret.contains(&b'(');
    if is_made_up { Secrecy::Whole } else { Secrecy::DoubtfulText }
}
