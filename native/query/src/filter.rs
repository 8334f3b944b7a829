//! The filters that every question takes, and what they come to on one tape.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;
use std::str::FromStr;

use calltape_format::definition::{Span, SpanOutcome};
use calltape_format::{CallId, RecordingId};
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};

use crate::method_table::MethodTable;
use crate::render::timestamp;
use crate::{Call, MemberPattern, NamePattern, Outcome, Reader};

/// All that is set has to hold.
#[derive(Clone, Default)]
pub struct Filter {
    /// None is all.
    pub recordings: Vec<RangeInclusive<u64>>,
    /// This call and what is under it.
    pub call: Option<CallId>,
    pub test: Option<NamePattern>,
    /// Failed tests and blocks; on a tape that has neither, recordings that ended in an exception.
    pub failed: bool,
    pub thread: Option<NamePattern>,
    pub method: Option<MemberPattern>,
    pub from: Option<Moment>,
    pub to: Option<Moment>,
    pub min_duration_ns: u64,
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
            parse_duration(text).ok().map(Moment::SinceStart)
        };
        moment.ok_or("expected a time since the JVM started, such as 1.5s, or a time of day, such as 14:03:07.250")
    }
}

impl Moment {
    fn on_tape(self, wall_offset_ns: i64) -> u64 {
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

/// Takes such as `250us`, `1.5 ms` or `2S`, and returns nanoseconds.
pub fn parse_duration(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_lowercase();
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = match unit {
        "ns" => Some(1.0),
        "us" | "µs" | "μs" => Some(1e3),
        "ms" | "millis" => Some(1e6),
        "s" | "sec" | "second" | "seconds" => Some(1e9),
        "m" | "min" | "minute" | "minutes" => Some(60e9),
        "h" | "hour" | "hours" => Some(3600e9),
        _ => (text == "0").then_some(0.0),
    };
    let amount = digits.trim().replace('_', "").parse::<f64>().ok().filter(|amount| *amount >= 0.0);
    let ns = amount.zip(factor).map(|(amount, factor)| (amount * factor).round() as u64);
    ns.ok_or("expected a number and a unit, such as 250us, 10ms or 1.5s")
}

/// A filter, worked out for one tape.
pub(crate) struct Scope {
    pub filter: Filter,
    /// The calls that everything has to lie under, if the filter names any.
    pub tops: Option<BTreeSet<CallId>>,
    pub named: MethodTable<bool>,
    pub times: RangeInclusive<u64>,
}

impl Scope {
    pub fn new(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        let first_chunk = reader.tape.event_chunks().next().map(|chunk| reader.tape.directory(chunk)).transpose()?;
        let wall_offset_ns = first_chunk.map_or(0, |directory| directory.wall_offset_ns);
        let on_tape = |moment: Option<Moment>| moment.map(|moment| moment.on_tape(wall_offset_ns));
        let mut tops = labelled_tops(reader, filter)?;
        if let Some(call) = filter.call {
            let is_among = |tops: &BTreeSet<CallId>| tops.iter().any(|top| top.recording == call.recording);
            tops = Some(tops.as_ref().is_none_or(is_among).then_some(call).into_iter().collect());
        }
        let named = MethodTable::new(reader.definitions(), |method| {
            filter.method.as_ref().is_none_or(|pattern| pattern.matches(&method.class, &method.name))
        });
        let times = on_tape(filter.from).unwrap_or(0)..=on_tape(filter.to).unwrap_or(u64::MAX);
        Ok(Scope { filter: filter.clone(), tops, named, times })
    }

    pub fn has_recording(&self, recording: RecordingId) -> bool {
        let ranges = &self.filter.recordings;
        (ranges.is_empty() || ranges.iter().any(|range| range.contains(&recording.0)))
            && self.tops.as_ref().is_none_or(|tops| tops.range(calls_of(recording)).next().is_some())
    }

    pub fn has_thread(&self, thread: &str) -> bool {
        self.filter.thread.as_ref().is_none_or(|pattern| pattern.matches(thread))
    }

    /// If a call passes, so do its ancestors.
    #[inline]
    pub fn has_times(&self, start_ns: u64, duration_ns: u64) -> bool {
        duration_ns >= self.filter.min_duration_ns
            && start_ns <= *self.times.end()
            && start_ns.saturating_add(duration_ns) >= *self.times.start()
    }

    pub fn has_times_of(&self, call: &Call) -> bool {
        self.has_times(call.start_ns, call.duration_ns)
    }
}

pub(crate) fn calls_of(recording: RecordingId) -> RangeInclusive<CallId> {
    CallId { recording, number: 0 }..=CallId { recording, number: u64::MAX }
}

fn labelled_tops(reader: &Reader, filter: &Filter) -> io::Result<Option<BTreeSet<CallId>>> {
    let spans = &reader.definitions().spans;
    if filter.test.is_none() && !filter.failed {
        return Ok(None);
    }
    if filter.test.is_some() || !spans.is_empty() {
        let is_wanted = |span: &&Span| {
            filter.test.as_ref().is_none_or(|pattern| pattern.matches_span(span))
                && (!filter.failed || span.outcome() == SpanOutcome::Failed)
        };
        return Ok(Some(spans.values().filter(is_wanted).map(Span::call_id).collect()));
    }
    let mut failed = BTreeSet::new();
    for recording in reader.recordings() {
        let root = reader.call(&recording?, 1)?;
        failed.extend(root.filter(|root| matches!(root.outcome(), Outcome::Threw(_))).map(|root| root.id));
    }
    Ok(Some(failed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_type_them() {
        assert_eq!(
            ["250us", " 1.5 MS", "2 µs", "1min", "0"].map(parse_duration),
            [250_000, 1_500_000, 2000, 60_000_000_000, 0].map(Ok)
        );
        assert!(["5", "-1s", "fast", "1,5s", ""].map(parse_duration).iter().all(Result::is_err));
    }
}
