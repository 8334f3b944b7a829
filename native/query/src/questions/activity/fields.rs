//! The fields, times and thread of one of the flight recorder's events.

use std::ops::Range;

use calltape_format::activity::{Activity, FieldValue};

use crate::Thread;
use crate::text::{duration, floating};

/// A field's type, and its text without quotes.
pub(crate) fn describe(value: Option<&FieldValue>) -> (&'static str, String) {
    match value {
        None => ("null", "null".to_owned()),
        Some(FieldValue::Text(text)) => ("java.lang.String", text.clone()),
        Some(FieldValue::Integer(number)) => ("long", number.to_string()),
        Some(FieldValue::Real(number)) => ("double", floating(*number)),
        Some(FieldValue::Flag(flag)) => ("boolean", flag.to_string()),
        Some(FieldValue::Nanoseconds(ns)) => {
            ("java.time.Duration", u64::try_from(*ns).map_or(format!("{ns} ns"), duration))
        }
        Some(FieldValue::Bytes(bytes)) => ("long", format!("{bytes} bytes")),
    }
}

pub(crate) fn on_tape(activity: &Activity, wall_offset_ns: i64) -> Range<u64> {
    let [start, end] =
        [activity.start_unix_ns, activity.end_unix_ns()].map(|it| it.saturating_sub(wall_offset_ns).max(0));
    start as u64..end as u64
}

pub(crate) fn thread_of(activity: &Activity) -> Thread {
    Thread { id: activity.thread_id, name: activity.thread_name.clone() }
}
