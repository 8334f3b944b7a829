//! The notations in which a JVM is given flags besides its command line: variables, and the launcher's `@` files.

use std::ffi::{OsStr, OsString};
use std::process::Command;

/// Every JVM reads it, before its command line.
pub const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
/// The `java` launcher puts it before its arguments, since JDK 9.
pub const LAUNCHER_OPTIONS: &str = "JDK_JAVA_OPTIONS";
/// HotSpot reads it after its command line.
pub const OVERRIDING_OPTIONS: &str = "_JAVA_OPTIONS";

/// Before the path of a file of flags.
pub const OPTIONS_FILE: &str = "-XX:VMOptionsFile=";

pub fn append(command: &mut Command, variable: &str, flags: &[OsString]) {
    let set = command.get_envs().find(|(name, _)| *name == variable).and_then(|(_, value)| value.map(OsStr::to_owned));
    let earlier = set.or_else(|| std::env::var_os(variable));
    let all: Vec<_> = earlier.into_iter().chain(flags.iter().map(|flag| quoted(flag))).collect();
    command.env(variable, all.join(OsStr::new(" ")));
}

/// A variable has quotes of either kind, and no escapes.
fn quoted(flag: &OsStr) -> OsString {
    let text = flag.to_string_lossy();
    if text.contains(|character: char| character.is_whitespace() || "'\"".contains(character)) {
        format!("'{}'", text.replace('\'', r#"'"'"'"#)).into()
    } else {
        flag.to_owned()
    }
}

pub struct Word {
    pub text: String,
    /// The offset of the byte after it.
    pub end: usize,
}

pub fn words_of_variable(variable: &str) -> Vec<Word> {
    words(std::env::var_os(variable).unwrap_or_default().as_encoded_bytes(), false)
}

pub fn words_of_environment() -> impl Iterator<Item = Word> {
    [TOOL_OPTIONS, LAUNCHER_OPTIONS, OVERRIDING_OPTIONS].into_iter().flat_map(words_of_variable)
}

/// The arguments and the environment's flags, with the words of each file in its place.
pub fn all_with(arguments: &[String]) -> Vec<String> {
    let expand = |flag: String, start: &str| match flag.strip_prefix(start).and_then(read) {
        Some(content) => words(&content, start == "@").into_iter().map(|word| word.text).collect(),
        None => vec![flag],
    };
    let given = words_of_environment().map(|word| word.text).chain(arguments.iter().cloned());
    given.flat_map(|flag| expand(flag, "@")).flat_map(|flag| expand(flag, OPTIONS_FILE)).collect()
}

/// A pipe is left unread, since the JVM would then find it empty.
pub fn read(path: &str) -> Option<Vec<u8>> {
    std::fs::metadata(path).ok().filter(|metadata| metadata.is_file()).and_then(|_| std::fs::read(path).ok())
}

/// An `@` file also has comments, and escapes within quotes, which end with their line.
pub fn words(source: &[u8], is_argument_file: bool) -> Vec<Word> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut bytes = source.iter().copied().enumerate().peekable();
    let mut finish = |word: Option<Vec<u8>>, end| {
        words.extend(word.map(|word| Word { text: String::from_utf8_lossy(&word).into_owned(), end }));
    };
    while let Some((offset, byte)) = bytes.next() {
        match (byte, quote) {
            (b'\n' | b'\r', Some(_)) if is_argument_file => {
                quote = None;
                finish(word.take(), offset);
            }
            (b'\\', Some(_)) if is_argument_file => match bytes.next() {
                Some((_, b'\n' | b'\r')) => while bytes.next_if(|(_, next)| next.is_ascii_whitespace()).is_some() {},
                escaped => word.get_or_insert_default().extend(escaped.map(|(_, byte)| byte)),
            },
            (b'#', None) if is_argument_file => {
                word = None;
                while bytes.next_if(|(_, next)| !matches!(next, b'\n' | b'\r')).is_some() {}
            }
            (b'"' | b'\'', None) => quote = Some(byte),
            (_, Some(opening)) if byte == opening => quote = None,
            (_, None) if byte.is_ascii_whitespace() => finish(word.take(), offset),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    finish(word, source.len());
    words
}
