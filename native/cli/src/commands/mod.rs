pub mod info;
pub mod list;
pub mod recover;
pub mod run;
pub mod show;
pub mod tree;

use jiff::tz::TimeZone;

/// In the reader's time zone.
fn local_time(unix_ns: i64, format: &str) -> String {
    calltape_query::render::timestamp(unix_ns).to_zoned(TimeZone::system()).strftime(format).to_string()
}
