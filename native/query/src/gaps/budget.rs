//! What a budget has kept from a question. Counts name their methods and fields, so most bear on few questions.

use std::io;

use calltape_format::chunk::Counted;
use calltape_format::definition::{Site, SpanKind};
use calltape_format::{CallId, SiteId};

use super::batches::{Batches, Deeds};
use super::settings::options;
use super::{Gap, Gaps, Kind};
use crate::render::{most_counted, throws};
use crate::text::plural;
use crate::tree::definitions::{Writers, site};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor, scan};
use crate::tree::selection::{Fit, Scope};
use crate::{Counts, Filter, Reader};

/// A question that does not read every event is not slowed by more than this many chunks to tell what was counted.
const MAX_SCANNED_CHUNKS: usize = 400;
/// What the causes of these gaps begin with.
const CAUSE: &str = "budget ";

/// What a question needs in full, of all that a budget may leave out. The default is nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs<'a> {
    /// The calls of the methods for which it holds.
    pub calls: Option<&'a dyn Fn(u32) -> bool>,
    /// The filter's methods stand for all that is under them too.
    pub has_subtrees: bool,
    /// The receivers and arguments of those calls.
    pub inputs: bool,
    pub durations: bool,
    /// When the calls began at which its trees do.
    pub periods: bool,
    pub writes: Option<&'a dyn Fn(&Site) -> bool>,
    /// And catches.
    pub throws: bool,
}

impl Needs<'_> {
    /// For a question about what is no call, such as SQL.
    pub const SUBTREES: Self = Needs {
        calls: None,
        has_subtrees: true,
        inputs: false,
        durations: false,
        periods: false,
        writes: None,
        throws: false,
    };
    pub const TIMED_CALLS: Self = Needs { calls: Some(&|_| true), durations: true, ..Self::SUBTREES };
    pub const ALL: Self = Needs { inputs: true, writes: Some(&|_| true), throws: true, ..Self::TIMED_CALLS };
}

/// Counts, with the call that the first lie in.
pub(crate) struct Sighted {
    counts: Counts,
    first: Option<CallId>,
}

impl Sighted {
    pub fn none(of: Counted) -> Self {
        Sighted { counts: Counts::none(of), first: None }
    }

    #[inline]
    pub fn add(&mut self, id: u32, count: u64, place: CallId) {
        self.counts.extend([(id, count)]);
        self.first.get_or_insert(place);
    }

    pub fn total(&self) -> u64 {
        self.counts.total()
    }

    /// Each of these says nothing if there were none.
    pub fn as_only_counted(&self, reader: &Reader) -> Option<String> {
        self.sentence(reader, "only counted, first under")
    }

    pub fn as_late(&self, reader: &Reader) -> Option<String> {
        self.sentence(reader, "recorded late, without receiver, arguments or start, first")
    }

    pub fn as_undecided(&self, reader: &Reader) -> Option<String> {
        self.sentence(reader, "past the budget, which the filters may mean but cannot check, first near")
    }

    fn sentence(&self, reader: &Reader, how: &str) -> Option<String> {
        let (first, shares) =
            (reader.id(self.first?), || format!(": {}", most_counted(&self.counts, reader.definitions())));
        let (what, shares) = match self.counts.of {
            Counted::Calls => (plural(self.total(), "call"), shares()),
            Counted::Writes => (plural(self.total(), "write"), shares()),
            Counted::Throws => (throws(self.total(), ""), String::new()),
        };
        Some(format!("{what} {how} {first}{shares}; budget=none records all"))
    }
}

/// Gathers what bears on one question.
pub(super) struct BudgetFinder<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    needs: Needs<'a>,
    calls: Sighted,
    late: Sighted,
    /// Only their receivers or times could tell whether they pass the filter.
    undecided: Sighted,
    writes: Sighted,
    throws: Sighted,
    batches: Batches,
    writers: Writers<'a>,
    /// The first late call at which a tree begins. What it did first is among the counts before it.
    late_top: Option<CallId>,
    has_unfinished_calls: bool,
}

