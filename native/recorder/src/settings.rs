//! How a recorder is to work.

use std::time::Duration;

#[cfg(feature = "fault-injection")]
use crate::sabotage::Sabotage;

/// No tree is deeper, so that a depth and a byte fit a Java `int`.
pub const MAX_DEPTH: u32 = i32::MAX as u32 >> 8;

pub struct Settings {
    pub timestamps: bool,
    pub max_depth: u32,
    /// For each recording.
    pub max_calls: u64,
    pub max_file_bytes: u64,
    /// The tape and its trimmed copy together stay within this.
    pub max_bytes: u64,
    pub max_age: Option<Duration>,
    /// Calls under a root that return sooner are only counted.
    pub threshold: Option<Duration>,
    /// Trunks may be discarded: see [`crate::Emitter::discard`].
    pub judges: bool,
    /// A branch may [spare](crate::Emitter::spare) a trunk that has been discarded.
    pub revives: bool,
    /// Without it the rings are plain memory, and no signal handler is installed.
    pub rings_on_disk: bool,
    /// How long a disk may take to answer before calls are dropped.
    pub patience: Duration,
    /// Nanoseconds in place of the real clock, for tests.
    pub clock: Option<fn() -> u64>,
    /// Gets a line for each thing that goes wrong.
    pub report: fn(&str),
    #[cfg(feature = "fault-injection")]
    pub sabotage: Option<Sabotage>,
}

impl Settings {
    pub(crate) fn limits_calls(&self) -> bool {
        self.max_calls != u64::MAX || self.max_depth < MAX_DEPTH
    }

    pub(crate) fn trims(&self) -> bool {
        self.max_bytes != u64::MAX || self.max_age.is_some() || self.judges
    }
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            timestamps: true,
            max_depth: u32::MAX,
            max_calls: u64::MAX,
            max_file_bytes: u64::MAX,
            max_bytes: u64::MAX,
            max_age: None,
            threshold: None,
            judges: false,
            revives: false,
            rings_on_disk: true,
            patience: Duration::from_secs(5),
            clock: None,
            report: |_| {},
            #[cfg(feature = "fault-injection")]
            sabotage: None,
        }
    }
}
