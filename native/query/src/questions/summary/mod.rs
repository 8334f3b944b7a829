//! What should I look at? One pass over the tape tells, and further ones follow up what it has come upon.

mod merge;
mod service;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use calltape_format::chunk::Counted;
use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_format::{CallId, Step};
use rustc_hash::FxHashMap;
use serde::Serialize;
use service::ServiceTracker;
pub use service::{Service, Waiter};
use ts_rs::TS;

use super::Least;
use super::cause::trail_of;
use crate::gaps::{Needs, survey};
use crate::questions::exceptions::{ExceptionRow, ThrowTracker};
use crate::questions::findings::{Finding, Findings};
use crate::questions::sql::{Totals, TransactionTracker};
use crate::questions::why::Link;
use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::is_own;
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor};
use crate::tree::selection::Scope;
use crate::{Answer, CallBrief, Filter, Gaps, Mark, Reader, Rows, Thread};

/// Further threads are counted under one name.
const MAX_THREADS: usize = 1000;

#[derive(Serialize, TS)]
pub struct Summary {
    /// Those that pass the filter.
    pub calls: u64,
    pub tests: u64,
    pub failed: Rows<CallBrief>,
    /// From the value behind the first of those failures back to where it was made.
    pub trail: Rows<Link>,
    pub findings: Rows<Finding>,
    /// Those that escaped, went unread or touched own code.
    pub exceptions: Rows<ExceptionRow>,
    pub escaped_exceptions: u64,
    /// They ended a task, and no recorded call was seen to read them.
    pub unread_exceptions: u64,
    /// Thrown and caught without touching own code.
    pub library_exceptions: u64,
    /// By duration.
    pub slowest_own: Vec<CallBrief>,
    /// By the time spent outside recorded callees.
    pub slowest: Vec<Slow>,
    pub sql: Totals,
    #[serde(flatten)]
    pub service: Service,
    pub threads: Rows<ThreadRow>,
    #[serde(skip_serializing_if = "Gaps::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub gaps: Gaps,
}

#[derive(Serialize, TS)]
pub struct Slow {
    #[serde(flatten)]
    pub call: CallBrief,
    pub self_ns: u64,
}

#[derive(Default, Serialize, TS)]
pub struct ThreadRow {
    pub name: String,
    pub recordings: u64,
    pub calls: u64,
}

struct Summariser<'a> {
    reader: &'a Reader,
    own: MethodTable<bool>,
    throws: ThrowTracker<'a>,
    transactions: TransactionTracker<'a>,
    findings: Findings<'a>,
    service: ServiceTracker<'a>,
    tests: u64,
    failed: Least<CallId, CallId>,
    slowest_own: Least<Reverse<u64>, CallId>,
    slowest: Least<Reverse<u64>, (CallId, u64)>,
    threads: BTreeMap<String, ThreadRow>,
    /// Not yet counted among `threads`.
    on_thread: ThreadRow,
    /// For each open call that has been suspended: the thread that entered it.
    first_threads: FxHashMap<CallId, Rc<Thread>>,
}

impl Summariser<'_> {
    fn count_on(&mut self, thread: &Thread, (recordings, calls): (u64, u64)) {
        if recordings + calls > 0 {
            let name = Some(thread.to_string())
                .filter(|name| self.threads.len() < MAX_THREADS || self.threads.contains_key(name));
            let row = self.threads.entry(name.unwrap_or_else(|| "(other threads)".to_owned())).or_default();
            (row.recordings, row.calls) = (row.recordings + recordings, row.calls + calls);
        }
    }

    fn count_span(&mut self, span: &Span) {
        self.tests += u64::from(span.kind() == SpanKind::Test);
        if span.outcome() == SpanOutcome::Failed {
            self.failed.offer(span.call_id(), || span.call_id());
        }
    }
}

