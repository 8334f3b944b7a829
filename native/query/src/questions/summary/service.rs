//! What a summary says of requests and of waits for locks.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use calltape_format::CallId;
use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use crate::questions::Least;
use crate::tree::calls::lock_waits::within;
use crate::tree::definitions::method;
use crate::tree::scan::{Exit, Track};
use crate::{CallBrief, LockWait, Reader, Rows, served};

#[derive(Serialize, TS)]
pub struct Service {
    /// How many requests had each status. Those without an answer are under `none`.
    pub statuses: BTreeMap<String, u64>,
    /// Those with a status of 5xx.
    pub failed_requests: Rows<CallBrief>,
    /// The longest first.
    pub lock_waits: Rows<Waiter>,
}

#[derive(Serialize, TS)]
pub struct Waiter {
    /// The nearest own call, or else the outermost on its thread.
    pub call: CallBrief,
    #[serde(flatten)]
    pub wait: LockWait,
}

pub(super) struct ServiceTracker<'a> {
    reader: &'a Reader,
    wall_offset_ns: i64,
    statuses: BTreeMap<String, u64>,
    counted: FxHashSet<u64>,
    failed: Least<CallId, CallId>,
    all_waits: &'a [LockWait],
    placed: FxHashSet<(i64, i64)>,
    longest: Least<Reverse<u64>, (CallId, &'a LockWait)>,
}

impl<'a> ServiceTracker<'a> {
    pub fn new(reader: &'a Reader, wall_offset_ns: i64, limit: usize) -> io::Result<Self> {
        let (statuses, placed, all_waits) = (BTreeMap::new(), FxHashSet::default(), reader.all_lock_waits()?);
        let (counted, failed, longest) = (FxHashSet::default(), Least::new(limit), Least::new(limit));
        Ok(ServiceTracker { reader, wall_offset_ns, statuses, counted, failed, all_waits, placed, longest })
    }

    /// For a call that has selected ones in or under it.
    #[inline]
    pub fn exit(&mut self, track: &mut Track, exit: &Exit<'_>, is_own: bool) {
        let (id, definitions) = (track.id(), self.reader.definitions());
        if let Some(request) = served::by(definitions, id).filter(|it| self.counted.insert(it.first_recording)) {
            *self.statuses.entry(served::status(request).unwrap_or_else(|| "none".to_owned())).or_default() += 1;
            request.has_failed().then(|| self.failed.offer(id, || id));
        }
        if !self.all_waits.is_empty()
            && (is_own || track.is_in_outermost_call())
            && !method(definitions, track.top().method).is_suspend
        {
            let time = (self.wall_offset_ns.saturating_add_unsigned(track.top().start_ns), exit.duration_ns);
            for wait in within(self.all_waits, track.thread.id, time).filter(|it| self.placed.insert(it.key())) {
                self.longest.offer(Reverse(wait.duration_ns), || (id, wait));
            }
        }
    }

    pub fn finish(self) -> io::Result<Service> {
        let brief = |id| CallBrief::seen(self.reader, id);
        Ok(Service {
            statuses: self.statuses,
            failed_requests: self.failed.into_rows(brief)?,
            lock_waits: self.longest.into_rows(|(id, wait)| Ok(Waiter { call: brief(id)?, wait: wait.clone() }))?,
        })
    }
}

impl Service {
    pub(super) fn merge(&mut self, other: Service, limit: usize) {
        other.statuses.into_iter().for_each(|(status, count)| *self.statuses.entry(status).or_default() += count);
        self.failed_requests.merge(other.failed_requests, limit, |call| call.unix_ns);
        self.lock_waits.merge(other.lock_waits, limit, |it| Reverse(it.wait.duration_ns));
    }
}
