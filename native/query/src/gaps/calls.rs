//! The calls that the trees in a question's scope lack. A loss in another tree does not bear on it.

use std::collections::BTreeMap;
use std::io;

use calltape_format::chunk::Counted;
use calltape_format::definition::{Lack, Note};
use calltape_format::event::Kind as EventKind;
use calltape_format::{CallId, RecordingId, Step};

use super::budget::{BudgetFinder, Needs};
use super::notes::{notes, whole_notes};
use super::settings::threshold;
use super::{Gap, Gaps, Kind};
use crate::render::{self, Detail};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, ValueTest, Visitor, replay, scan};
use crate::tree::selection::Scope;
use crate::{Filter, Mark, Reader, TopCalls};

/// A question that does not read every event is not slowed by more than this many calls to tell where a loss lies.
const MAX_REPLAYED_CALLS: u64 = 5_000_000;

/// What was seen of the trees in scope.
#[derive(Default)]
struct Findings {
    /// By their cause: the first such loss with the calls of all, and the call that it lies in.
    losses: BTreeMap<i32, (Mark, CallId)>,
    /// A limit marks its loss only when the call around it ends.
    has_unfinished_calls: bool,
    /// The earliest recording with such a call or with a hand-off: a branch that is missing as a whole leaves no mark.
    first_with_open_end: Option<RecordingId>,
    /// Not every event was seen.
    is_partial: bool,
}

/// Passes all on to the question's own visitor.
struct GapFinder<'a, V> {
    visitor: &'a mut V,
    scope: &'a Scope,
    findings: Findings,
    budget: BudgetFinder<'a>,
}

/// Plays a tape to a question, which thereby gets its gaps.
pub(crate) fn survey(
    reader: &Reader,
    scope: &Scope,
    test: Option<ValueTest<'_>>,
    needs: Needs<'_>,
    visitor: &mut impl Visitor,
) -> io::Result<Gaps> {
    let mut finder =
        GapFinder { visitor, scope, findings: Findings::default(), budget: BudgetFinder::new(reader, scope, needs) };
    scan(reader, scope, test, &mut finder)?;
    let mut gaps = finder.findings.into_gaps(reader, &scope.filter)?;
    finder.budget.add_to(&mut gaps);
    gaps.add_unwoven_code(reader);
    Ok(gaps)
}

impl Gaps {
    /// For a question about all that lies in a filter's trees, which it walks by itself.
    pub fn of_trees(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        let mut gaps = Self::of_trees_but_budget(reader, filter)?;
        if reader.note_of_counts().is_some() {
            gaps.add_cut_set_ups(reader, &Scope::new(reader, filter)?);
        }
        gaps.add_budget(reader, filter, Needs::ALL).map(|()| gaps)
    }

    /// For a question about the calls that the trees begin at, on which unwoven code bears only by name.
    pub fn of_top_calls(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        Self::of_top_calls_needing(reader, filter, Needs { durations: false, ..Needs::TIMED_CALLS })
    }

    pub(crate) fn of_top_calls_needing(reader: &Reader, filter: &Filter, needs: Needs<'_>) -> io::Result<Self> {
        let mut gaps = Self::of_losses(reader, filter)?;
        gaps.add_budget(reader, filter, needs).map(|()| gaps)
    }

    /// For a question that sees for itself what the budget has kept from it.
    pub(crate) fn of_trees_but_budget(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        let mut gaps = Self::of_losses(reader, filter)?;
        gaps.add_unwoven_code(reader);
        Ok(gaps)
    }

    fn of_losses(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        let scope = &Scope::new(reader, &Filter::default())?;
        let budget = BudgetFinder::new(reader, scope, Needs::SUBTREES);
        let mut finder = GapFinder { visitor: &mut (), scope, findings: Findings::default(), budget };
        finder.findings.is_partial = !filter.names_trees();
        let has_places =
            [Lack::MarkedCalls, Lack::Runs, Lack::Recordings].into_iter().any(|it| notes(reader, it).count() > 0)
                || threshold(reader).is_some();
        if filter.names_trees() && (has_places || !reader.tape.is_complete()) {
            let mut calls = 0;
            for top in TopCalls::new(reader, &filter.trees_only())? {
                let top = top?;
                calls += top.calls();
                match &top.call {
                    Some(call) if has_places && calls <= MAX_REPLAYED_CALLS => {
                        replay(reader, call, finder.scope, &mut finder)?
                    }
                    Some(call) if !has_places => {
                        finder.findings.has_unfinished_calls |= call.exit_kind().is_none();
                        if call.has_links() || call.exit_kind().is_none() {
                            finder.findings.add_open_end(call.id.recording);
                        }
                    }
                    _ => finder.findings.is_partial = true,
                }
            }
        }
        finder.findings.into_gaps(reader, filter)
    }
}

