//! Option values as people type them. Each error completes "NAME=VALUE is ignored: …".

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::near_miss::nearest;

/// Strips the spaces and quotes that shells, properties files and build scripts leave around a value.
pub(crate) fn unquoted(text: &str) -> &str {
    let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    quoted.map_or(text, str::trim)
}

/// As much of a mistaken value as a message repeats.
pub fn excerpt(typed: &str) -> String {
    let mut characters = typed.chars();
    let start: String = characters.by_ref().take(100).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

pub(crate) fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(unquoted).filter(|item| !item.is_empty())
}

pub(crate) fn is_none(text: &str) -> bool {
    ["none", "off", "false", "no", "unlimited"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(crate) fn switch(text: &str) -> Result<bool, String> {
    const WORDS: [(&str, bool); 6] =
        [("true", true), ("false", false), ("on", true), ("off", false), ("yes", true), ("no", false)];
    match text {
        "" | "1" => Ok(true),
        "0" => Ok(false),
        _ => choice(text, &WORDS),
    }
}

pub(crate) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
    chosen.map(|(_, value)| *value).ok_or_else(|| did_you_mean(text, choices.iter().map(|(word, _)| *word)))
}

pub(crate) fn did_you_mean<'a>(text: &str, words: impl Iterator<Item = &'a str>) -> String {
    format!("did you mean {}?", nearest(text, words).unwrap_or_default())
}

/// Such as `5000`, `5,000` or `5k`.
pub(crate) fn count(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = scaled(text, &[(&[""], 1.0), (&["k"], 1e3), (&["m"], 1e6), (&["g", "b"], 1e9)]);
    let count = number.filter(|number| number.fract() == 0.0).map(|number| number as u64);
    count.filter(|count| range.contains(count)).ok_or_else(|| match range.into_inner() {
        (least, u64::MAX) => format!("expected a whole number of at least {least}"),
        (least, most) => format!("expected a whole number from {least} to {most}"),
    })
}

/// A count of at least one, or `none`.
pub(crate) fn limit(text: &str) -> Result<Option<u64>, String> {
    if is_none(text) { Ok(None) } else { count(text, 1..=u64::MAX).map(Some).map_err(|error| error + ", or none") }
}

/// A size of at least 4 KiB, or `none`.
pub(crate) fn size(text: &str) -> Result<u64, String> {
    let bytes = if is_none(text) { Some(u64::MAX) } else { bytes(text).filter(|&bytes| bytes >= 4096) };
    bytes.ok_or_else(|| "expected a size of at least 4k, such as 50m or 2GB".to_owned())
}

/// Such as `50m`, `50MB` or `1.5 GiB`. All units are powers of 1024, as in `-Xmx`.
pub(crate) fn bytes(text: &str) -> Option<u64> {
    const UNITS: [(&[&str], f64); 5] = [
        (&["", "b", "bytes"], 1.0),
        (&["k", "kb", "kib"], (1u64 << 10) as f64),
        (&["m", "mb", "mib"], (1u64 << 20) as f64),
        (&["g", "gb", "gib"], (1u64 << 30) as f64),
        (&["t", "tb", "tib"], (1u64 << 40) as f64),
    ];
    scaled(text, &UNITS).map(|bytes| bytes as u64)
}

/// Such as `200ms`, `1.5 s`, `1h30m` or `PT10M`. A number alone is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    const UNITS: [(&[&str], f64); 7] = [
        (&["ns", "nanos"], 1.0),
        (&["us", "µs", "μs", "micros"], 1e3),
        (&["ms", "msec", "millis", "milliseconds"], 1e6),
        (&["", "s", "sec", "secs", "second", "seconds"], 1e9),
        (&["m", "min", "mins", "minute", "minutes"], 60e9),
        (&["h", "hr", "hrs", "hour", "hours"], 3600e9),
        (&["d", "day", "days"], 86_400e9),
    ];
    let text = unquoted(text).to_lowercase();
    let mut rest = text.strip_prefix("pt").unwrap_or(&text);
    let mut total_ns = (!rest.is_empty()).then_some(0.0);
    while let Some(so_far) = total_ns.filter(|_| !rest.is_empty()) {
        let unit = rest.find(char::is_alphabetic);
        let end = unit.and_then(|unit| rest[unit..].find(|it: char| it.is_ascii_digit()).map(|at| unit + at));
        let (part, after) = rest.split_at(end.unwrap_or(rest.len()));
        // The 30 of `1m30` could be anything.
        let is_clear = unit.is_some() || part.len() == text.len();
        (total_ns, rest) = (scaled(part, &UNITS).filter(|_| is_clear).map(|ns| so_far + ns), after);
    }
    let duration = total_ns.filter(|ns| *ns < 1e18).map(|ns| Duration::from_nanos(ns.round() as u64));
    duration.ok_or_else(|| "expected seconds or a time, such as 30, 200ms or 5m".to_owned())
}

/// For times that are usually short, where `200` would be meant as milliseconds.
pub(crate) fn time_with_unit(text: &str) -> Result<Duration, String> {
    let time = duration(text).ok().filter(|time| time.is_zero() || text.contains(char::is_alphabetic));
    time.ok_or_else(|| "expected a time with a unit, such as 1ms or 500us".to_owned())
}

/// A time of more than zero, or nothing for zero and `none`.
pub(crate) fn optional(text: &str, parse: fn(&str) -> Result<Duration, String>) -> Result<Option<Duration>, String> {
    if is_none(text) { Ok(None) } else { parse(text).map(|time| Some(time).filter(|time| !time.is_zero())) }
}

fn scaled(text: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(names, _)| names.contains(&unit))?;
    // Only groups of three follow a separator, so that the decimal comma of `1,5g` is refused and not read as 15.
    let mut groups = digits.trim().split([',', '_', ' ']);
    let first = groups.next()?.to_owned();
    let digits = groups.try_fold(first, |digits, group| (group.len() == 3).then(|| digits + group))?;
    digits.parse::<f64>().ok().filter(|number| number.is_sign_positive()).map(|number| number * factor)
}
