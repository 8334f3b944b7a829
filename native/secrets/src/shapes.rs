//! Secrets that can be told by their looks. Each function takes the start of a word.

use crate::text::{Span, Text, is_in_name, looks_made_up};
use crate::words::is_among;

/// How the keys of well-known services begin, and how many characters follow at least.
const KEY_PREFIXES: [(&str, usize); 27] = [
    ("AIza", 30),
    ("AKIA", 16),
    ("ASIA", 16),
    ("SG.", 20),
    ("dop_v1_", 20),
    ("gho_", 16),
    ("ghp_", 16),
    ("ghr_", 16),
    ("ghs_", 16),
    ("ghu_", 16),
    ("github_pat_", 16),
    ("glpat-", 16),
    ("hf_", 30),
    ("hvs.", 20),
    ("npm_", 30),
    ("pypi-Ag", 20),
    ("rk_live_", 4),
    ("rk_test_", 4),
    ("shpat_", 16),
    ("sk-", 20),
    ("sk_live_", 4),
    ("sk_test_", 4),
    ("whsec_", 8),
    ("xapp-", 10),
    ("xoxb-", 10),
    ("xoxp-", 10),
    ("ya29.", 20),
];
/// What follows `Bearer` in a sentence or a challenge.
const AFTER_BEARER: &str = "auth authentication bond bonds error is of prefix realm scheme token tokens";
/// How much of a web token may come before its first dot.
const LONGEST_HEADER: usize = 1024;

pub fn at(text: Text<'_>, start: usize) -> Option<Span> {
    match text.at(start) {
        b'2'..=b'6' => card_number(text, start),
        b'-' => private_key(text, start),
        b'B' | b'b' => credentials(text, start),
        b'e' => web_token(text, start),
        b'A' | b'S' | b'd' | b'g' | b'h' | b'n' | b'p' | b'r' | b's' | b'w' | b'x' | b'y' => service_key(text, start),
        _ => None,
    }
}

fn service_key(text: Text<'_>, start: usize) -> Option<Span> {
    let rest = text.from(start);
    // All but Amazon's and Google's have a sign among their first characters.
    let has_sign = rest.iter().take("github_".len()).any(|byte| b"_-.".contains(byte));
    let second = *rest.get(1).filter(|_| has_sign || rest[0] == b'A')?;
    let (prefix, least) =
        KEY_PREFIXES.iter().find(|(it, _)| it.as_bytes()[1] == second && rest.starts_with(it.as_bytes()))?;
    let belongs = |byte| is_in_name(byte) && (byte != b'.' || prefix.ends_with('.'));
    let body = start + prefix.len();
    let end = text.run_within(body, *least, belongs);
    let is_key = match *prefix {
        "AKIA" | "ASIA" => text.bytes[body..end].iter().all(u8::is_ascii_alphanumeric),
        // These also begin the names of settings.
        "SG." | "hf_" | "hvs." | "npm_" | "sk-" => {
            looks_made_up(&text.bytes[body..end]) || text.bytes[body..end].iter().all(u8::is_ascii_alphanumeric)
        }
        _ => true,
    };
    (is_key && end > body && (end - body == *least || text.is_cut_at(end))).then(|| start..text.run(end, belongs))
}

/// What follows the name of one of HTTP's schemes.
fn credentials(text: Text<'_>, start: usize) -> Option<Span> {
    let scheme = ["bearer ", "basic "].into_iter().find(|scheme| text.has(start, scheme))?;
    let start = text.run(start + scheme.len(), |byte| byte == b' ');
    let end = text.run(start, |byte| is_in_name(byte) || b"~+/".contains(&byte));
    let (word, padded) = (text.str(start..end).trim_end_matches('.'), text.run(end, |byte| byte == b'='));
    let is_secret = match scheme {
        "basic " => word.len() >= 4 && looks_made_up(word.as_bytes()),
        _ => !word.is_empty() && !is_among(word, AFTER_BEARER),
    };
    is_secret.then_some(start..padded)
}

/// It begins with `{"` in Base64.
fn web_token(text: Text<'_>, start: usize) -> Option<Span> {
    text.from(start).starts_with(b"eyJ").then_some(())?;
    let header = text.run_within(start, LONGEST_HEADER, |byte| is_in_name(byte) && byte != b'.');
    let has_payload = header - start >= 12 && text.at(header) == b'.' && is_in_name(text.at(header + 1));
    (has_payload || text.is_cut_at(header + 1)).then(|| start..text.run(header, is_in_name))
}

/// What lies between the first and the last line of one in PEM.
fn private_key(text: Text<'_>, start: usize) -> Option<Span> {
    text.has(start, "-----BEGIN ").then_some(())?;
    let label = text.run(start + "-----".len(), |byte| byte.is_ascii_alphanumeric() || byte == b' ');
    let body = text.run(label, |byte| byte == b'-');
    let end = || text.find(body, b"-----END").unwrap_or(text.bytes.len());
    text.str(start..label).contains("PRIVATE KEY").then(|| body..end())
}

/// In one piece or in groups, with an issuer's beginning, one of its lengths and the right check digit.
fn card_number(text: Text<'_>, start: usize) -> Option<Span> {
    let continues_number = b".,-".contains(&text.before(start)) && text.before(start.wrapping_sub(1)).is_ascii_digit();
    if continues_number && text.before(start) != b',' {
        return None;
    }
    let (mut digits, mut count, mut end) = ([0; 19], 0, start);
    loop {
        let group = end..text.run_within(end, digits.len() + 1, |byte| byte.is_ascii_digit());
        digits
            .get_mut(count..count + group.len())
            .filter(|_| group.len() >= 3)?
            .copy_from_slice(&text.bytes[group.clone()]);
        (count, end) = (count + group.len(), group.end);
        let is_last =
            !text.at(end).is_ascii_alphabetic() && (text.at(end) != b'.' || !text.at(end + 1).is_ascii_digit());
        if is_last && is_issued(&digits[..count]) && has_check_digit(&digits[..count]) {
            return Some(start..end);
        }
        b" -".contains(&text.at(end)).then_some(())?;
        end += 1;
    }
}

fn is_issued(digits: &[u8]) -> bool {
    matches!(
        (digits, digits.len()),
        ([b'4', ..], 13 | 16)
            | (
                [b'5', b'1'..=b'5', ..]
                    | [b'2', b'2'..=b'7', ..]
                    | [b'3', b'5', ..]
                    | [b'6', b'0' | b'2' | b'4' | b'5', ..],
                16
            )
            | ([b'3', b'4' | b'7', ..], 15)
            | ([b'3', b'0' | b'6' | b'8', ..], 14)
    )
}

/// By Luhn's rule.
fn has_check_digit(digits: &[u8]) -> bool {
    let weighted = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, by)| u32::from(digit - b'0') * by);
    weighted.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}
