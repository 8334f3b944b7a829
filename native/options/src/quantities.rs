//! The one grammar of counts, sizes and durations. Each error says what was expected.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::words::{is_none, unquoted};

/// Each with its names.
type Units = [(&'static [&'static str], u64)];

const COUNTS: &Units = &[(&[""], 1), (&["k"], 1000), (&["m"], 1_000_000), (&["g", "b"], 1_000_000_000)];
const BYTES: &Units = &[
    (&["", "b", "bytes"], 1),
    (&["k", "kb", "kib"], 1 << 10),
    (&["m", "mb", "mib"], 1 << 20),
    (&["g", "gb", "gib"], 1 << 30),
    (&["t", "tb", "tib"], 1 << 40),
];
const SECOND_NS: u64 = 1_000_000_000;
const NANOSECONDS: &Units = &[
    (&["ns", "nanos"], 1),
    (&["us", "µs", "μs", "micros"], 1000),
    (&["ms", "msec", "millis", "milliseconds"], 1_000_000),
    (&["", "s", "sec", "secs", "second", "seconds"], SECOND_NS),
    (&["m", "min", "mins", "minute", "minutes"], 60 * SECOND_NS),
    (&["h", "hr", "hrs", "hour", "hours"], 3600 * SECOND_NS),
    (&["d", "day", "days"], 86_400 * SECOND_NS),
];
/// Some 30 years, which can be added to any time of today.
const LONGEST_NS: u64 = SECOND_NS * SECOND_NS;

/// Such as `5000`, `5,000` or `5k`.
pub fn count(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    refuse_unclear_dot(text)?;
    let count = scaled(text, COUNTS).filter(|it| it.is_exact).map(|it| it.rounded);
    count.filter(|count| range.contains(count)).ok_or_else(|| match range.into_inner() {
        (0, u64::MAX) => "expected a whole number, such as 5000 or 5k".to_owned(),
        (least, u64::MAX) => format!("expected a whole number of at least {least}"),
        (least, most) => format!("expected a whole number from {least} to {most}"),
    })
}

/// A count of at least one, or `none`.
pub(crate) fn limit(text: &str) -> Result<Option<u64>, String> {
    refuse_unclear_dot(text)?;
    if is_none(text) { Ok(None) } else { count(text, 1..=u64::MAX).map(Some).map_err(|error| error + ", or none") }
}

/// A size of at least 4 KiB, or `none`.
pub(crate) fn size(text: &str) -> Result<u64, String> {
    refuse_unclear_dot(text)?;
    let bytes = if is_none(text) { Some(u64::MAX) } else { bytes(text).filter(|&bytes| bytes >= 4096) };
    bytes.ok_or_else(|| "expected a size of at least 4k, such as 50m or 2GB".to_owned())
}

/// Such as `50m`, `50MB` or `1.5 GiB`. All units are powers of 1024, as in `-Xmx`.
pub(crate) fn bytes(text: &str) -> Option<u64> {
    scaled(text, BYTES).map(|it| it.rounded)
}

/// Such as `200ms`, `1.5 s`, `1h30m` or `PT10M`. A number alone is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    refuse_unclear_dot(text)?;
    let text = unquoted(text).to_lowercase();
    let mut rest = text.strip_prefix("pt").unwrap_or(&text);
    let mut total_ns = (!rest.is_empty()).then_some(0u64);
    while let Some(so_far) = total_ns.filter(|_| !rest.is_empty()) {
        let unit = rest.find(char::is_alphabetic);
        let end = unit.and_then(|unit| rest[unit..].find(|it: char| it.is_ascii_digit()).map(|at| unit + at));
        let (part, after) = rest.split_at(end.unwrap_or(rest.len()));
        // The 30 of `1m30` could be anything.
        let is_clear = unit.is_some() || part.len() == text.len();
        let part = scaled(part, NANOSECONDS).filter(|_| is_clear);
        (total_ns, rest) = (part.and_then(|it| so_far.checked_add(it.rounded)), after);
    }
    let duration = total_ns.filter(|ns| *ns < LONGEST_NS).map(Duration::from_nanos);
    duration.ok_or_else(|| "expected seconds or a time, such as 30, 200ms or 5m".to_owned())
}

/// For times that are usually short, where `200` would be meant as milliseconds.
pub fn duration_with_unit(text: &str) -> Result<Duration, String> {
    let time = duration(text).ok().filter(|time| time.is_zero() || text.contains(char::is_alphabetic));
    time.ok_or_else(|| "expected a time with a unit, such as 1ms or 500us".to_owned())
}

/// A time of more than zero, or nothing for zero and `none`.
pub(crate) fn optional(text: &str, parse: fn(&str) -> Result<Duration, String>) -> Result<Option<Duration>, String> {
    if is_none(text) { Ok(None) } else { parse(text).map(|time| Some(time).filter(|time| !time.is_zero())) }
}

/// Much of the world writes a thousand as `1.000`.
fn refuse_unclear_dot(text: &str) -> Result<(), String> {
    let text = unquoted(text);
    if text.contains('.') && is_in_thousands(text, &['.']) {
        return Err("a dot is a decimal point; write thousands as 1000 or 1,000".to_owned());
    }
    Ok(())
}

/// Only groups of three follow a separator, so that the decimal commas of `1,5g` and `0,500s` are not overlooked.
fn is_in_thousands(number: &str, separators: &[char]) -> bool {
    let mut groups = number.split(separators);
    let is_first = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0') && is_digits(group);
    groups.next().is_some_and(is_first) && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number times its unit.
struct Scaled {
    rounded: u64,
    is_exact: bool,
}

/// It works in whole numbers: in floating point, `1.1k` is not 1,100.
fn scaled(text: &str, units: &Units) -> Option<Scaled> {
    const SEPARATORS: [char; 3] = [',', '_', ' '];
    let text = unquoted(text).to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(names, _)| names.contains(&unit))?;
    let number = number.strip_prefix('+').unwrap_or(number).trim_end();
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if !is_digits(fraction) || !is_digits(whole) && !is_in_thousands(whole, &SEPARATORS) {
        return None;
    }
    let digits: u128 = (whole.replace(SEPARATORS, "") + fraction).parse().ok()?;
    let (product, divisor) = (digits.checked_mul((*factor).into())?, 10u128.checked_pow(fraction.len() as u32)?);
    let rounded = (product.checked_add(divisor / 2)? / divisor).try_into().ok()?;
    Some(Scaled { rounded, is_exact: product % divisor == 0 })
}
