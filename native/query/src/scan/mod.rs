//! Plays events to a [`Visitor`], with the stack of open calls at hand.
//!
//! [`scan`] goes through a whole tape: all cores decode chunks and test values, and the calling thread takes their
//! results in the tape's order. That is not the order of time between recordings, but a linked recording is never
//! played before its hand-off. [`replay`] goes through one subtree, in the order of its rows.

mod replay;
mod tape;
mod track;
mod waiting;

use std::hash::{Hash, Hasher};

use calltape_format::chunk::{Event, Events};
use calltape_format::value::{Scalar, Value};
pub(crate) use replay::replay;
use rustc_hash::FxHasher;
pub(crate) use tape::{each_chunk, each_chunk_on, scan};
pub(crate) use track::Track;

use crate::Mark;

/// Whether a value is the one sought and, if that cannot be told, why.
pub(crate) type ValueTest<'a> = &'a (dyn Fn(&Value) -> Verdict + Sync);

/// It passes; it is cut; it is hidden.
pub(crate) type Verdict = [bool; 3];
/// Those for the values of one event, with a bit for each.
type Verdicts = [u32; 3];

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
}

/// Sees every event of the recordings in scope. The call that an event belongs to is the track's top frame.
#[allow(unused_variables)]
pub(crate) trait Visitor {
    fn enter(&mut self, track: &mut Track, at: At<'_>) {}
    /// Comes once for each entry, also if the tape has no exit for it.
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {}
    /// A write, a loss, a custom event, or a catch, which comes with its exception.
    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {}
    /// A suspension, a gap or a request to another tape, which are no single event.
    fn remark(&mut self, track: &mut Track, mark: Mark) {}
    /// Whether or not the work has left a branch. It may lie in no call.
    fn hand_off(&mut self, track: &Track) {}
    /// It may lie in no call.
    fn custom(&mut self, track: &mut Track, at: At<'_>) {
        if !track.frames.is_empty() {
            self.mark(track, at, None);
        }
    }
    /// The events up to the next [`Self::pause`] are this track's, on one thread.
    fn resume(&mut self, track: &Track) {}
    fn pause(&mut self, track: &Track) {}
}

pub(crate) struct Exit<'a> {
    /// Nothing for an unfinished call.
    pub at: Option<At<'a>>,
    pub duration_ns: u64,
    /// The part of it that a test's set-up took, if the scope sets that apart.
    pub set_up_ns: u64,
    /// Without that, and the time that it was suspended.
    pub running_ns: u64,
    /// Without those and its callees.
    pub self_ns: u64,
    /// It passes the filter's times.
    pub is_in_time: bool,
    pub thrown: Option<Thrown>,
}

pub(crate) struct Thrown {
    pub exception: Value,
    pub key: u64,
    /// The recording has not seen it before.
    pub is_origin: bool,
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
