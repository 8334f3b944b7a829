//! The time of events: the processor's counter where that is reliable, and the monotonic clock elsewhere.

use std::time::{Duration, Instant, SystemTime};

use calltape_format::TickRate;

use crate::platform::counter;

/// Long enough for an error of some 20 parts in a million. Each chunk's wall offset takes up the drift.
const CALIBRATION: Duration = Duration::from_millis(2);

pub(crate) struct Clock {
    source: Source,
    pub rate: TickRate,
}

/// A clock that takes one instruction to read.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    origin: u64,
}

impl Counter {
    #[inline(always)]
    pub fn ticks(self) -> u64 {
        counter::read().saturating_sub(self.origin)
    }
}

enum Source {
    Cycles(Counter),
    Monotonic { origin: Instant },
    Scripted(fn() -> u64),
}

impl Clock {
    /// The counter never gets to this one's origin.
    pub fn off() -> Self {
        Clock { source: Source::Cycles(Counter { origin: u64::MAX }), rate: TickRate::NANOSECONDS }
    }

    pub fn scripted(now_ns: fn() -> u64) -> Self {
        Clock { source: Source::Scripted(now_ns), rate: TickRate::NANOSECONDS }
    }

    pub fn calibrated() -> Self {
        if !counter::is_reliable() {
            return Clock { source: Source::Monotonic { origin: Instant::now() }, rate: TickRate::NANOSECONDS };
        }
        let (origin, started) = read_both();
        std::thread::sleep(CALIBRATION);
        let (cycles, now) = read_both();
        let rate = ((now - started).as_nanos() << 32) / u128::from(cycles.saturating_sub(origin).max(1));
        Clock { source: Source::Cycles(Counter { origin }), rate: TickRate(rate as u64) }
    }

    #[inline(always)]
    pub fn ticks(&self) -> u64 {
        match self.source {
            Source::Cycles(counter) => counter.ticks(),
            Source::Monotonic { origin } => origin.elapsed().as_nanos() as u64,
            Source::Scripted(now_ns) => now_ns(),
        }
    }

    pub fn counter(&self) -> Option<Counter> {
        if let Source::Cycles(counter) = self.source { Some(counter) } else { None }
    }

    /// What to add to an event's time to get nanoseconds since 1970.
    pub fn wall_offset_ns(&self) -> i64 {
        unix_ns() - self.rate.to_ns(self.ticks()) as i64
    }
}

pub(crate) fn unix_ns() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as i64
}

/// Both clocks at one moment: the tightest of a few tries, since the thread may be preempted in any one.
fn read_both() -> (u64, Instant) {
    let tries = (0..8).map(|_| (counter::read(), Instant::now(), counter::read()));
    let (before, instant, after) = tries.min_by_key(|(before, _, after)| after.wrapping_sub(*before)).expect("8 tries");
    (before.midpoint(after), instant)
}
