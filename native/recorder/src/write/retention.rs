//! When the writer replaces the tape with a trimmed copy, and what that copy keeps.

use std::time::{Duration, Instant};

use bytesize::ByteSize;
use calltape_format::definition::{Lack, Note};
use calltape_format::{Bounds, Trimmed};

use crate::clock::unix_ns;
use crate::shared::Shared;

/// What `keep` has discarded may take this much, or as much as all that stays, before the tape is rid of it.
const TOLERATED_WASTE_BYTES: u64 = 8 << 20;
/// So that a tiny `max-age` does not have the writer trim in every pass.
const LEAST_AGE_SLACK: Duration = Duration::from_secs(1);
const POSTPONEMENT: Duration = Duration::from_secs(2);
/// Of a trimmed tape's share, for its header and for the errors of estimates.
const MARGIN_BYTES: u64 = 256;

#[derive(Default)]
pub(super) struct Retention {
    /// The tape's length after the last trim, or zero.
    trimmed_length: u64,
    oldest_unix_ns: Option<i64>,
    postponed_at: Option<Instant>,
}

impl Retention {
    /// The tape and its copy lie side by side for a moment. So it is trimmed at two thirds of `max-size`, to one third.
    /// If what must stay is more than that, the tape may double first.
    pub fn is_due(&self, shared: &Shared, length: u64, has_waste: bool) -> bool {
        if self.postponed_at.is_some_and(|then| then.elapsed() < POSTPONEMENT) {
            return false;
        }
        let settings = &shared.settings;
        let is_past = |most: u64| length > most.max(self.trimmed_length.saturating_mul(2));
        let is_old = |age: Duration| {
            let horizon = unix_ns_ago(age.saturating_add((age / 2).max(LEAST_AGE_SLACK)));
            self.oldest_unix_ns.is_some_and(|oldest| oldest < horizon)
        };
        is_past(settings.max_bytes / 3 * 2)
            || has_waste && is_past(TOLERATED_WASTE_BYTES.min(settings.max_file_bytes / 4))
            || settings.max_age.is_some_and(is_old)
    }

    /// Another program does not let the tape be replaced.
    pub fn postpone(&mut self) {
        self.postponed_at = Some(Instant::now());
    }

    pub fn appended(&mut self) {
        self.oldest_unix_ns.get_or_insert_with(|| unix_ns_ago(Duration::ZERO));
    }

    pub fn trimmed(&mut self, length: u64, trimmed: &Trimmed) {
        *self = Retention { trimmed_length: length, oldest_unix_ns: trimmed.oldest_unix_ns, postponed_at: None };
    }
}

/// For a copy that stays beside the tape for a moment.
pub(super) fn bounds_of_trim(shared: &Shared, length: u64) -> Bounds {
    let most = shared.settings.max_bytes;
    let bounds = Bounds { awaits_branches: shared.settings.revives, ..bounds_of_dump(shared) };
    if length <= most / 3 {
        return bounds;
    }
    let text = match shared.settings.max_age {
        None => format!("max-size={} was reached; the oldest calls are dropped", ByteSize(most)),
        Some(age) => {
            format!("max-size={} or max-age={age:?} was reached; the oldest calls are dropped", ByteSize(most))
        }
    };
    let bytes = (most / 3 - most / 200).saturating_sub(MARGIN_BYTES);
    Bounds {
        bytes,
        note: Some(Note::of_loss(Lack::Recordings, text).up_to(shared.counters.last_recording_id())),
        ..bounds
    }
}

pub(crate) fn bounds_of_dump(shared: &Shared) -> Bounds {
    let age = shared.settings.max_age;
    let note =
        age.map(|age| Note::of_loss(Lack::Recordings, format!("max-age={age:?} was reached; older calls are dropped")));
    Bounds {
        since_unix_ns: age.map_or(i64::MIN, unix_ns_ago),
        wanted: shared.kept_trunks.lock().clone(),
        note,
        ..Bounds::default()
    }
}

fn unix_ns_ago(age: Duration) -> i64 {
    unix_ns().saturating_sub(age.as_nanos().try_into().unwrap_or(i64::MAX))
}
