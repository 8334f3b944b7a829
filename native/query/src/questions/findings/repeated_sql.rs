//! One statement that runs many times under one own call. The deepest call that has that many is named.

use std::num::NonZeroUsize;

use calltape_format::CallId;
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::finding::{Case, FindingKind, Found};
use crate::Reader;
use crate::questions::jdbc::{Action, Jdbc};
use crate::text::count;
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::{MethodTable, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor};

const MANY: u64 = 10;
const OPEN_CALLS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const MAX_TEXTS: usize = 200;

struct Tally {
    method: u32,
    counts: FxHashMap<String, u64>,
}

pub(super) struct RepeatedSql<'a> {
    reader: &'a Reader,
    jdbc: Jdbc,
    own: MethodTable<bool>,
    /// By the nearest own call. What is too few there goes on to the next when it ends.
    tallies: LruCache<CallId, Tally>,
    found: Found,
}

impl<'a> RepeatedSql<'a> {
    pub fn new(reader: &'a Reader) -> Self {
        let (jdbc, own) = (Jdbc::new(reader.definitions()), MethodTable::new(reader.definitions(), is_own));
        RepeatedSql { reader, jdbc, own, tallies: LruCache::new(OPEN_CALLS), found: Found::default() }
    }

    pub fn finish(mut self, found: &mut Found) {
        while let Some((call, tally)) = self.tallies.pop_lru() {
            self.report(call, tally);
        }
        found.append(self.found);
    }

    fn add(&mut self, (call, method): (CallId, u32), more: impl IntoIterator<Item = (String, u64)>) {
        let mut tally = self.tallies.pop(&call).unwrap_or(Tally { method, counts: FxHashMap::default() });
        for (text, count) in more {
            if tally.counts.len() < MAX_TEXTS || tally.counts.contains_key(&text) {
                *tally.counts.entry(text).or_default() += count;
            }
        }
        if let Some((oldest, tally)) = self.tallies.push(call, tally) {
            self.report(oldest, tally);
        }
    }

    /// Returns the statements that were too few.
    fn report(&mut self, call: CallId, Tally { method: id, mut counts }: Tally) -> FxHashMap<String, u64> {
        let class = &method(self.reader.definitions(), id).class;
        let test = self.reader.span_around(call).filter(|test| !test.class.is_empty());
        let is_tests_own = test.is_some_and(|test| class.starts_with(&test.class) || test.class.starts_with(class));
        for (sql, times) in counts.extract_if(|_, times| *times >= MANY) {
            // A test fills and empties its tables row by row, and means to.
            if !is_tests_own || reads_a_table(&sql) {
                let sql = sql.split_whitespace().collect::<Vec<_>>().join(" ");
                let text = format!("{} times under one call: {sql}", count(times));
                let kind = FindingKind::RepeatedStatement;
                self.found.add(Case { kind, subject: sql, text, calls: vec![call], period_ns: None, size: times });
            }
        }
        counts
    }

    #[cold]
    fn leave_own_call(&mut self, track: &Track) {
        let Some(tally) = self.tallies.pop(&track.id()) else { return };
        let few = self.report(track.id(), tally);
        let caller = track.frames.iter().rev().skip(1).find(|frame| self.own.get(frame.method));
        caller.into_iter().for_each(|caller| self.add((caller.id, caller.method), few.clone()));
    }
}

fn reads_a_table(sql: &str) -> bool {
    let sql = sql.to_lowercase();
    let mut words = sql.split_whitespace();
    words.next().is_some_and(|first| ["select", "with"].contains(&first))
        && words.any(|it| it == "from")
        && !sql.contains("nextval")
}

impl Visitor for RepeatedSql<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.jdbc.enter(track, at);
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        // A batch is the cure, and a statement without its text cannot be told from others.
        if let Some((Action::Execute(execution), _)) = self.jdbc.exit(track, exit)
            && let Some(sql) = execution.sql.filter(|_| execution.batch <= 1)
            && track.top().is_within_named
            && exit.is_in_time
            && !track.is_in_set_up()
        {
            let root = (track.frames[0].id, track.frames[0].method);
            self.add(track.own_caller(|method| self.own.get(method)).unwrap_or(root), [(sql, 1)]);
        }
        if !self.tallies.is_empty() && self.own.get(track.top().method) {
            self.leave_own_call(track);
        }
    }
}
