//! The time of events: the cycle counter where both the processor and the kernel vouch for it, and the monotonic clock elsewhere.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use calltape_format::TickRate;

/// Long enough for an error of some 20 parts in a million. Each chunk's wall offset takes up the drift.
const CALIBRATION: Duration = Duration::from_millis(2);

const CLOCK_SOURCES: &str = "/sys/devices/system/clocksource/clocksource0";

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
        if !counter::is_invariant() || !kernel_trusts_counter(Path::new(CLOCK_SOURCES)) {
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

/// Linux checks the counter across cores and against other clocks. One that fails is no longer offered, or at least no
/// longer used. A hypervisor's clock may be in use although the counter is sound.
fn kernel_trusts_counter(sources: &Path) -> bool {
    let read = |name| std::fs::read_to_string(sources.join(name)).unwrap_or_default();
    let (current, available) = (read("current_clocksource"), read("available_clocksource"));
    let is_sound = ["tsc", "kvm-clock", "xen", "hyperv"].iter().any(|source| current.starts_with(source));
    is_sound && available.split_whitespace().any(|source| source == "tsc")
}

/// Both clocks at one moment: the tightest of a few tries, since the thread may be preempted in any one.
fn read_both() -> (u64, Instant) {
    let tries = (0..8).map(|_| (counter::read(), Instant::now(), counter::read()));
    let (before, instant, after) = tries.min_by_key(|(before, _, after)| after.wrapping_sub(*before)).expect("8 tries");
    (before.midpoint(after), instant)
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, unused_unsafe)]
mod counter {
    use std::arch::x86_64::{__cpuid, _rdtsc};

    pub fn is_invariant() -> bool {
        const POWER_MANAGEMENT_LEAF: u32 = 0x8000_0007;
        // SAFETY: every x86-64 processor has CPUID.
        unsafe { __cpuid(0x8000_0000).eax >= POWER_MANAGEMENT_LEAF && __cpuid(POWER_MANAGEMENT_LEAF).edx & 1 << 8 != 0 }
    }

    #[inline(always)]
    pub fn read() -> u64 {
        // SAFETY: every x86-64 processor has RDTSC, and it touches no memory.
        unsafe { _rdtsc() }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod counter {
    pub fn is_invariant() -> bool {
        false
    }

    pub fn read() -> u64 {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counter_is_used_only_while_the_kernel_offers_it_and_has_not_fallen_back() {
        let sources = tempfile::tempdir().unwrap();
        assert!(!kernel_trusts_counter(sources.path()));
        for (current, available, is_trusted) in [
            ("tsc", "tsc hpet acpi_pm", true),
            ("kvm-clock", "kvm-clock tsc acpi_pm", true),
            ("kvm-clock", "kvm-clock acpi_pm", false),
            ("hyperv_clocksource_tsc_page", "hyperv_clocksource_tsc_page acpi_pm", false),
            ("hpet", "hpet acpi_pm", false),
            ("hpet", "hpet acpi_pm tsc", false),
        ] {
            std::fs::write(sources.path().join("current_clocksource"), format!("{current}\n")).unwrap();
            std::fs::write(sources.path().join("available_clocksource"), format!("{available} \n")).unwrap();
            assert_eq!(kernel_trusts_counter(sources.path()), is_trusted, "{current} of {available}");
        }
    }
}
