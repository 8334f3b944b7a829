pub mod calls;
pub mod completions;
pub mod control;
pub mod diff;
pub mod events;
pub mod exceptions;
pub mod export;
pub mod find;
pub mod forks;
pub mod info;
pub mod list;
pub mod mcp;
pub mod object;
pub mod recover;
pub mod run;
pub mod show;
pub mod sql;
pub mod stats;
pub mod summary;
pub mod tail;
pub mod test;
pub mod tree;
pub mod view;
pub mod weave;
pub mod writes;

use jiff::tz::TimeZone;

/// In the reader's time zone.
fn local_time(unix_ns: i64, format: &str) -> String {
    calltape_query::render::timestamp(unix_ns).to_zoned(TimeZone::system()).strftime(format).to_string()
}

/// The width of the longest id.
fn id_width<'a>(ids: impl Iterator<Item = &'a String>) -> usize {
    ids.map(|id| id.chars().count()).max().unwrap_or(0)
}
