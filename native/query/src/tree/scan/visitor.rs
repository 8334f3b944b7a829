//! What a scan tells a question.

use calltape_format::Step;
use calltape_format::chunk::Counted;
use calltape_format::value::Value;

use super::Track;
use crate::Mark;
use crate::tree::events::At;

/// Whether a value is the one sought and, if that cannot be told, why.
pub(crate) type ValueTest<'a> = &'a (dyn Fn(&Value) -> Verdict + Sync);

/// It passes; it is cut; it is hidden.
pub(crate) type Verdict = [bool; 3];
/// Those for the values of one event, with a bit for each.
pub(super) type Verdicts = [u32; 3];

/// Sees every event of the recordings in scope. The call that an event belongs to is the track's top frame.
#[allow(unused_variables)]
pub(crate) trait Visitor {
    fn enter(&mut self, track: &mut Track, at: At<'_>) {}
    /// Comes once for each entry, also if the tape has no exit for it.
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {}
    /// A write, a loss, a custom event, or a catch, which comes with its exception.
    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {}
    /// A put or a take.
    fn queue(&mut self, track: &mut Track, at: At<'_>) {}
    fn step(&mut self, track: &mut Track, at: At<'_>, step: Step) {}
    /// What the budget has only counted. It may lie in no call.
    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {}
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
