//! A value that follows its name within a text: in a query string, JSON, XML, YAML, a header, a command line, or what
//! `toString` gave.

use crate::text::{Span, Text, is_in_name, looks_made_up};
use crate::words::is_among;
use crate::{Secrecy, SecretNames};

const LONGEST_NAME: usize = SecretNames::LONGEST_KEY;
/// What stands in the place of a value.
const STAND_INS: [&str; 9] = ["${", "#{", "{{", "{}", "%s", "***", "<redacted>", "[PROTECTED]", "[REDACTED]"];

/// What comes before a name, which tells where its value ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    /// The value may have spaces in it.
    Line,
    /// The same, within brackets or after a comma or a semicolon.
    List,
    /// A sentence, a command line or an address.
    Words,
}

/// Takes the place of an `=` or a `:`.
pub fn after_sign(names: &SecretNames, text: Text<'_>, sign: usize) -> Option<Span> {
    let quotes_end = text.run_back(sign, 20, |byte| byte == b' ');
    let name_end = text.run_back(quotes_end, 4, |byte| b"\"'\\]".contains(&byte));
    let name = text.run_back(name_end, LONGEST_NAME, is_in_name)..name_end;
    let is_value = name.len() == "value".len() && text.has(name.start, "value");
    let secrecy =
        if is_value { of_word_before(names, text, name.start) } else { names.of_key(&text.bytes[name.clone()]) };
    (secrecy != Secrecy::None).then_some(())?;
    // Not `==`, `::`, `://`, nor the port of a host called `auth`.
    let is_colon = text.at(sign) == b':';
    if text.at(sign + 1) == text.at(sign)
        || is_colon && (text.has(sign, "://") || b"/@".contains(&text.before(name.start)))
    {
        return None;
    }
    let start = text.run(sign + 1 + usize::from(text.has(sign, "=>")), |byte| byte == b' ' || byte == b'\t');
    let setting = if name_end < quotes_end { Setting::List } else { setting_of(text, name.start) };
    let value = match quoted(text, start) {
        _ if is_stand_in(text, start) => return None,
        Some(value) => value,
        None if text.at(start) == b'[' => start + 1..closing_bracket(text, start),
        None if is_object(text, start) || is_call(text, start) => return None,
        None if is_colon && setting == Setting::Line && b"|>".contains(&text.at(start)) => {
            block(text, start, name.start)
        }
        // A header's value has names of its own.
        None if is_colon && setting == Setting::Line => start..text.run(start, is_in_line),
        None => start..end_of_value(text, start, setting, is_colon),
    };
    let word = text.str(value.clone());
    let is_count = !secrecy.hides_numbers() && value.start == start && word.parse::<f64>().is_ok();
    let is_word = value.len() < 8 || !looks_made_up(&text.bytes[value.clone()]);
    let is_parsers = is_colon && setting == Setting::Words && text.str(name).eq_ignore_ascii_case("token") && is_word;
    let is_absent = value.start == start && is_among(word, "null true false enabled disabled required ?")
        || is_stand_in(text, value.start);
    (!is_count && !is_parsers && !is_absent).then_some(value)
}

/// Takes the place of a `>`.
pub fn in_element(names: &SecretNames, text: Text<'_>, tag_end: usize) -> Option<Span> {
    let tag = text.run_back(tag_end, 2 * LONGEST_NAME, |byte| !b"<>".contains(&byte));
    let name = tag..text.run(tag, |byte| is_in_name(byte) || byte == b':');
    let is_secret = || names.of_key(&text.bytes[name]).max(of_word_before(names, text, tag_end)) != Secrecy::None;
    (text.before(tag) == b'<' && text.at(tag) != b'/' && is_secret()).then_some(())?;
    let value = match text.has(tag_end, "><![CDATA[") {
        true => tag_end + 1..text.find(tag_end, b"]]>").map_or(text.bytes.len(), |end| end + 3),
        false => tag_end + 1..text.run(tag_end + 1, |byte| byte != b'<'),
    };
    let is_closed = text.has(value.end, "</") || text.is_cut_at(value.end + 1);
    let is_blank = text.bytes[value.clone()].trim_ascii().is_empty();
    (is_closed && !is_blank && !is_stand_in(text, value.start)).then_some(value)
}

/// Takes the start of a word such as `--password`.
pub fn after_flag(names: &SecretNames, text: Text<'_>, flag: usize) -> Option<Span> {
    let flag_end = text.run_within(flag, LONGEST_NAME, is_in_name);
    let start = text.run(flag_end, |byte| b" ,".contains(&byte));
    let is_flag = !is_in_name(text.before(flag)) && start > flag_end && text.at(start) != b'-';
    (is_flag && names.of_key(&text.bytes[flag..flag_end]) != Secrecy::None).then_some(())?;
    // Among the items of a list's text, a comma ends it.
    let is_listed = text.at(flag_end) == b',';
    let end = || text.run(start, |byte| byte > b' ' && !(is_listed && b",]".contains(&byte)));
    quoted(text, start).or_else(|| Some(start..end()))
}

