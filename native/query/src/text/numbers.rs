//! Counts, times and floating-point numbers.

use std::fmt::{Display, LowerExp};

use jiff::Timestamp;

/// Such as `4,829`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Such as `1 call` and `4,829 calls`.
pub fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// With two or three significant digits.
pub fn duration(ns: u64) -> String {
    let (unit, name) = match ns {
        0..1000 => return format!("{ns} ns"),
        1000..999_500 => (1e3, "µs"),
        999_500..999_500_000 => (1e6, "ms"),
        _ => (1e9, "s"),
    };
    let amount = ns as f64 / unit;
    format!("{amount:.*} {name}", usize::from(amount < 9.95))
}

pub fn timestamp(unix_ns: i64) -> Timestamp {
    Timestamp::from_nanosecond(unix_ns.into()).unwrap_or_default()
}

/// For the counts that JSON leaves out.
pub(crate) fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// As Java prints a `float` or a `double`.
pub(crate) fn floating<F: Copy + Display + LowerExp + Into<f64>>(number: F) -> String {
    let with_point = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.0") };
    match number.into() {
        wide if wide.is_nan() => "NaN".to_owned(),
        f64::INFINITY => "Infinity".to_owned(),
        f64::NEG_INFINITY => "-Infinity".to_owned(),
        wide if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) => with_point(&number.to_string()),
        _ => {
            let scientific = format!("{number:e}");
            let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
            format!("{}E{exponent}", with_point(digits))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_have_thousands_separators() {
        assert_eq!([0, 999, 4829, 19_422_880].map(count), ["0", "999", "4,829", "19,422,880"]);
    }

    #[test]
    fn durations_round_into_the_next_unit() {
        let durations = [999, 1000, 9949, 9951, 999_499, 999_500, 41_200_000, 75_000_000_000];
        assert_eq!(
            durations.map(duration),
            ["999 ns", "1.0 µs", "9.9 µs", "10 µs", "999 µs", "1.0 ms", "41 ms", "75 s"]
        );
    }

    #[test]
    fn floating_point_numbers_print_as_in_java() {
        let numbers = [0.0, -0.0, 1.5, 100.0, 1e7, 1.25e-4, f64::NAN, f64::NEG_INFINITY];
        assert_eq!(numbers.map(floating), ["0.0", "-0.0", "1.5", "100.0", "1.0E7", "1.25E-4", "NaN", "-Infinity"]);
        assert_eq!(floating(0.1f32), "0.1");
    }
}
