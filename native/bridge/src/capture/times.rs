//! Dates and times, in the ISO 8601 forms that `java.time` prints.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::Capture;
use super::literals::{Text, string};
use crate::jvm::Instance;

const NANOS: i64 = 1_000_000_000;

pub fn text_for(class: &str) -> Option<Text> {
    Some(match class.strip_prefix("java.time.").unwrap_or(class) {
        "LocalDate" => |_, date| local_date(date),
        "LocalTime" => |_, time| local_time(time),
        "LocalDateTime" => local_date_time,
        "OffsetTime" => |capture, it| Some(local_time(capture.follow(it, "time")?)? + &zone(capture, it, "offset")?),
        "OffsetDateTime" | "ZonedDateTime" => with_zone,
        "ZoneOffset" | "ZoneRegion" => |_, zone| string(zone, "id"),
        "Instant" => |_, it| Some(instant(it.number("seconds")?, it.number("nanos")?)),
        "Duration" => |_, it| Some(duration(it.number("seconds")?, it.number("nanos")?)),
        "Period" => |_, it| Some(period([it.number("years")?, it.number("months")?, it.number("days")?])),
        "Year" => |_, it| Some(it.number("year")?.to_string()),
        "YearMonth" => |_, it| Some(format!("{}-{:02}", year(it.number("year")?), it.number("month")?)),
        "MonthDay" => |_, it| Some(format!("--{:02}-{:02}", it.number("month")?, it.number("day")?)),
        "java.util.Date" | "java.sql.Date" | "java.sql.Time" | "java.sql.Timestamp" => legacy_date,
        _ => return None,
    })
}

fn year(year: i64) -> String {
    match year {
        0..=9999 => format!("{year:04}"),
        _ => format!("{year:+05}"),
    }
}

fn local_date(date: Instance<'_>) -> Option<String> {
    Some(format!("{}-{:02}-{:02}", year(date.number("year")?), date.number("month")?, date.number("day")?))
}

fn local_time(time: Instance<'_>) -> Option<String> {
    let (second, nano) = (time.number("second")?, time.number("nano")?);
    let seconds = if (second, nano) == (0, 0) { String::new() } else { format!(":{second:02}{}", fraction(nano)) };
    Some(format!("{:02}:{:02}{seconds}", time.number("hour")?, time.number("minute")?))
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

fn local_date_time<'a>(capture: &mut Capture<'a>, it: Instance<'a>) -> Option<String> {
    Some(format!("{}T{}", local_date(capture.follow(it, "date")?)?, local_time(capture.follow(it, "time")?)?))
}

fn zone<'a>(capture: &mut Capture<'a>, it: Instance<'a>, field: &str) -> Option<String> {
    string(capture.follow(it, field)?, "id")
}

fn with_zone<'a>(capture: &mut Capture<'a>, it: Instance<'a>) -> Option<String> {
    let local = capture.follow(it, "dateTime")?;
    let offset = zone(capture, it, "offset")?;
    let region = zone(capture, it, "zone").filter(|region| *region != offset).map(|region| format!("[{region}]"));
    Some(format!("{}{offset}{}", local_date_time(capture, local)?, region.unwrap_or_default()))
}

fn instant(seconds: i64, nano: i64) -> String {
    match Timestamp::from_second(seconds).map(|moment| Offset::UTC.to_datetime(moment)) {
        Ok(utc) => format!("{}{}{}Z", year(utc.year().into()), utc.strftime("-%m-%dT%H:%M:%S"), fraction(nano)),
        Err(_) => format!("{seconds} s from 1970"),
    }
}

/// In UTC: the default time zone can be the application's own class.
fn legacy_date<'a>(capture: &mut Capture<'a>, date: Instance<'a>) -> Option<String> {
    // After a deprecated setter, `fastTime` is stale until the date is next asked for its time.
    if capture.follow(date, "cdate").is_some_and(|fields| fields.number("normalized") != Some(1)) {
        return None;
    }
    let millis = date.number("fastTime")?;
    let nano = millis.rem_euclid(1000) * 1_000_000 + date.number("nanos").unwrap_or(0);
    Some(instant(millis.div_euclid(1000), nano))
}

fn duration(seconds: i64, nano: i64) -> String {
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

fn period(counts: [i64; 3]) -> String {
    let parts = counts.into_iter().zip(['Y', 'M', 'D']).filter(|(count, _)| *count != 0);
    let parts: String = parts.map(|(count, unit)| format!("{count}{unit}")).collect();
    if parts.is_empty() { "P0D".to_owned() } else { format!("P{parts}") }
}
