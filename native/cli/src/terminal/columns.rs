//! What the tables of several commands have in common.

use calltape_query::text::timestamp;
use jiff::tz::TimeZone;

/// In the reader's time zone.
pub fn local_time(unix_ns: i64, format: &str) -> String {
    timestamp(unix_ns).to_zoned(TimeZone::system()).strftime(format).to_string()
}

/// The width of the longest id.
pub fn id_width<'a>(ids: impl Iterator<Item = &'a String>) -> usize {
    ids.map(|id| id.chars().count()).max().unwrap_or(0)
}

/// Such as ` at line 7`, or nothing.
pub fn at_line(line: Option<u32>) -> String {
    line.map(|line| format!(" at line {line}")).unwrap_or_default()
}
