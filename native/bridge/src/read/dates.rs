//! What it takes to show a `java.util.Date` as the program would: its time, and the JVM's default time zone.
//!
//! `TimeZone.getDefault` would fix that zone for good, and `toString` loads locale data. So neither is called.

use calltape_jvm::{Instance, Method, StaticReference};
use calltape_values::UNKNOWN_OFFSET;
use once_cell::race::OnceBox;

use super::Reader;
use crate::catalog::Kind;

const MAX_ID: usize = 100;

/// The numbers of a date's literal, and the id of the zone. That is nothing for the system's.
pub fn parts<'a>(reader: Reader<'a>, date: Instance<'a>) -> Option<([i64; 3], Option<String>)> {
    // After a deprecated setter, the milliseconds are stale until the calendar's fields are normalised.
    if let Some(calendar) = date.reference("cdate")? {
        reader.instance(calendar)?.number("normalized").filter(|&is_normal| is_normal != 0)?;
    }
    let (millis, nanos) = (date.number("fastTime")?, date.number("nanos").unwrap_or(0));
    // No zone has an empty id.
    let (offset, id) = zone(reader, millis).unwrap_or((UNKNOWN_OFFSET, Some(String::new())));
    Some(([millis, nanos, offset], id))
}

/// Nothing for a zone of the application's own making.
fn zone(reader: Reader<'_>, millis: i64) -> Option<(i64, Option<String>)> {
    static DEFAULT: OnceBox<Option<StaticReference>> = OnceBox::new();
    static OFFSET_AT: OnceBox<Option<Method>> = OnceBox::new();
    let env = reader.env;
    let find_default = || {
        StaticReference::find(env, env.jdk_class(c"java/util/TimeZone")?, c"defaultTimeZone", c"Ljava/util/TimeZone;")
    };
    let Some(zone) = DEFAULT.get_or_init(|| find_default().into()).as_ref()?.get(env) else {
        let named = reader.catalog.inspector.jvmti()?.given_property("user.timezone");
        return Some((UNKNOWN_OFFSET, named.filter(|id| !id.is_empty())));
    };
    // Only the JDK's own classes of zone have a recipe.
    let zone = reader
        .describe(Some(zone))
        .filter(|&it| reader.plan_of(it).is_some_and(|it| matches!(it.kind, Kind::Parts(_))))?;
    let (zone, find_method) =
        (reader.instance_of(zone)?, || Method::find(env, c"sun/util/calendar/ZoneInfo", c"getOffset", c"(J)I"));
    let offset = OFFSET_AT.get_or_init(|| find_method().into()).as_ref()?.with(millis).number(env, zone.object())?;
    Some((offset.into(), Some(zone.string("ID")?.start(env, MAX_ID))))
}
