//! Recorded text stays text: nothing in it can move a cursor, change a colour or reorder a line.

use std::borrow::Cow;
use std::fmt::Write;

fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200e}' | '\u{200f}' | '\u{61c}')
}

/// In a value it would pass for a space, or for nothing.
fn is_invisible(character: char) -> bool {
    character != ' ' && character.is_whitespace() && !character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn push_escaped(out: &mut String, character: char) {
    match character {
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        _ if is_unsafe(character) => push_unit(out, character as u16),
        _ => out.push(character),
    }
}

fn push_unit(out: &mut String, unit: u16) {
    let _ = write!(out, "\\u{unit:04x}");
}

/// For names and notes, which come from a tape like any value.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) || !text.contains(is_unsafe) {
        return text.into();
    }
    let mut out = String::new();
    text.chars().for_each(|character| push_escaped(&mut out, character));
    out.into()
}

/// With one space for each line break and the white space around it. That within a line may be a value's, and stays.
pub fn on_one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `most` characters, and `…` if there were more.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// As much of what a user typed as a message repeats.
pub fn excerpt(typed: &str) -> Cow<'_, str> {
    shortened(typed, 100)
}

/// Appends UTF-16 as it would stand in Java source between `quote`s, without the quotes themselves.
pub(crate) fn push_units(out: &mut String, units: &[u16], quote: Option<char>) {
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(character) if quote.is_some_and(|quote| character == quote || character == '\\') => {
                out.extend(['\\', character])
            }
            Ok(character) if quote.is_some() && is_invisible(character) => push_unit(out, character as u16),
            Ok(character) => push_escaped(out, character),
            Err(lone) => push_unit(out, lone.unpaired_surrogate()),
        }
    }
}

/// Drops half a surrogate pair that a cut has left at the end.
pub(crate) fn without_cut_pair(units: &[u16]) -> &[u16] {
    match units {
        [whole @ .., 0xd800..=0xdbff] => whole,
        _ => units,
    }
}

/// The bytes as UTF-16 if they are printable UTF-8. If `is_cut`, they may end within a character.
pub(crate) fn as_text(bytes: &[u8], is_cut: bool) -> Option<Vec<u16>> {
    let text = match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(error) if is_cut && error.error_len().is_none() => str::from_utf8(&bytes[..error.valid_up_to()]).ok()?,
        Err(_) => return None,
    };
    let is_printable = |character: char| !character.is_control() || "\n\r\t".contains(character);
    (!text.is_empty() && text.chars().all(is_printable)).then(|| text.encode_utf16().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_differ_in_white_space_read_differently() {
        let mut quoted = String::new();
        push_units(&mut quoted, &"1\u{202f}000  a\u{200b}b\t".encode_utf16().collect::<Vec<_>>(), Some('"'));
        assert_eq!(quoted, r"1\u202f000  a\u200bb\t");
        assert_eq!(on_one_line(" select 'a  b'\r\n\n    from t "), "select 'a  b' from t");
    }
}
