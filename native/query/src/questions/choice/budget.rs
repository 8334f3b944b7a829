//! Tells which of the calls past a budget a choice means. They have no receivers, and counts have no order or depth.

use calltape_format::CallId;
use calltape_format::chunk::Counted;

use super::{Choice, Tally};
use crate::gaps::Sighted;
use crate::tree::definitions::method;
use crate::tree::selection::{Fit, Methods};
use crate::{Call, Counts, Reader};

/// Which lists in `under` the calls around a point are of: a bit for each.
#[derive(Clone, Copy, Default)]
pub(super) struct Within {
    pub surely: u64,
    pub maybe: u64,
}

/// Counts that may be meant. A late call that follows them may have made some of those calls.
struct Pending {
    counts: Vec<(u32, u64)>,
    place: CallId,
    maybe_within: u64,
    may_have_thrown: bool,
}

pub(super) struct PastBudget<'a> {
    reader: &'a Reader,
    choice: &'a Choice,
    to: &'a [Methods],
    under: &'a [Methods],
    pending: Option<Pending>,
    counted: Sighted,
    late: Sighted,
    undecided: Sighted,
    late_top: Option<CallId>,
    has_unfinished_calls: bool,
}

impl<'a> PastBudget<'a> {
    pub fn new(reader: &'a Reader, choice: &'a Choice, to: &'a [Methods], under: &'a [Methods]) -> Self {
        let [counted, late, undecided] = [Counted::Calls; 3].map(Sighted::none);
        let (pending, late_top, has_unfinished_calls) = Default::default();
        PastBudget { reader, choice, to, under, pending, counted, late, undecided, late_top, has_unfinished_calls }
    }

    /// The lists in `under` that may mean a call of this method.
    pub fn maybe_under(&self, method: u32) -> u64 {
        (0..).zip(self.under).fold(0, |bits, (bit, it)| bits | u64::from(it.fit(method) != Fit::No) << bit)
    }

    fn is_all(&self, within: u64) -> bool {
        within.count_ones() as usize == self.under.len()
    }

    fn fit(&self, id: u32) -> Fit {
        let is_of_kind = !self.choice.tests && (!self.choice.own || method(self.reader.definitions(), id).own);
        self.to.iter().map(|it| it.fit(id)).fold(if is_of_kind { Fit::Yes } else { Fit::No }, Fit::min)
    }

    /// Takes each call of the walk, in order.
    pub fn enter(&mut self, call: &Call, within: Within, is_chosen: bool) {
        let (entry, method) = (call.entry.at(), call.entry.event().subject);
        self.has_unfinished_calls |= call.exit_kind().is_none();
        let is_to = |it: &Methods| it.has(entry) || call.is_late() && it.fit(method) != Fit::No;
        if !is_chosen && self.is_all(within.maybe) && self.to.iter().all(is_to) && self.choice.admits(self.reader, call)
        {
            self.undecided.add(method, 1, call.id);
        }
        if !call.is_late() {
            self.pending = None;
            return;
        }
        if is_chosen {
            self.late.add(method, 1, call.id);
        }
        self.late_top = self.late_top.or(self.choice.top.filter(|&top| top == call.id));
        self.widen_pending(self.maybe_under(method), false);
    }

    pub fn count(&mut self, counts: &Counts, place: CallId, within: Within) {
        match counts.of {
            Counted::Calls => self.count_calls(counts, place, within),
            Counted::Writes => {}
            Counted::Throws => self.widen_pending(0, true),
        }
    }

    fn count_calls(&mut self, counts: &Counts, place: CallId, within: Within) {
        let is_placed = self.is_all(within.surely) && self.choice.depth.is_none() && !self.choice.threw;
        let mut unsure = Vec::new();
        for (method, calls) in counts.iter() {
            match self.fit(method) {
                Fit::Yes if is_placed => self.counted.add(method, calls, place),
                Fit::Yes | Fit::Maybe => unsure.push((method, calls)),
                Fit::No => {}
            }
        }
        self.pending = Some(Pending { counts: unsure, place, maybe_within: within.maybe, may_have_thrown: false });
        self.widen_pending(counts.iter().fold(0, |bits, (method, _)| bits | self.maybe_under(method)), false);
    }

    fn widen_pending(&mut self, maybe_within: u64, may_have_thrown: bool) {
        let Some(mut pending) = self.pending.take() else { return };
        pending.maybe_within |= maybe_within;
        pending.may_have_thrown |= may_have_thrown;
        if self.is_all(pending.maybe_within) && (pending.may_have_thrown || !self.choice.threw) {
            pending.counts.into_iter().for_each(|(method, calls)| self.undecided.add(method, calls, pending.place));
        } else {
            self.pending = Some(pending);
        }
    }

    pub fn add_to(self, tally: &mut Tally) {
        let (reader, gaps) = (self.reader, &mut tally.gaps);
        gaps.add_past_budget("undecided", self.undecided.as_undecided(reader));
        self.late_top.into_iter().for_each(|top| gaps.add_late_top(reader, top));
        if self.has_unfinished_calls && !self.choice.tests {
            gaps.add_unwritten_counts(reader, self.choice.top);
        }
        tally.past_budget = gaps.past_budget();
        tally.counted_calls = self.counted.total();
        (tally.only_counted, tally.recorded_late) = (self.counted.as_only_counted(reader), self.late.as_late(reader));
    }
}
