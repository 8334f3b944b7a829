//! A profile by method, class or package, over any number of tapes.

mod histogram;

use std::cmp::Reverse;
use std::io;

use calltape_format::CallId;
use calltape_format::chunk::Counted;
use calltape_format::definition::Method;
use calltape_options::MemberPattern;
use histogram::Histogram;
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use crate::gaps::{Kind, Needs, survey};
use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::is_own;
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor};
use crate::tree::selection::{Fit, Methods, Scope};
use crate::{Filter, Gaps, Reader};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Grouping {
    /// Overloads count as one.
    #[default]
    Method,
    Class,
    Package,
}

impl Grouping {
    pub(crate) fn name_of(self, class: &str, method: &str) -> String {
        match self {
            Grouping::Method => format!("{class}.{method}"),
            Grouping::Class => class.to_owned(),
            Grouping::Package => class.rsplit_once('.').map_or("(default package)", |(package, _)| package).to_owned(),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    SelfTime,
    TotalTime,
    Calls,
    Median,
    P99,
}

#[derive(Clone, Default, Serialize, TS)]
pub struct StatsRow {
    pub name: String,
    pub own: bool,
    pub calls: u64,
    /// Those of `calls` that the budget only counted. They have no part in any of the times.
    pub counted_calls: u64,
    /// Those of `calls` whose start is not known. They have no part in the median, p99 and maximum.
    pub late_calls: u64,
    /// With callees. Time in which it is on the stack more than once counts once.
    pub total_ns: u64,
    pub self_ns: u64,
    pub median_ns: u64,
    pub p99_ns: u64,
    pub max_ns: u64,
    /// Its longest call. Empty if all were counted or late.
    pub slowest: String,
}

#[derive(Serialize)]
pub struct Relative {
    /// `caller` or `callee`.
    pub relation: &'static str,
    pub name: String,
    pub calls: u64,
    /// In the called method, of the two.
    pub total_ns: u64,
}

#[derive(Serialize)]
pub struct Change {
    pub name: String,
    pub calls: [u64; 2],
    pub total_ns: [u64; 2],
    pub self_ns: [u64; 2],
}

#[derive(Default)]
struct Tally {
    /// Those that were recorded in full.
    timed_calls: u64,
    counted_calls: u64,
    late_calls: u64,
    total_ns: u64,
    self_ns: u64,
    /// Its calls on the stack of the recording in hand.
    open: u32,
    durations: Histogram,
    /// Within the tape in hand.
    slowest: Option<CallId>,
}

#[derive(Default)]
pub struct Profile {
    grouping: Grouping,
    /// The methods whose callers and callees are wanted.
    focus: Option<MemberPattern>,
    indices: FxHashMap<String, u32>,
    rows: Vec<StatsRow>,
    tallies: Vec<Tally>,
    /// By whether it is a callee, and its group: calls and time.
    relatives: FxHashMap<(bool, u32), (u64, u64)>,
}

struct Counter<'a> {
    profile: &'a mut Profile,
    scope: &'a Scope,
    groups: MethodTable<u32>,
    focus: Option<Methods>,
    /// The filter's methods, until one of them is found in set-up that is left out.
    sought_in_set_up: Option<&'a Methods>,
}

impl Profile {
    pub fn new(grouping: Grouping, focus: Option<MemberPattern>) -> Self {
        Profile { grouping, focus, ..Profile::default() }
    }

    pub fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<Gaps> {
        let groups = MethodTable::new(reader.definitions(), |method| self.group_of(method));
        let focus = self.focus.as_ref().map(|focus| Methods::new(reader.definitions(), focus.items()));
        let scope = Scope::of_profile(reader, filter)?;
        let has_left_out = scope.leaves_set_up_out && scope.set_ups.is_some();
        let sought = (has_left_out && filter.method.is_some()).then_some(&scope.named);
        let mut counter = Counter { profile: self, scope: &scope, groups, focus, sought_in_set_up: sought };
        let needs = Needs { has_subtrees: counter.focus.is_some(), ..Needs::TIMED_CALLS };
        let mut gaps = survey(reader, &scope, None, needs, &mut counter)?;
        if sought.is_some() && counter.sought_in_set_up.is_none() {
            gaps.merge(Gaps::of(Kind::Rows, "calls in set-up are left out; calltape find shows them".to_owned()));
        }
        self.focus.iter().for_each(|focus| gaps.check_methods(reader, focus.items()));
        if !filter.has_times() {
            gaps.add_missing_times(reader);
        }
        for (row, tally) in self.rows.iter_mut().zip(&mut self.tallies) {
            tally.slowest.take().into_iter().for_each(|call| row.slowest = reader.id(call));
        }
        Ok(gaps)
    }

    fn group_of(&mut self, method: &Method) -> u32 {
        let name = self.grouping.name_of(&method.class, &method.name);
        let index = *self.indices.entry(name).or_insert_with_key(|name| {
            self.rows.push(StatsRow { name: name.clone(), ..StatsRow::default() });
            self.tallies.push(Tally::default());
            self.rows.len() as u32 - 1
        });
        self.rows[index as usize].own |= is_own(method);
        index
    }

