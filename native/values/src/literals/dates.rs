//! `java.util.Date` and its subclasses, which print themselves in the JVM's default time zone.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::reading::Reading;
use super::times::{civil, instant};

/// In the place of the zone's offset, if the JVM has not said it.
pub const UNKNOWN_OFFSET: i64 = i64::MIN;
/// Before this the JDK counts by the Julian calendar.
const FIRST_GREGORIAN_SECOND: i64 = -12_219_292_800 + 86_400;

pub struct Local {
    time: DateTime,
    nanos: i64,
    offset_seconds: i32,
    /// The zone's id, if the JVM has one.
    zone: Option<String>,
    seconds: i64,
}

/// The parts are the milliseconds, a timestamp's nanoseconds, the zone's offset in milliseconds, and its id. Where the
/// local time is not certain, it is the instant in UTC.
pub fn text(mut date: Reading<'_>, write: fn(&Local) -> String) -> Option<String> {
    let ([millis, nanos, offset], zone) = (date.numbers()?, date.text_if_any()?);
    let (seconds, nanos) = (millis.div_euclid(1000), millis.rem_euclid(1000) * 1_000_000 + i64::from(nanos as i32));
    let local = || {
        // The JDK and the database of zones differ on the years before zones were agreed.
        let by_rules = || Some(rules(zone.as_deref())?.to_offset(Timestamp::from_second(seconds).ok()?).seconds());
        let offset_seconds = match offset {
            UNKNOWN_OFFSET => by_rules().filter(|_| millis >= -2_208_988_800_000)?,
            offset => (offset / 1000) as i32,
        };
        let time = civil(seconds + i64::from(offset_seconds)).filter(|_| seconds >= FIRST_GREGORIAN_SECOND)?;
        Some(Local { time, nanos, offset_seconds, zone: zone.clone(), seconds })
    };
    Some(local().map_or_else(|| instant(seconds, nanos), |local| write(&local)))
}

fn rules(zone: Option<&str>) -> Option<TimeZone> {
    zone.map_or_else(TimeZone::try_system, TimeZone::get).ok()
}

impl Local {
    /// `toString` leaves the milliseconds out, but they may be why two dates differ.
    pub fn of_util_date(&self) -> String {
        let rest = if self.nanos == 0 { String::new() } else { format!(" +{} ms", self.nanos / 1_000_000) };
        format!("{} {} {}{rest}", self.time.strftime("%a %b %d %H:%M:%S"), self.zone_name(), self.time.year())
    }

    pub fn of_sql_date(&self) -> String {
        self.time.date().to_string()
    }

    pub fn of_sql_time(&self) -> String {
        self.time.strftime("%H:%M:%S").to_string()
    }

    pub fn of_timestamp(&self) -> String {
        let fraction = format!("{:09}", self.nanos);
        format!("{} {}.{:0<1}", self.of_sql_date(), self.of_sql_time(), fraction.trim_end_matches('0'))
    }

    /// The JDK's own names would take its locale data to be loaded.
    fn zone_name(&self) -> String {
        let known =
            rules(self.zone.as_deref()).zip(Timestamp::from_second(self.seconds).ok()).and_then(|(rules, at)| {
                let info = rules.to_offset_info(at);
                let is_name = info.offset().seconds() == self.offset_seconds
                    && info.abbreviation().starts_with(char::is_alphabetic);
                is_name.then(|| info.abbreviation().to_owned())
            });
        known.unwrap_or_else(|| {
            let (sign, minutes) = (if self.offset_seconds < 0 { '-' } else { '+' }, self.offset_seconds.abs() / 60);
            format!("GMT{sign}{:02}:{:02}", minutes / 60, minutes % 60)
        })
    }
}
