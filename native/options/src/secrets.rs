//! Which names look like those of secrets.

use crate::words::{excerpt, list};

const BUILT_IN: [&str; 12] = [
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "token",
    "authorization",
    "credential",
    "apikey",
    "accesskey",
    "privatekey",
    "cookie",
];

/// A name is secret if it contains one of the words, whatever its case and its `_`, `-` and `.`.
#[derive(Debug)]
pub struct SecretNames {
    /// Each with its [`letter_set`].
    words: Vec<(String, u64)>,
}

impl Default for SecretNames {
    fn default() -> Self {
        SecretNames { words: BUILT_IN.map(|word| (word.to_owned(), letter_set(word))).into() }
    }
}

impl SecretNames {
    /// Adds the listed words to the built-in ones. `-word` takes one out, and `none` all.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut names = SecretNames::default();
        for item in list(text) {
            match squeeze(item) {
                word if word.is_empty() => return Err(format!("{} has no letter or digit", excerpt(item))),
                word if word == "none" => names.words.clear(),
                word if item.starts_with('-') => names.words.retain(|(known, _)| *known != word),
                word => names.words.push((word.clone(), letter_set(&word))),
            }
        }
        Ok(names)
    }

    pub fn matches(&self, name: &str) -> bool {
        self.has_word_in(&squeeze(name))
    }

    /// For methods such as `getApiKey` and `readPassword`, but not `allocTokenBuffer`.
    pub fn matches_accessor(&self, method: &str) -> bool {
        let letters = squeeze(method);
        match ["get", "set", "with"].iter().any(|verb| method.starts_with(verb)) {
            true => self.has_word_in(&letters),
            false => {
                self.words.iter().any(|(word, _)| letters.trim_end_matches('s').ends_with(word.trim_end_matches('s')))
            }
        }
    }

    /// For keys, which are tested at each call: the usual ASCII one takes no allocation. A text that merely mentions a
    /// secret, such as JSON or SQL, is no key.
    pub fn matches_key<Unit: Copy + Into<u16>>(&self, name: &[Unit]) -> bool {
        let (mut letters, mut length, mut is_ascii) = ([0; 128], 0, true);
        for unit in name.iter().map(|&unit| unit.into()) {
            match (u8::try_from(unit), letters.get_mut(length)) {
                (Ok(b'"' | b'\'' | b'{' | b'}' | b'<' | b'>' | b'=' | b',' | b';' | b'(' | b')'), _) => return false,
                (Ok(letter @ ..0x80), Some(next)) => {
                    *next = letter.to_ascii_lowercase();
                    length += usize::from(letter.is_ascii_alphanumeric());
                }
                _ => is_ascii = false,
            }
        }
        match str::from_utf8(&letters[..length]) {
            Ok(letters) if is_ascii => self.has_word_in(letters),
            _ => self.matches(&String::from_utf16_lossy(&name.iter().map(|&unit| unit.into()).collect::<Vec<_>>())),
        }
    }

    fn has_word_in(&self, letters: &str) -> bool {
        let present = letter_set(letters);
        self.words.iter().any(|(word, needed)| needed & !present == 0 && letters.contains(word))
    }
}

/// A bit for each byte of the text. Most names lack a letter of each word, which spares searching them.
fn letter_set(text: &str) -> u64 {
    text.bytes().fold(0, |set, byte| set | 1 << (byte % 64))
}

fn squeeze(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
