//! One event of a decoded chunk, and its values.

use std::hash::{Hash, Hasher};

use calltape_format::chunk::{Event, Events};
use calltape_format::event::Code;
use calltape_format::value::{Scalar, Value};
use rustc_hash::FxHasher;

#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub events: &'a Events,
    pub event: &'a Event,
    /// A bit for each value that passed the scan's test.
    pub passed: u32,
    /// The same for those that it found cut, and those that it found hidden.
    pub partial: [u32; 2],
}

impl<'a> At<'a> {
    pub fn untested(events: &'a Events, event: &'a Event) -> Self {
        At { events, event, passed: 0, partial: [0; 2] }
    }

    /// How many of these values are cut, and how many hidden.
    #[inline]
    pub fn count_partial(self, among: u32) -> [u32; 2] {
        self.partial.map(|bits| (bits & among).count_ones())
    }

    /// A value that cannot be decoded, in a chunk that passed its checksum, counts as not captured.
    pub fn values(self) -> impl Iterator<Item = Value> + 'a {
        self.events.values(self.event).map(|value| value.unwrap_or(Value::Scalar(Scalar::Missing)))
    }

    /// For an event with counts: each with the id of its method or site.
    pub fn counts(self) -> impl Iterator<Item = (u32, u64)> + 'a {
        self.events.counts(self.event)
    }

    /// Those of all its methods or sites.
    pub fn total_count(self) -> u64 {
        self.counts().map(|(_, count)| count).fold(0, u64::saturating_add)
    }

    /// For an entry: its call was past the budget. It has no values, and the call began earlier.
    #[inline]
    pub fn is_late(self) -> bool {
        self.event.code.has(Code::LATE)
    }
}

/// Tells exceptions apart, by their words and place if the tape has no identities.
pub(crate) fn exception_key(exception: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    exception.reference().map(|it| (it.type_id, it.identity)).hash(&mut hasher);
    if let Value::Object(object) = exception
        && object.reference.identity == 0
        && let Some(parts) = object.as_exception()
    {
        for part in [parts.message, parts.thrown_at] {
            if let Value::Text(text) = part {
                text.units.hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}
