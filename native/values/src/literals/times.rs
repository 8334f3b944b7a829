//! Dates and times, in the ISO 8601 forms that `java.time` prints.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

const NANOS: i64 = 1_000_000_000;

pub fn year(year: i64) -> String {
    match year {
        0..=9999 => format!("{year:04}"),
        _ => format!("{year:+05}"),
    }
}

pub fn local_time([hour, minute, second, nano]: [i64; 4]) -> String {
    let seconds = if (second, nano) == (0, 0) { String::new() } else { format!(":{second:02}{}", fraction(nano)) };
    format!("{hour:02}:{minute:02}{seconds}")
}

/// Three, six or nine digits.
fn fraction(nano: i64) -> String {
    match nano {
        0 => String::new(),
        _ if nano % 1_000_000 == 0 => format!(".{:03}", nano / 1_000_000),
        _ if nano % 1000 == 0 => format!(".{:06}", nano / 1000),
        _ => format!(".{nano:09}"),
    }
}

/// Counted from 1970. Unlike a `Timestamp` it reaches the last day of 9999, which often stands for never.
pub fn civil(seconds: i64) -> Option<DateTime> {
    date(1970, 1, 1).at(0, 0, 0, 0).checked_add(SignedDuration::from_secs(seconds)).ok()
}

pub fn instant(seconds: i64, nano: i64) -> String {
    match civil(seconds) {
        Some(utc) => format!("{}{}{}Z", year(utc.year().into()), utc.strftime("-%m-%dT%H:%M:%S"), fraction(nano)),
        None => format!("{seconds} s from 1970"),
    }
}

pub fn duration(seconds: i64, nano: i64) -> String {
    let total = i128::from(seconds) * i128::from(NANOS) + i128::from(nano);
    let (sign, whole, nano) =
        (if total < 0 { "-" } else { "" }, total.abs() / i128::from(NANOS), total.abs() % i128::from(NANOS));
    let mut text = "PT".to_owned();
    for (count, unit) in [(whole / 3600, 'H'), (whole / 60 % 60, 'M')].into_iter().filter(|(count, _)| *count != 0) {
        text += &format!("{sign}{count}{unit}");
    }
    if whole % 60 != 0 || nano != 0 || total == 0 {
        text += &format!("{sign}{}{}S", whole % 60, format!(".{nano:09}").trim_end_matches('0').trim_end_matches('.'));
    }
    text
}

pub fn period(counts: [i64; 3]) -> String {
    let parts = counts.into_iter().zip(['Y', 'M', 'D']).filter(|(count, _)| *count != 0);
    let parts: String = parts.map(|(count, unit)| format!("{count}{unit}")).collect();
    if parts.is_empty() { "P0D".to_owned() } else { format!("P{parts}") }
}
