//! The password in an address: `scheme://user:password@host`, the same without a scheme, and Oracle's `user/password@host`.

use crate::text::{Span, Text, is_in_name, looks_made_up};
use crate::words::is_among;

const LONGEST_LOGIN: usize = 300;
const SHORTEST_TOKEN: usize = 20;
/// These are followed by a colon and `user@host`.
const SCHEMES_WITHOUT_SLASHES: &str = "acct bcc cc email from git mailto scp sip sips smtp ssh thin to user xmpp";

fn is_in_address(byte: u8) -> bool {
    byte > b' ' && !b"\"<>".contains(&byte)
}

/// Takes the place of a colon. People leave `/`, `#` and `@` in a password unescaped.
pub fn after_scheme(text: Text<'_>, colon: usize) -> Option<Span> {
    text.has(colon, "://").then_some(())?;
    let user_end = text.run_within(colon + 3, LONGEST_LOGIN, |byte| is_in_address(byte) && !b":/?#[;,".contains(&byte));
    // A token may stand in the user's place.
    let user = colon + 3..text.run_within(colon + 3, LONGEST_LOGIN, is_in_name);
    if text.at(user.end) == b'@' && user.len() >= SHORTEST_TOKEN && looks_made_up(&text.bytes[user.clone()]) {
        return Some(user);
    }
    let start = (text.at(user_end) == b':').then_some(user_end + 1)?;
    let digits_end = text.run(start, |byte| byte.is_ascii_digit());
    let is_port =
        digits_end - start <= 5 && (b"/?#;,:)]".contains(&text.at(digits_end)) || !is_in_address(text.at(digits_end)));
    if is_port && digits_end > start {
        return None;
    }
    let first_at = text.run_within(start, LONGEST_LOGIN, |byte| is_in_address(byte) && byte != b'@');
    if text.at(first_at) != b'@' {
        return text.is_cut_at(first_at).then_some(start..first_at);
    }
    let authority_end = text.run(first_at, |byte| is_in_address(byte) && !b"/?#;,".contains(&byte));
    Some(start..first_at + memchr::memrchr(b'@', &text.bytes[first_at..authority_end])?)
}

/// Takes the place of an `@`.
pub fn before_host(text: Text<'_>, at: usize) -> Option<Span> {
    let login = text.run_back(at, LONGEST_LOGIN, |byte| is_in_address(byte) && !b"'=,;([{".contains(&byte));
    let separator = |byte| memchr::memchr(byte, &text.bytes[login..at]).map(|index| login + index);
    if text.has(login, "jdbc:oracle:") {
        return Some(separator(b'/')? + 1..at);
    }
    let (colon, host) = (separator(b':')?, text.str(at + 1..text.run_within(at + 1, LONGEST_LOGIN, is_in_name)));
    let user = text.str(login..colon);
    let is_user =
        user.contains(char::is_alphabetic) && user.bytes().all(is_in_name) && !is_among(user, SCHEMES_WITHOUT_SLASHES);
    // An object's identity and an image's digest follow an `@` too.
    let is_identity = host.len() >= 4 && host.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_host = host.starts_with(|first: char| first.is_ascii_alphanumeric()) && !is_identity && host != "sha256";
    let is_version = host.matches('.').count() < 3 && host.starts_with(|first: char| first.is_ascii_digit());
    (is_user && is_host && !is_version && text.at(colon + 1) != b'/').then_some(colon + 1..at)
}