    /// The greatest first.
    pub fn rows(&self, order: Order) -> Vec<StatsRow> {
        let called = self.rows.iter().zip(&self.tallies).filter(|(_, tally)| tally.calls() > 0);
        let row = |(row, tally): (&StatsRow, &Tally)| StatsRow {
            calls: tally.calls(),
            counted_calls: tally.counted_calls,
            late_calls: tally.late_calls,
            total_ns: tally.total_ns,
            self_ns: tally.self_ns,
            median_ns: tally.durations.percentile(50),
            p99_ns: tally.durations.percentile(99),
            max_ns: tally.durations.most,
            ..row.clone()
        };
        let key = |row: &StatsRow| match order {
            Order::SelfTime => (row.self_ns, row.calls),
            Order::TotalTime => (row.total_ns, row.calls),
            Order::Calls => (row.calls, row.self_ns),
            Order::Median => (row.median_ns, row.calls),
            Order::P99 => (row.p99_ns, row.calls),
        };
        let mut rows: Vec<_> = called.map(row).collect();
        rows.sort_by(|a, b| key(b).cmp(&key(a)).then_with(|| a.name.cmp(&b.name)));
        rows
    }

    /// The callers and then the callees of the methods in focus, each by falling time.
    pub fn relatives(&self) -> Vec<Relative> {
        let relative = |(&(is_callee, group), &(calls, total_ns)): (&(bool, u32), &(u64, u64))| Relative {
            relation: if is_callee { "callee" } else { "caller" },
            name: self.rows[group as usize].name.clone(),
            calls,
            total_ns,
        };
        let mut relatives: Vec<_> = self.relatives.iter().map(relative).collect();
        relatives.sort_by_cached_key(|it| (Reverse((it.relation, it.total_ns, it.calls)), it.name.clone()));
        relatives
    }

    /// Every name in either profile: first those whose calls differ in number, then by the change in self time.
    pub fn changes(&self, after: &Profile) -> Vec<Change> {
        let mut changes = FxHashMap::default();
        for (side, profile) in [self, after].into_iter().enumerate() {
            for row in profile.rows(Order::Calls) {
                let new =
                    |name: &String| Change { name: name.clone(), calls: [0; 2], total_ns: [0; 2], self_ns: [0; 2] };
                let change = changes.entry(row.name).or_insert_with_key(new);
                (change.calls[side], change.total_ns[side], change.self_ns[side]) =
                    (row.calls, row.total_ns, row.self_ns);
            }
        }
        let mut changes: Vec<_> = changes.into_values().collect();
        let distance = |[a, b]: [u64; 2]| a.abs_diff(b);
        changes.sort_by_cached_key(|it| {
            (Reverse((distance(it.calls) > 0, distance(it.self_ns), distance(it.calls))), it.name.clone())
        });
        changes
    }
}

impl Tally {
    fn calls(&self) -> u64 {
        self.counted_calls.saturating_add(self.timed_calls + self.late_calls)
    }
}

impl Counter<'_> {
    fn count_open(&mut self, track: &Track, change: i32) {
        for frame in track.frames.iter().filter(|frame| frame.is_named) {
            let open = &mut self.profile.tallies[self.groups.get(frame.method) as usize].open;
            *open = open.wrapping_add_signed(change);
        }
    }

    #[cold]
    fn relate(&mut self, track: &mut Track, group: u32, outer_ns: u64) {
        let is_in_focus = track.top().note != 0;
        let Some((caller, is_caller_in_focus)) = track.caller().map(|it| (self.groups.get(it.method), it.note != 0))
        else {
            return;
        };
        for key in
            [is_in_focus.then_some((false, caller)), is_caller_in_focus.then_some((true, group))].into_iter().flatten()
        {
            let (calls, total_ns) = self.profile.relatives.entry(key).or_default();
            (*calls, *total_ns) = (*calls + 1, total_ns.saturating_add(outer_ns));
        }
    }
}

impl Visitor for Counter<'_> {
    /// A frame's note says whether it is in focus.
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.profile.tallies[self.groups.get(at.event.subject) as usize].open += u32::from(track.top().is_named);
        track.top().note = self.focus.as_ref().is_some_and(|focus| focus.has(at)).into();
        self.sought_in_set_up.take_if(|named| !track.top().is_named && named.has(at));
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let (id, frame) = (track.id(), track.top());
        let group = self.groups.get(frame.method);
        let tally = &mut self.profile.tallies[group as usize];
        tally.open -= u32::from(frame.is_named);
        if !frame.is_named || !exit.is_in_time {
            return;
        }
        let outer_ns = if tally.open == 0 { exit.running_ns } else { 0 };
        if frame.is_late {
            tally.late_calls += 1;
        } else {
            if exit.running_ns > tally.durations.most || tally.timed_calls == 0 {
                tally.slowest = Some(id);
            }
            tally.timed_calls += 1;
            tally.durations.add(exit.running_ns);
        }
        tally.total_ns = tally.total_ns.saturating_add(outer_ns);
        tally.self_ns = tally.self_ns.saturating_add(exit.self_ns);
        if self.profile.focus.is_some() {
            self.relate(track, group, outer_ns);
        }
    }

    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        if of != Counted::Calls || self.scope.fit_of_times(&track.counting_period_ns()) != Fit::Yes {
            return;
        }
        for (method, calls) in at.counts().filter(|&(method, _)| self.scope.named.fit(method) == Fit::Yes) {
            if track.is_in_wanted_trees() {
                let counted = &mut self.profile.tallies[self.groups.get(method) as usize].counted_calls;
                *counted = counted.saturating_add(calls);
            } else {
                self.sought_in_set_up = None;
            }
        }
    }

    fn resume(&mut self, track: &Track) {
        self.count_open(track, 1);
    }

    fn pause(&mut self, track: &Track) {
        self.count_open(track, -1);
    }
}