impl Findings {
    fn add(&mut self, mark: &Mark, place: CallId) {
        let (cause, more) = match *mark {
            Mark::LeftOut { reason, calls } => (reason as i32, calls),
            Mark::Gap { calls } => (-1, calls),
            Mark::Dropped { calls } => (-2, calls),
            _ => return,
        };
        let add = |(known, _): &mut (Mark, CallId)| {
            if let Mark::LeftOut { calls, .. } | Mark::Gap { calls } | Mark::Dropped { calls } = known {
                *calls = calls.saturating_add(more);
            }
        };
        self.losses.entry(cause).and_modify(add).or_insert_with(|| (mark.clone(), place));
    }

    fn add_open_end(&mut self, recording: RecordingId) {
        self.first_with_open_end = Some(self.first_with_open_end.map_or(recording, |first| first.min(recording)));
    }

    fn into_gaps(self, reader: &Reader, filter: &Filter) -> io::Result<Gaps> {
        let mut gaps = Gaps::of_names(reader, filter)?;
        gaps.state_first(reader, Kind::Loss, reader.tape.problems().iter().chain(notes(reader, Lack::Unsaid)));
        gaps.state_first(reader, Kind::Unwoven, notes(reader, Lack::Code));
        for (cause, (mark, place)) in &self.losses {
            let text = render::mark(mark, reader.definitions(), Detail::Brief);
            let text = format!("{text}, first under {}", reader.id(*place));
            gaps.insert(format!("loss {cause}"), Gap { kind: Kind::Loss, text, name: None });
        }
        let names_ids = filter.call.is_some() || !filter.recordings.is_empty();
        let lacks_top = || io::Result::Ok(TopCalls::new(reader, &filter.trees_only())?.next().is_none());
        // The call that the filter names may itself be what was lost, and so may a hand-off to one of its threads.
        let is_unsure = self.is_partial || filter.thread.is_some() || names_ids && lacks_top()?;
        if is_unsure || self.has_unfinished_calls {
            gaps.state_first(reader, Kind::Loss, notes(reader, Lack::MarkedCalls));
            threshold(reader).into_iter().for_each(|text| gaps.state(reader, Kind::Loss, text));
        }
        if is_unsure {
            gaps.state_first(reader, Kind::Loss, notes(reader, Lack::Runs));
        }
        let may_lack_trees = is_unsure || !names_ids;
        let bears = |note: &&Note| may_lack_trees || self.first_with_open_end.is_some_and(|it| note.may_concern(it));
        gaps.state_first(reader, Kind::Loss, whole_notes(reader, Lack::Recordings).filter(bears).map(|it| &it.text));
        if may_lack_trees {
            gaps.add_unkept_recordings(reader);
        }
        if !reader.tape.is_complete() && (may_lack_trees || self.first_with_open_end.is_some()) {
            let text = "the tape is not closed: its JVM is still running, or was killed";
            gaps.state(reader, Kind::Unfinished, text.to_owned());
        }
        if filter.has_times() {
            gaps.add_missing_times(reader);
        }
        Ok(gaps)
    }
}

impl Visitor for () {}

impl<V: Visitor> Visitor for GapFinder<'_, V> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.budget.enter(track, at);
        self.visitor.enter(track, at);
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        if exit.at.is_none() && track.is_in_trees(self.scope) {
            self.findings.has_unfinished_calls = true;
            self.findings.add_open_end(track.recording);
        }
        self.budget.exit(track, exit);
        self.visitor.exit(track, exit);
    }

    #[inline]
    fn step(&mut self, track: &mut Track, at: At<'_>, step: Step) {
        self.visitor.step(track, at, step);
    }

    #[inline]
    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        self.budget.counted(track, at, of);
        self.visitor.counted(track, at, of);
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        // The calls that are missing may be of any method and time.
        if at.event.code.kind() == EventKind::Loss && track.is_in_trees(self.scope) {
            Mark::at(at).into_iter().for_each(|loss| self.findings.add(&loss, track.id()));
        }
        self.visitor.mark(track, at, caught);
    }

    fn remark(&mut self, track: &mut Track, mark: Mark) {
        if track.is_in_trees(self.scope) {
            self.findings.add(&mark, track.id());
        }
        self.visitor.remark(track, mark);
    }

    fn hand_off(&mut self, track: &Track) {
        if track.is_in_trees(self.scope) {
            self.findings.add_open_end(track.recording);
        }
        self.visitor.hand_off(track);
    }

    fn custom(&mut self, track: &mut Track, at: At<'_>) {
        self.visitor.custom(track, at);
    }

    fn resume(&mut self, track: &Track) {
        self.visitor.resume(track);
    }

    fn pause(&mut self, track: &Track) {
        self.visitor.pause(track);
    }
}
