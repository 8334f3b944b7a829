//! Which names look like those of secrets.

use crate::values::list;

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
    words: Vec<String>,
}

impl Default for SecretNames {
    fn default() -> Self {
        SecretNames { words: BUILT_IN.map(String::from).into() }
    }
}

impl SecretNames {
    /// Adds the listed words to the built-in ones. `-word` takes one out, and `none` all.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut names = SecretNames::default();
        for item in list(text) {
            match squeeze(item) {
                word if word.is_empty() => return Err(format!("{item} has no letter or digit")),
                word if word == "none" => names.words.clear(),
                word if item.starts_with('-') => names.words.retain(|known| *known != word),
                word => names.words.push(word),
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
            false => self.words.iter().any(|word| letters.trim_end_matches('s').ends_with(word.trim_end_matches('s'))),
        }
    }

    /// For keys, which are tested at each call: the usual ASCII one takes no allocation. A text that merely mentions a
    /// secret, such as JSON or SQL, is no key.
    pub fn matches_utf16(&self, name: &[u16]) -> bool {
        if name.iter().any(|&unit| unit < 0x80 && b"\"'{}<>=,;()".contains(&(unit as u8))) {
            return false;
        }
        let mut letters = [0; 128];
        if name.len() > letters.len() || name.iter().any(|&unit| unit >= 0x80) {
            return self.matches(&String::from_utf16_lossy(name));
        }
        let mut length = 0;
        for letter in name.iter().map(|&unit| unit as u8).filter(u8::is_ascii_alphanumeric) {
            letters[length] = letter.to_ascii_lowercase();
            length += 1;
        }
        str::from_utf8(&letters[..length]).is_ok_and(|letters| self.has_word_in(letters))
    }

    fn has_word_in(&self, letters: &str) -> bool {
        self.words.iter().any(|word| letters.contains(word))
    }
}

fn squeeze(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