impl<'a> BudgetFinder<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope, needs: Needs<'a>) -> Self {
        let [calls, late, undecided] = [Counted::Calls; 3].map(Sighted::none);
        let [writes, throws] = [Counted::Writes, Counted::Throws].map(Sighted::none);
        let (batches, late_top, has_unfinished_calls) = Default::default();
        BudgetFinder {
            reader,
            scope,
            needs,
            calls,
            late,
            undecided,
            writes,
            throws,
            batches,
            writers: Writers::of(reader.definitions()),
            late_top,
            has_unfinished_calls,
        }
    }

    fn needs_calls_of(&self, method: u32) -> bool {
        self.needs.calls.is_some_and(|is_needed| is_needed(method))
    }

    #[cold]
    fn enter_late(&mut self, track: &mut Track, at: At<'_>) {
        let (id, method, Needs { has_subtrees, inputs, durations, .. }) = (track.id(), at.event.subject, self.needs);
        let is_in_tree = has_subtrees && track.caller().is_some_and(|caller| caller.is_within_named);
        let is_named = track.top().is_named;
        let is_named_top = has_subtrees && is_named && !is_in_tree && self.scope.filter.method.is_some();
        if is_named_top || track.is_at_top() {
            self.late_top.get_or_insert(id);
        }
        if !is_named && !is_in_tree {
            if track.is_in_wanted_trees() && self.scope.named.fit(method) == Fit::Maybe {
                self.undecided.add(method, 1, id);
            }
        } else if self.needs_calls_of(method) && (durations || inputs && at.values().next().is_some()) {
            self.late.add(method, 1, id);
        }
    }

    /// Whether the filter may mean a call of this method that has no receiver, at this point.
    fn may_name(&self, track: &Track, method: u32) -> bool {
        self.scope.filter.method.is_some() && track.is_in_wanted_trees() && self.scope.named.fit(method) != Fit::No
    }

    fn add_deeds(&mut self, Deeds { of, id, count, place }: Deeds) {
        if of == Counted::Writes { &mut self.writes } else { &mut self.throws }.add(id, count, place);
    }

    /// A late call in scope may have done what was counted just before it, by itself or through the counted calls.
    #[cold]
    fn claim_deeds(&mut self, track: &Track, late: u32) {
        let is_in_scope = track.is_in_scope(self.scope) || self.may_name(track, late);
        let Some(batch) = self.batches.of_late_entry(track) else { return };
        batch.has_late_top |= is_in_scope;
        if batch.has_late_top {
            let is_inner = |method| method == late || batch.methods.contains(&method);
            let is_claimed = |deeds: &mut Deeds| may_have_done(self.reader, &self.writers, deeds, is_inner);
            let claimed: Vec<_> = batch.unclaimed.extract_if(.., is_claimed).collect();
            claimed.into_iter().for_each(|deeds| self.add_deeds(deeds));
        }
    }

    /// For counts outside the scope, which may still begin within their batch.
    fn count_outside(&mut self, track: &Track, at: At<'_>, of: Counted) {
        let has_top = of == Counted::Calls && at.counts().any(|(method, _)| self.may_name(track, method));
        let deeds = self.needed_deeds(track, at, of);
        let batch = self.batches.of_counts(track);
        batch.has_counted_top |= has_top;
        batch.methods.extend(at.counts().filter(|_| of == Counted::Calls).map(|(method, _)| method));
        let is_counted = |method| batch.methods.contains(&method);
        let (claimed, unclaimed): (Vec<_>, Vec<_>) = deeds
            .into_iter()
            .partition(|deeds| batch.has_counted_top && may_have_done(self.reader, &self.writers, deeds, is_counted));
        batch.unclaimed.extend(unclaimed);
        claimed.into_iter().for_each(|deeds| self.add_deeds(deeds));
    }

    /// Whoever did them.
    fn needed_deeds(&self, track: &Track, at: At<'_>, of: Counted) -> Vec<Deeds> {
        let (period_ns, times) = (track.counting_period_ns(), &self.scope.times);
        let is_in_time = period_ns.start() <= times.end() && period_ns.end() >= times.start();
        let is_needed = |id| match of {
            Counted::Calls => false,
            Counted::Writes => self.needs.writes.is_some_and(|it| it(site(self.reader.definitions(), SiteId(id)).0)),
            Counted::Throws => self.needs.throws,
        };
        let needed = at.counts().filter(|&(id, _)| is_in_time && is_needed(id));
        needed.map(|(id, count)| Deeds { of, id, count, place: track.id() }).collect()
    }

    /// Its true start may have let it pass the times.
    #[cold]
    fn leave_late_out_of_time(&mut self, track: &mut Track) {
        let (id, method, Needs { writes, throws, .. }) = (track.id(), track.top().method, self.needs);
        let is_in_scope = if self.needs.has_subtrees { track.top().is_within_named } else { track.top().is_named };
        let is_needed =
            self.needs_calls_of(method) || self.scope.filter.min_duration_ns > 0 && (writes.is_some() || throws);
        if is_in_scope && is_needed && track.time_ns() >= *self.scope.times.start() {
            self.undecided.add(method, 1, id);
        }
    }

    fn count_calls(&mut self, track: &Track, at: At<'_>) {
        let (times, place) = (self.scope.fit_of_times(&track.counting_period_ns()), track.id());
        let is_in_tree = self.needs.has_subtrees && track.is_in_scope(self.scope);
        if !track.is_in_wanted_trees() || is_in_tree && self.needs.calls.is_none() {
            return;
        }
        for (method, calls) in at.counts() {
            let fit = if is_in_tree { Fit::Yes } else { self.scope.named.fit(method) };
            match fit.min(times) {
                Fit::Yes if self.needs_calls_of(method) => self.calls.add(method, calls, place),
                Fit::Maybe if self.needs_calls_of(method) => self.undecided.add(method, calls, place),
                _ => {}
            }
        }
    }

    pub fn add_to(self, gaps: &mut Gaps) {
        let (reader, Needs { calls, periods, writes, throws, .. }) = (self.reader, self.needs);
        gaps.add_past_budget("calls", self.calls.as_only_counted(reader));
        gaps.add_past_budget("writes", self.writes.as_only_counted(reader));
        gaps.add_past_budget("throws", self.throws.as_only_counted(reader));
        gaps.add_past_budget("undecided", self.undecided.as_undecided(reader));
        gaps.add_past_budget("late", self.late.as_late(reader));
        self.late_top.filter(|_| calls.is_some() || periods).into_iter().for_each(|top| gaps.add_late_top(reader, top));
        if self.has_unfinished_calls && (calls.is_some() || writes.is_some() || throws) {
            gaps.add_unwritten_counts(reader, self.scope.filter.call);
        }
    }
}