impl Visitor for Summariser<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.transactions.enter(track, at);
        self.findings.enter(track, at);
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        self.throws.mark(track, at, caught);
        self.transactions.mark(track, at, caught);
        self.findings.mark(track, at, caught);
    }

    #[inline]
    fn step(&mut self, track: &mut Track, at: At<'_>, step: Step) {
        self.throws.step(track, at, step);
    }

    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        self.throws.counted(track, at, of);
        self.findings.counted(track, at, of);
    }

    /// A frame's note counts the calls in its subtree that pass the filter.
    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        self.throws.exit(track, exit);
        self.transactions.exit(track, exit);
        self.findings.exit(track, exit);
        let (id, frame) = (track.id(), track.top());
        let is_selected = frame.is_within_named && exit.is_in_time;
        let calls = frame.note + u64::from(is_selected);
        if is_selected {
            self.slowest.offer(Reverse(exit.self_ns), || (id, exit.self_ns));
            if self.own.get(frame.method) {
                self.slowest_own.offer(Reverse(exit.duration_ns.saturating_sub(exit.set_up_ns)), || id);
            }
        }
        if calls > 0 {
            let is_own = self.own.get(track.top().method);
            self.service.exit(track, exit, is_own);
        }
        if let Some(span) = self.reader.definitions().spans.get(&id).filter(|_| calls > 0) {
            self.count_span(span);
        }
        let caller = track.frames.iter_mut().nth_back(1).map(|caller| caller.note += calls);
        let counts = (u64::from(caller.is_none() && calls > 0), u64::from(is_selected));
        match if self.first_threads.is_empty() { None } else { self.first_threads.remove(&id) } {
            Some(thread) => self.count_on(&thread, counts),
            None => {
                (self.on_thread.recordings, self.on_thread.calls) =
                    (self.on_thread.recordings + counts.0, self.on_thread.calls + counts.1)
            }
        }
    }

    fn remark(&mut self, track: &mut Track, mark: Mark) {
        if let Mark::Suspended(_) = mark {
            for frame in track.frames.iter().filter(|frame| frame.id.recording == track.recording) {
                self.first_threads.entry(frame.id).or_insert_with(|| Rc::clone(&track.thread));
            }
        }
        self.transactions.remark(track, mark.clone());
        self.throws.remark(track, mark);
    }

    fn resume(&mut self, track: &Track) {
        self.findings.resume(track);
    }

    fn pause(&mut self, track: &Track) {
        self.findings.pause(track);
        let ThreadRow { recordings, calls, .. } = std::mem::take(&mut self.on_thread);
        self.count_on(&track.thread, (recordings, calls));
    }
}

impl Summary {
    /// Each list has at most `limit` rows.
    pub fn of(reader: &Reader, filter: &Filter, limit: usize) -> io::Result<Self> {
        let scope = Scope::new(reader, filter)?.with_set_up_apart(reader)?;
        let mut summariser = Summariser {
            reader,
            own: MethodTable::new(reader.definitions(), is_own),
            throws: ThrowTracker::new(reader, &scope, true, limit),
            transactions: TransactionTracker::new(reader, false, 0),
            findings: Findings::new(reader, &scope),
            service: ServiceTracker::new(reader, scope.wall_offset_ns, limit)?,
            tests: 0,
            failed: Least::new(limit),
            slowest_own: Least::new(limit),
            slowest: Least::new(limit),
            threads: BTreeMap::new(),
            on_thread: ThreadRow::default(),
            first_threads: FxHashMap::default(),
        };
        let mut gaps = survey(reader, &scope, None, Needs { throws: true, ..Needs::TIMED_CALLS }, &mut summariser)?;
        gaps.add_cut_set_ups(reader, &scope);
        gaps.add_missing_values(reader);
        gaps.add_missing_identities(reader);
        summariser.throws.end_all()?;
        let (mut threads, mut calls) = (Least::new(limit), 0);
        for (name, thread) in summariser.threads {
            calls += thread.calls;
            threads.offer(Reverse(thread.calls), || ThreadRow { name, ..thread });
        }
        let brief = |id| CallBrief::seen(reader, id);
        let failed = summariser.failed.into_rows(Ok)?;
        let trail = failed.rows.first().map(|&id| trail_of(reader, &reader.seen(id)?)).transpose()?;
        let Answer { rows, total, gaps: of_trail } = trail.unwrap_or_default();
        gaps.absorb(of_trail);
        Ok(Summary {
            calls,
            tests: summariser.tests,
            failed: Rows { rows: failed.rows.into_iter().map(brief).collect::<io::Result<_>>()?, total: failed.total },
            trail: Rows { rows, total },
            findings: summariser.findings.into_rows(limit)?,
            escaped_exceptions: summariser.throws.escaped,
            unread_exceptions: summariser.throws.unread,
            library_exceptions: summariser.throws.in_libraries,
            exceptions: summariser.throws.into_rows()?,
            slowest_own: summariser.slowest_own.into_rows(brief)?.rows,
            slowest: summariser.slowest.into_rows(|(id, self_ns)| Ok(Slow { call: brief(id)?, self_ns }))?.rows,
            sql: summariser.transactions.finish()?.1,
            service: summariser.service.finish()?,
            threads: threads.into_rows(Ok)?,
            gaps,
        })
    }
}
