//! When each thread was in the calls that a filter selects, so that what the JVM did can be put down to them.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use calltape_format::activity::Activity;

use super::{on_tape, thread_of};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor, replay, scan};
use crate::tree::selection::Scope;
use crate::{Call, Filter, Mark, Reader, Suspension, Thread};

/// It stops all threads.
pub(super) const GC_PAUSE: &str = "jdk.GCPhasePause";

/// Stretches of a tape's time that do not overlap: their ends, by thread and start.
#[derive(Default)]
pub(super) struct CallPeriods {
    ends: BTreeMap<(i64, u64), u64>,
}

impl CallPeriods {
    /// Without the time that it was suspended, and without the work that it handed off.
    pub fn of_call(reader: &Reader, call: &Call) -> io::Result<Self> {
        let (mut periods, thread) = (CallPeriods::default(), reader.thread_of(call)?);
        if !call.method(reader.definitions()).is_suspend {
            periods.add(&thread, call.start_ns..call.start_ns.saturating_add(call.duration_ns));
            return Ok(periods);
        }
        let filter = Filter { call: Some(call.id), ..Filter::default() };
        replay(
            reader,
            call,
            &Scope::new(reader, &filter)?,
            &mut Collector { periods: &mut periods, only: Some(call) },
        )?;
        Ok(periods)
    }

    fn add(&mut self, thread: &Thread, mut time_ns: Range<u64>) {
        while let Some((&key, &end_ns)) = self.last_until(thread.id, time_ns.end).filter(|it| *it.1 >= time_ns.start) {
            time_ns = time_ns.start.min(key.1)..time_ns.end.max(end_ns);
            self.ends.remove(&key);
        }
        self.ends.insert((thread.id, time_ns.start), time_ns.end);
    }

    fn last_until(&self, thread: i64, time_ns: u64) -> Option<(&(i64, u64), &u64)> {
        self.ends.range((thread, 0)..=(thread, time_ns)).next_back()
    }

    /// How much of a stretch of time one thread, or any, spent in them.
    pub fn overlap_ns(&self, thread: Option<i64>, time_ns: &Range<u64>) -> u64 {
        let keys = thread.map_or((i64::MIN, 0)..=(i64::MAX, u64::MAX), |id| (id, 0)..=(id, time_ns.end));
        let near = self.ends.range(keys).rev().take_while(|(_, end_ns)| thread.is_none() || **end_ns > time_ns.start);
        near.map(|((_, start_ns), end_ns)| time_ns.end.min(*end_ns).saturating_sub(time_ns.start.max(*start_ns))).sum()
    }
}

/// The outermost selected frame has the start of its period for a note.
struct Collector<'a> {
    periods: &'a mut CallPeriods,
    /// Its recording is the only one that counts.
    only: Option<&'a Call>,
}

impl Collector<'_> {
    fn counts(&self, track: &Track) -> bool {
        self.only.is_none_or(|call| call.id.recording == track.recording)
    }
}

impl Visitor for Collector<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        track.top().note = at.event.time_ns;
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let is_inner = track.caller().is_some_and(|it| it.is_within_named && it.id.recording == track.recording);
        if !is_inner && track.top().is_within_named && exit.is_in_time && self.counts(track) {
            let time_ns = track.top().note..track.top().start_ns.saturating_add(exit.duration_ns);
            if time_ns.start <= time_ns.end {
                self.periods.add(&track.thread, time_ns);
            }
        }
    }

    fn remark(&mut self, track: &mut Track, mark: Mark) {
        let Mark::Suspended(Suspension { start_ns, resumed: Some((resumed_ns, _)) }) = mark else { return };
        let (recording, counts) = (track.recording, self.counts(track));
        if let Some(outermost) = track.frames.iter_mut().find(|it| it.is_within_named && it.id.recording == recording) {
            let since_ns = std::mem::replace(&mut outermost.note, resumed_ns);
            if counts && since_ns <= start_ns {
                self.periods.add(&track.thread, since_ns..start_ns);
            }
        }
    }
}

/// A filter, as it applies to activity.
pub(crate) struct ActivityFilter<'a> {
    scope: &'a Scope,
    /// If the filter names calls: activity has to begin within one of them, on its thread.
    periods: Option<CallPeriods>,
}

impl<'a> ActivityFilter<'a> {
    pub fn new(reader: &Reader, scope: &'a Scope) -> io::Result<Self> {
        let mut periods = (scope.filter.names_trees() || scope.filter.method.is_some()).then(CallPeriods::default);
        if let Some(periods) = periods.as_mut().filter(|_| reader.tape.activity_chunks().next().is_some()) {
            scan(reader, scope, None, &mut Collector { periods, only: None })?;
        }
        Ok(ActivityFilter { scope, periods })
    }

    /// Whether the filter's calls may have lost time to it, even if it began before them.
    pub fn was_held_up_by(&self, activity: &Activity) -> bool {
        let time_ns = on_tape(activity, self.scope.wall_offset_ns);
        self.periods.as_ref().is_some_and(|periods| match activity.name.as_str() {
            GC_PAUSE => periods.overlap_ns(None, &time_ns) > 0,
            _ => periods.overlap_ns(Some(activity.thread_id), &time_ns) > activity.duration_ns / 2,
        })
    }

    /// The least duration is the caller's to test: a sample has none.
    pub fn admits(&self, activity: &Activity) -> bool {
        let time_ns = on_tape(activity, self.scope.wall_offset_ns);
        let is_within = |it: &CallPeriods| {
            it.last_until(activity.thread_id, time_ns.start).is_some_and(|it| *it.1 >= time_ns.start)
        };
        time_ns.start <= *self.scope.times.end()
            && time_ns.end >= *self.scope.times.start()
            && self.scope.has_thread(&thread_of(activity))
            && self.periods.as_ref().is_none_or(is_within)
    }
}