/// As in `name="password" value="…"` and `<entry key="password">…`.
fn of_word_before(names: &SecretNames, text: Text<'_>, at: usize) -> Secrecy {
    let end = text.run_back(at, 40, |byte| byte.is_ascii_whitespace() || b"\"'\\,:{".contains(&byte));
    let is_apart = text.bytes[end..at].iter().any(|byte| *byte != b' ');
    if is_apart { names.of_key(&text.bytes[text.run_back(end, LONGEST_NAME, is_in_name)..end]) } else { Secrecy::None }
}

/// In source code: `token = request.header(name)`.
fn is_call(text: Text<'_>, start: usize) -> bool {
    let end = text.run_within(start, LONGEST_NAME, |byte| byte.is_ascii_alphabetic() || b"._".contains(&byte));
    text.has(start.wrapping_sub(3), " = ") && end > start && text.at(end) == b'('
}

/// In YAML: the lines after this one that are indented further than its name.
fn block(text: Text<'_>, start: usize, name: usize) -> Span {
    let indent = name - text.run_back(name, usize::MAX, |byte| byte != b'\n');
    let next_line = |end: usize| text.run(end, |byte| b"\r\n".contains(&byte));
    let mut end = text.run(start, is_in_line);
    while text.run(next_line(end), |byte| byte == b' ') - next_line(end) > indent {
        end = text.run(next_line(end), is_in_line);
    }
    start..end
}

fn is_in_line(byte: u8) -> bool {
    !b"\r\n\0".contains(&byte)
}

fn is_stand_in(text: Text<'_>, start: usize) -> bool {
    STAND_INS.iter().any(|it| text.has(start, it))
}

fn setting_of(text: Text<'_>, name: usize) -> Setting {
    match text.before(text.run_back(name, LONGEST_NAME, |byte| b" \t".contains(&byte))) {
        _ if text.at(name) == b'-' => Setting::Words,
        0 | b'\r' | b'\n' | b'-' => Setting::Line,
        b',' | b';' | b'(' | b'[' | b'{' => Setting::List,
        _ => Setting::Words,
    }
}

/// What lies between quotes. In JSON within JSON they are escaped themselves.
fn quoted(text: Text<'_>, start: usize) -> Option<Span> {
    let backslashes = text.run_within(start, 3, |byte| byte == b'\\') - start;
    let quote = Some(text.at(start + backslashes)).filter(|byte| b"\"'".contains(byte))?;
    let first = start + backslashes + 1;
    let escapes = |at: usize| at - text.run_back(at, at - first, |byte| byte == b'\\');
    let closes = |&at: &usize| text.at(at) == quote && escapes(at) % (2 * backslashes + 2) == backslashes;
    Some(first..(first..text.bytes.len()).find(closes).map_or(text.bytes.len(), |end| end - backslashes))
}

/// Such as `{"user": …` or `Token[kind=…`, whose parts are judged by their own names.
fn is_object(text: Text<'_>, start: usize) -> bool {
    let bracket = text.run_within(start, LONGEST_NAME, is_in_name);
    let first = text.run(bracket + 1, |byte| byte.is_ascii_whitespace());
    let has_name =
        b"\"\\".contains(&text.at(first)) || text.at(text.run_within(first, LONGEST_NAME, is_in_name)) == b'=';
    b"[{(".contains(&text.at(bracket)) && has_name
}

fn closing_bracket(text: Text<'_>, opening: usize) -> usize {
    let (mut at, mut depth) = (opening, 0);
    while at < text.bytes.len() {
        depth += i32::from(text.at(at) == b'[') - i32::from(text.at(at) == b']');
        if depth == 0 {
            break;
        }
        at = quoted(text, at).filter(|_| text.at(at) == b'"').map_or(at, |item| item.end) + 1;
    }
    at.min(text.bytes.len())
}

/// A value without quotes may itself have any of the signs that end one. So only what follows a sign tells.
fn end_of_value(text: Text<'_>, start: usize, setting: Setting, is_colon: bool) -> usize {
    let is_name_at = |at: usize| {
        let name = text.run_within(at, 20, |byte| byte.is_ascii_whitespace());
        let end = text.run_within(name, LONGEST_NAME, |byte| is_in_name(byte) || is_colon && b"\"'\\".contains(&byte));
        end > name && text.at(end) == if is_colon { b':' } else { b'=' }
    };
    let is_last = |at: usize| text.at(at) <= b' ' || b",;)]}>".contains(&text.at(at));
    let ends = |&at: &usize| match text.at(at) {
        b'&' | b';' | b',' => is_name_at(at + 1) || text.has(at, "&amp;") || !is_in_line(text.at(at + 1)),
        b' ' | b'\t' => setting == Setting::Words || is_name_at(at + 1),
        b')' | b']' | b'}' => setting != Setting::Line && is_last(at + 1),
        b'"' | b'\'' => setting == Setting::Words && is_last(at + 1),
        byte => !is_in_line(byte),
    };
    (start..text.bytes.len()).find(ends).unwrap_or(text.bytes.len())
}
