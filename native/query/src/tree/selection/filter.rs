//! The filters that every question takes.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use calltape_format::{CallId, RecordingId};
use calltape_options::{MemberPattern, NamePattern, Statuses, duration_with_unit};
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};

use crate::text::timestamp;

/// All that is set has to hold.
#[derive(Clone, Default)]
pub struct Filter {
    /// None is all.
    pub recordings: Vec<RangeInclusive<u64>>,
    /// This call and what is under it.
    pub call: Option<CallId>,
    pub test: Option<NamePattern>,
    /// Both pick recordings by the request that they served.
    pub request: Option<NamePattern>,
    pub status: Option<Statuses>,
    /// Failed tests, blocks and requests; on a tape without tests or blocks, recordings that ended in an exception too.
    pub failed: bool,
    /// What those four came to on the tape that this one is a copy of, with other names.
    pub labelled: Option<BTreeSet<CallId>>,
    pub thread: Option<NamePattern>,
    pub method: Option<MemberPattern>,
    pub from: Option<Moment>,
    pub to: Option<Moment>,
    pub min_duration_ns: u64,
    /// These count among the trees that `recordings`, `call` and the labels name: they served requests from such trees on other tapes.
    pub served: BTreeSet<RecordingId>,
    /// Those are meant for another tape.
    pub is_served_only: bool,
}

impl Filter {
    /// Whether it names recordings, tests or a call.
    pub fn names_trees(&self) -> bool {
        !self.recordings.is_empty() || self.call.is_some() || self.goes_by_labels()
    }

    pub(crate) fn goes_by_labels(&self) -> bool {
        self.test.is_some() || self.names_requests() || self.failed
    }

    pub fn names_requests(&self) -> bool {
        self.request.is_some() || self.status.is_some()
    }

    pub(crate) fn trees_only(&self) -> Self {
        Filter { thread: None, method: None, from: None, to: None, min_duration_ns: 0, ..self.clone() }
    }

    pub fn has_times(&self) -> bool {
        self.from.is_some() || self.to.is_some() || self.min_duration_ns > 0
    }
}

#[derive(Clone, Copy)]
pub enum Moment {
    /// As `start_ns` counts.
    SinceStart(u64),
    /// In the reader's time zone, on the day of the run.
    Clock(civil::Time),
    Instant(Timestamp),
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let moment = if text.contains(':') {
            text.parse()
                .map(Moment::Instant)
                .or_else(|_| {
                    format!("{:0>1$}", text, text.len() + usize::from(text.find(':') == Some(1)))
                        .parse()
                        .map(Moment::Clock)
                })
                .ok()
        } else {
            duration_with_unit(text).ok().map(|time| Moment::SinceStart(time.as_nanos() as u64))
        };
        moment.ok_or("expected a time since the JVM started, such as 1.5s, or a time of day, such as 14:03:07.250")
    }
}

impl Moment {
    pub(crate) fn on_tape(self, wall_offset_ns: i64) -> u64 {
        let instant = match self {
            Moment::SinceStart(ns) => return ns,
            Moment::Instant(instant) => instant,
            Moment::Clock(time) => {
                let start = timestamp(wall_offset_ns).to_zoned(TimeZone::system());
                // A run may pass midnight.
                let is_next_day = start.time().duration_since(time).as_hours() >= 12;
                let day = if is_next_day { start.tomorrow() } else { Ok(start) };
                day.and_then(|day| day.with().time(time).build()).map(|it| it.timestamp()).unwrap_or_default()
            }
        };
        (instant.as_nanosecond() - i128::from(wall_offset_ns)).clamp(0, u64::MAX.into()) as u64
    }
}
