//! The values that Kotlin keeps in a primitive, as Kotlin prints them.

use calltape_names::Unboxed;

const MICRO: u128 = 1000;
const MILLI: u128 = 1_000_000;
const SECOND: u128 = 1_000_000_000;

pub(crate) fn unboxed(kind: Unboxed, bits: u64) -> String {
    if kind == Unboxed::Duration { duration(bits as i64) } else { bits.to_string() }
}

/// The lowest bit says whether the others count milliseconds or nanoseconds.
fn duration(bits: i64) -> String {
    let (count, sign) = ((bits >> 1).unsigned_abs(), if bits < 0 { "-" } else { "" });
    if bits & 1 == 1 && count == i64::MAX as u64 / 2 {
        return format!("{sign}Infinity");
    }
    let nanos = u128::from(count) * if bits & 1 == 1 { MILLI } else { 1 };
    let (minutes, rest) = (nanos / (60 * SECOND), nanos % (60 * SECOND));
    let seconds = match nanos {
        0 | SECOND.. => with_fraction(rest, SECOND) + "s",
        MILLI.. => with_fraction(rest, MILLI) + "ms",
        MICRO.. => with_fraction(rest, MICRO) + "us",
        _ => format!("{rest}ns"),
    };
    let parts =
        [format!("{}d", minutes / 1440), format!("{}h", minutes / 60 % 24), format!("{}m", minutes % 60), seconds];
    let is_used = |part: &String| !part.starts_with('0') || part.contains('.');
    match parts.iter().position(is_used).zip(parts.iter().rposition(is_used)) {
        Some((first, last)) if first < last && bits < 0 => format!("-({})", parts[first..=last].join(" ")),
        Some((first, last)) => format!("{sign}{}", parts[first..=last].join(" ")),
        None => "0s".to_owned(),
    }
}

/// A fraction of more than two digits has whole groups of three.
fn with_fraction(nanos: u128, unit: u128) -> String {
    let digits = format!("{:0width$}", nanos % unit, width = unit.ilog10() as usize);
    match digits.trim_end_matches('0').len() {
        0 => (nanos / unit).to_string(),
        used => format!("{}.{}", nanos / unit, &digits[..if used < 3 { used } else { used.next_multiple_of(3) }]),
    }
}
