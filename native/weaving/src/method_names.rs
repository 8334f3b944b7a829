//! What a method was called in its source, as far as the JVM's name alone tells.

use std::borrow::Cow;

/// Five bytes in Base64.
const HASH_LENGTH: usize = 7;
/// Its last digit has two bits of padding.
const LAST_OF_HASH: &[u8] = b"AEIMQUYcgkosw048";

/// For a method that may have no site, which would know.
pub fn likely_source_name(method: &str) -> Cow<'_, str> {
    without_hash(without_specialisation(method))
}

/// Scala adds the likes of `$mcII$sp` to the copy of a method that takes primitives.
pub fn without_specialisation(method: &str) -> &str {
    let Some((generic, types)) = method.strip_suffix("$sp").and_then(|rest| rest.rsplit_once("$m")) else {
        return method;
    };
    if types.contains('c') && types.chars().all(|letter| "cZBSCIJFDVL".contains(letter)) { generic } else { method }
}

/// Kotlin adds `-impl` or a hash, before any part that begins with a `$`.
pub fn without_hash(method: &str) -> Cow<'_, str> {
    let (name, rest) = method.split_at(method.find('$').unwrap_or(method.len()));
    let hashed = || Some(&name[..name.len() - hash_in(name)?.len() - 1]);
    match name.strip_suffix("-impl").or_else(hashed).filter(|plain| !plain.is_empty()) {
        Some(plain) => format!("{plain}{rest}").into(),
        None => method.into(),
    }
}

pub fn hash_in(method: &str) -> Option<&str> {
    let name = method.split('$').next()?;
    let (_, suffix) = name.split_at_checked(name.len().checked_sub(HASH_LENGTH + 1)?)?;
    suffix.strip_prefix('-').filter(|hash| is_hash(hash.as_bytes()))
}

/// One in some hundreds reads as a word, and is taken for the end of a name in backticks.
fn is_hash(text: &[u8]) -> bool {
    text.iter().all(|digit| digit.is_ascii_alphanumeric() || b"-_".contains(digit))
        && text.last().is_some_and(|last| LAST_OF_HASH.contains(last))
        && !text[1..].iter().all(u8::is_ascii_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_compilers_add_is_taken_off() {
        for (jvm, source) in [
            ("total-LEdSr-M", "total"),
            ("plus-impl", "plus"),
            ("load-mPSJhXU$suspendImpl", "load$suspendImpl"),
            ("apply$mcII$sp", "apply"),
            ("map$mIcJ$sp", "map"),
        ] {
            assert_eq!(likely_source_name(jvm), source);
        }
    }

    #[test]
    fn what_people_write_stays() {
        for name in ["returns non-numeric", "is non-Numeric", "reads UTF-8 files", "größe-ändern", "-impl", "a$my$sp"]
        {
            assert_eq!(likely_source_name(name), name);
        }
    }
}
