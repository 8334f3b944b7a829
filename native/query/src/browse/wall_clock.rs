//! A clock that runs slower the more recordings run at once, so that the times of all of them add up to the wall's.

use std::io;

use crate::{Filter, Reader};

/// Each takes 80 bytes.
const MAX_RECORDINGS: usize = 2_000_000;

/// When recordings begin and end, in nanoseconds since 1970.
#[derive(Default)]
pub struct Periods(Vec<(i64, i32)>);

pub struct WallClock(Vec<Change>);

struct Change {
    unix_ns: i64,
    reading_ns: f64,
    /// From then on.
    pace: f64,
}

impl Periods {
    /// Of the filter's call and the work that it handed off, or else of the whole tape.
    pub fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<()> {
        let links = reader.links()?;
        let mut add = |start_ns, end_ns| {
            if self.0.len() == 2 * MAX_RECORDINGS {
                return Err(io::Error::other("wall time takes two million recordings at most; select a smaller tree"));
            }
            self.0.extend([(unix_ns(reader, start_ns), 1), (unix_ns(reader, end_ns), -1)]);
            Ok(())
        };
        let Some(top) = filter.call.map(|id| super::call(reader, id)).transpose()? else {
            for recording in reader.recordings() {
                let recording = recording?;
                add(recording.start_ns(), recording.last().end_ns)?;
            }
            return links.all().try_for_each(|link| add(link.start_ns, link.end_ns));
        };
        add(top.start_ns, top.start_ns + top.duration_ns)?;
        let mut waiting = vec![top.slots];
        while let Some(slots) = waiting.pop() {
            for link in slots.map(|slot| links.at(slot)).filter(|link| links.has(link.recording)) {
                add(link.start_ns, link.end_ns)?;
                waiting.push(links.under(link.recording));
            }
        }
        Ok(())
    }

    pub fn into_clock(mut self) -> WallClock {
        self.0.sort_unstable();
        let (mut changes, mut running) = (Vec::<Change>::with_capacity(self.0.len()), 0);
        for (unix_ns, step) in self.0 {
            running += step;
            let reading_ns = changes.last().map_or(0.0, |last| last.reading_at(unix_ns));
            changes.push(Change { unix_ns, reading_ns, pace: 1.0 / f64::from(running.max(1)) });
        }
        WallClock(changes)
    }
}

impl WallClock {
    /// The share that one recording has of the time between two events of a tape.
    #[inline(never)]
    pub(super) fn between(&self, reader: &Reader, start_ns: u64, end_ns: u64) -> u64 {
        let reading = |time_ns| {
            let unix_ns = unix_ns(reader, time_ns);
            let earlier = &self.0[..self.0.partition_point(|change| change.unix_ns <= unix_ns)];
            earlier.last().map_or(0, |change| change.reading_at(unix_ns).round() as u64)
        };
        reading(end_ns).saturating_sub(reading(start_ns))
    }
}

impl Change {
    fn reading_at(&self, unix_ns: i64) -> f64 {
        self.reading_ns + unix_ns.abs_diff(self.unix_ns) as f64 * self.pace
    }
}

fn unix_ns(reader: &Reader, time_ns: u64) -> i64 {
    reader.definitions().process.started_unix_ns.saturating_add_unsigned(time_ns)
}