/// Counted throws do not say where they were.
fn may_have_done(reader: &Reader, writers: &Writers<'_>, deeds: &Deeds, is_meant: impl Fn(u32) -> bool) -> bool {
    deeds.of != Counted::Writes || writers.may_be(site(reader.definitions(), SiteId(deeds.id)).0, is_meant)
}

impl Visitor for BudgetFinder<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        if at.is_late() {
            self.enter_late(track, at);
            self.claim_deeds(track, at.event.subject);
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        self.has_unfinished_calls |= exit.at.is_none() && track.is_in_wanted_trees();
        self.batches.end(track);
        if !exit.is_in_time && track.top().is_late {
            self.leave_late_out_of_time(track);
        }
    }

    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        if of == Counted::Calls {
            self.count_calls(track, at);
        }
        if self.needs.writes.is_none() && !self.needs.throws {
            return;
        }
        if !track.is_in_scope(self.scope) {
            self.count_outside(track, at, of);
        } else if of != Counted::Calls {
            self.needed_deeds(track, at, of).into_iter().for_each(|deeds| self.add_deeds(deeds));
        }
    }
}

impl Gaps {
    /// For a question that does not scan the tape by itself.
    pub(super) fn add_budget(&mut self, reader: &Reader, filter: &Filter, needs: Needs<'_>) -> io::Result<()> {
        let Some(note) = reader.note_of_counts() else { return Ok(()) };
        if filter.names_trees() || reader.tape.event_chunks().count() <= MAX_SCANNED_CHUNKS {
            let scope = Scope::new(reader, filter)?;
            let mut finder = BudgetFinder::new(reader, &scope, needs);
            scan(reader, &scope, None, &mut finder)?;
            finder.add_to(self);
        } else if needs.calls.is_some() || filter.method.is_some() {
            self.state(reader, Kind::Loss, note.text.clone());
        }
        Ok(())
    }

    pub(crate) fn add_late_top(&mut self, reader: &Reader, top: CallId) {
        let id = reader.id(top);
        let text = format!(
            "{id} was past the budget, so what it did first is counted under a caller; budget=none records all"
        );
        self.add_past_budget("top", Some(text));
    }

    /// For trees with an unfinished call. A block has a budget only if the option gives it one.
    pub(crate) fn add_unwritten_counts(&mut self, reader: &Reader, top: Option<CallId>) {
        let is_block =
            top.and_then(|top| reader.definitions().spans.get(&top)).is_some_and(|it| it.kind() == SpanKind::Block);
        if is_block && options(reader).budget.allowance(false).is_none() {
            return;
        }
        let text = "an unfinished call may have made more calls than the budget's counts say; budget=none records all";
        self.add_past_budget("unfinished", reader.note_of_counts().map(|_| text.to_owned()));
    }

    pub(crate) fn add_past_budget(&mut self, cause: &str, text: Option<String>) {
        if let Some(text) = text {
            self.insert(format!("{CAUSE}{cause}"), Gap { kind: Kind::Loss, text, name: None });
        }
    }

    /// The first of those that a budget has caused.
    pub(crate) fn past_budget(&self) -> Option<String> {
        self.entries.iter().find(|entry| entry.cause.starts_with(CAUSE)).map(|entry| entry.gap.text.clone())
    }
}
