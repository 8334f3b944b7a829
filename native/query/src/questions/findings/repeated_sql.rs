//! One statement that runs many times under one own call. The deepest call that has that many is named.

use std::num::NonZeroUsize;

use calltape_format::CallId;
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::finding::{Case, FindingKind, Found};
use crate::Reader;
use crate::questions::jdbc::{Action, Jdbc};
use crate::text::{count, on_one_line};
use crate::tree::definitions::landmark::{is_own, is_synthetic};
use crate::tree::definitions::{MethodTable, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor};

const MANY: u64 = 10;
const OPEN_CALLS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const MAX_TEXTS: usize = 200;

struct Tally {
    method: u32,
    counts: FxHashMap<String, Count>,
}

struct Count {
    times: u64,
    /// If all lie under one callee of the own call.
    only_callee: Option<CallId>,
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

    /// To the nearest own call around the top frame's.
    fn add(&mut self, track: &Track, more: impl IntoIterator<Item = (String, u64)>) {
        let callers = &track.frames[..track.frames.len() - 1];
        let nearest = callers.iter().rposition(|frame| self.own.get(frame.method));
        let callee = nearest.map_or(track.id(), |index| track.frames[index + 1].id);
        let in_branch = || track.own_caller(|method| self.own.get(method)).filter(|(call, _)| *call != track.id());
        let own = nearest.map(|index| (callers[index].id, callers[index].method)).or_else(in_branch);
        let Some((call, method)) = own.or(callers.first().map(|root| (root.id, root.method))) else { return };
        let mut tally = self.tallies.pop(&call).unwrap_or(Tally { method, counts: FxHashMap::default() });
        for (text, times) in more {
            if tally.counts.len() < MAX_TEXTS || tally.counts.contains_key(&text) {
                let count = tally.counts.entry(text).or_insert(Count { times: 0, only_callee: Some(callee) });
                *count =
                    Count { times: count.times + times, only_callee: count.only_callee.filter(|it| *it == callee) };
            }
        }
        if let Some((oldest, tally)) = self.tallies.push(call, tally) {
            self.report(oldest, tally);
        }
    }

    /// Returns the statements that were too few.
    fn report(&mut self, call: CallId, Tally { method: id, mut counts }: Tally) -> FxHashMap<String, Count> {
        let (method, test) = (method(self.reader.definitions(), id), self.reader.span_around(call));
        let rest_of_name = test.and_then(|test| test.class.strip_prefix(&method.class));
        let is_tests_own = test.is_some() && is_synthetic(method)
            || rest_of_name.is_some_and(|it| it.is_empty() || it.starts_with('$'));
        for (sql, Count { times, only_callee }) in counts.extract_if(|_, count| count.times >= MANY) {
            // A test fills its tables row by row, and means to. A flush may put those rows under any later call.
            let may_be_fixture = is_tests_own || test.is_some() && only_callee.is_some();
            if !may_be_fixture || reads_a_table(&sql) {
                let sql = on_one_line(&sql);
                let text = format!("{} times under one call: {sql}", count(times));
                let kind = FindingKind::RepeatedStatement;
                self.found.add(Case { kind, subject: sql, text, calls: vec![call], period_ns: None, size: times });
            }
        }
        counts
    }

    #[cold]
    fn leave_own_call(&mut self, track: &Track) {
        if let Some(tally) = self.tallies.pop(&track.id()) {
            let few = self.report(track.id(), tally);
            self.add(track, few.into_iter().map(|(text, count)| (text, count.times)));
        }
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
            self.add(track, [(sql, 1)]);
        }
        if !self.tallies.is_empty() && self.own.get(track.top().method) {
            self.leave_own_call(track);
        }
    }
}
