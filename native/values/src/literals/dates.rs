//! `java.util.Date` and its subclasses, which print themselves in the JVM's default time zone.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::reading::Reading;
use super::times::{civil, instant};

/// In the place of the zone's offset, if the JVM has not said it.
pub const UNKNOWN_OFFSET: i64 = i64::MIN;
/// 15 October 1582. Before it the JDK counts by the Julian calendar.
const FIRST_GREGORIAN_DAY: i64 = -141_427;
const DAY: i64 = 86_400;

pub struct Local {
    /// For the weekday and the time of day.
    time: DateTime,
    /// The year, the month and the day.
    date: [i64; 3],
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
        let (time, day) =
            (civil(seconds + i64::from(offset_seconds))?, (seconds + i64::from(offset_seconds)).div_euclid(DAY));
        let date = if day < FIRST_GREGORIAN_DAY {
            julian(day)?
        } else {
            [time.year().into(), time.month().into(), time.day().into()]
        };
        Some(Local { time, date, nanos, offset_seconds, zone: zone.clone(), seconds })
    };
    Some(local().map_or_else(|| instant(seconds, nanos), |local| write(&local)))
}

/// Takes the days since 1970. Nothing before the year 1.
fn julian(day: i64) -> Option<[i64; 3]> {
    /// Counted from 1 March of the year 0, a leap day is its year's last.
    const DAYS_TO_1970: i64 = 719_470;
    let day = day + DAYS_TO_1970;
    let year = (4 * day + 3).div_euclid(1461);
    let day_of_year = day - 1461 * year / 4;
    let month = (5 * day_of_year + 2) / 153;
    Some([year + month / 10, (month + 2) % 12 + 1, day_of_year - (153 * month + 2) / 5 + 1]).filter(|date| date[0] >= 1)
}

fn rules(zone: Option<&str>) -> Option<TimeZone> {
    zone.map_or_else(TimeZone::try_system, TimeZone::get).ok()
}

impl Local {
    /// `toString` leaves the milliseconds out, but they may be why two dates differ.
    pub fn of_util_date(&self) -> String {
        let rest = if self.nanos == 0 { String::new() } else { format!(" +{} ms", self.nanos / 1_000_000) };
        let [year, month, day] = self.date;
        let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * (month as usize - 1)..][..3];
        format!(
            "{} {month} {day:02} {} {} {year}{rest}",
            self.time.strftime("%a"),
            self.of_sql_time(),
            self.zone_name()
        )
    }

    pub fn of_sql_date(&self) -> String {
        let [year, month, day] = self.date;
        format!("{year:04}-{month:02}-{day:02}")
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
