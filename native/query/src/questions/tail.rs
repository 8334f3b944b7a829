//! Tells what has ended on a growing tape. It keeps only where the open recordings lie, so a look costs what the tape
//! has gained, not what it holds. For the same reason it has no index of links, and goes by each branch's trunk.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::time::{Duration, Instant};

use calltape_format::chunk::Run;
use calltape_format::event::Kind;
use calltape_format::{CallId, ChunkIndex, Gain, RecordingId, Tape};
use calltape_options::NamePattern;
use lru::LruCache;

use crate::questions::activity::ActivityFilter;
use crate::questions::events::{EventRow, is_wanted, is_wanted_activity};
use crate::tree::calls::Place;
use crate::tree::definitions::landmark::is_own;
use crate::tree::events::{Stretch, shown_calls};
use crate::tree::links::Links;
use crate::{Call, Filter, Item, Mark, Reader, Recording, Row, Standing, TopCall, TopCalls, Walk};

/// What these many chunks hold is told at once, in the order of time.
const CHUNKS_AT_ONCE: usize = 16;
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(1 << 16).unwrap();
/// For so long a recording that has ended waits for its branches, and for the answer to its request.
const PATIENCE: Duration = Duration::from_secs(3);
const MOST_UNANSWERED: usize = 10_000;

pub enum News {
    /// With its calls and those of its branches.
    Ended(TopCall, u64),
    /// A branch that has outlasted that, with its trunk.
    Outlasted(TopCall, RecordingId),
    Event(Box<EventRow>),
}

pub struct Tail {
    filter: Filter,
    event_name: Option<NamePattern>,
    /// What ended before this time of the tape is not told.
    pub since_ns: u64,
    open: BTreeMap<RecordingId, Growing>,
    /// For each trunk that `keep` has yet to judge: its recordings that wait for that.
    held: BTreeMap<RecordingId, BTreeSet<RecordingId>>,
    /// The trunks that have ended and wait, each since when.
    waiting: BTreeMap<RecordingId, Instant>,
    /// Nothing more will come to wait for.
    pub is_over: bool,
    /// How far the latest recordings have been told: a trim may pack old events into chunks that look new.
    told_events: LruCache<RecordingId, u64>,
    no_links: Links,
}

#[derive(Default)]
struct Growing {
    stretches: Vec<Stretch>,
    told_events: u64,
    wall_offset_ns: i64,
    branch_calls: u64,
    open_branches: BTreeSet<RecordingId>,
    /// It is a branch, and some of its calls came after its trunk was told.
    is_late: bool,
}

/// A recording with something to tell.
struct Fresh {
    recording: Rc<Recording>,
    told_events: u64,
    branch_calls: u64,
    is_late: bool,
}

impl Tail {
    pub fn new(filter: Filter, event_name: Option<NamePattern>) -> Self {
        let (open, held, waiting, no_links) = Default::default();
        Tail {
            filter,
            event_name,
            since_ns: 0,
            open,
            held,
            waiting,
            is_over: false,
            told_events: LruCache::new(REMEMBERED),
            no_links,
        }
    }

    /// Notes anew where recordings lie in these chunks, without telling of them.
    pub fn start_after(&mut self, tape: &Tape, chunks: impl Iterator<Item = ChunkIndex>) -> io::Result<()> {
        (self.open, self.held) = Default::default();
        chunks.into_iter().try_for_each(|chunk| self.take_in(tape, &[chunk], u64::MAX).map(drop))
    }

    pub fn tell(
        &mut self,
        tape: &Tape,
        gain: &Gain,
        mut tell: impl FnMut(&Reader, News) -> io::Result<()>,
    ) -> io::Result<()> {
        for chunks in gain.events.chunks(CHUNKS_AT_ONCE).chain([&[][..]]) {
            let fresh = self.take_in(tape, chunks, self.since_ns)?;
            if !fresh.is_empty() {
                let reader = Reader::of_only(tape.clone(), fresh.iter().map(|it| Rc::clone(&it.recording)).collect());
                let mut news = self.news(&reader, &fresh)?;
                news.sort_by_key(|(end_ns, _)| *end_ns);
                let mut news = news.into_iter().filter(|(end_ns, _)| *end_ns >= self.since_ns);
                news.try_for_each(|(_, news)| tell(&reader, news))?;
            }
        }
        if gain.activity.is_empty() || self.filter.names_trees() || self.filter.method.is_some() {
            return Ok(());
        }
        let reader = Reader::of_only(tape.clone(), Vec::new());
        let scope = TopCalls::new(&reader, &self.filter)?.scope;
        let (activity_filter, since) =
            (ActivityFilter::new(&reader, &scope)?, scope.wall_offset_ns.saturating_add_unsigned(self.since_ns));
        for &chunk in &gain.activity {
            for activity in tape.activity(chunk)?.iter().filter(|it| it.end_unix_ns() >= since) {
                if is_wanted_activity(activity, self.event_name.as_ref(), &scope, &activity_filter) {
                    tell(&reader, News::Event(Box::new(EventRow::of_activity(&reader, &scope, activity))))?;
                }
            }
        }
        Ok(())
    }

    fn take_in(&mut self, tape: &Tape, chunks: &[ChunkIndex], since_ns: u64) -> io::Result<Vec<Fresh>> {
        let (definitions, mut touched) = (tape.definitions(), BTreeSet::from_iter(self.waiting.keys().copied()));
        for &chunk in chunks {
            let directory = tape.directory(chunk)?;
            for (index, run) in (0..).zip(directory.runs) {
                let growing = self.open.entry(run.recording).or_default();
                growing.wall_offset_ns = directory.wall_offset_ns;
                Stretch { run, chunk, index }.append_to(&mut growing.stretches);
                match run.branch_of.map(|trunk| self.open.get_mut(&trunk)) {
                    Some(Some(trunk)) => trunk.add_branch(&run),
                    Some(None) => self.open.entry(run.recording).or_default().is_late = true,
                    None => {}
                }
                touched.insert(run.recording);
            }
        }
        let mut fresh = Vec::new();
        while let Some(id) = touched.pop_first() {
            let Some(last) = self.open.get(&id).and_then(Growing::last) else { continue };
            let is_trunk_open =
                self.open.get(&last.trunk()).and_then(Growing::last).is_some_and(|it| !it.ends_recording());
            if definitions.dropped.is_in_force() && is_trunk_open && !definitions.is_dropped(&last) {
                self.held.entry(last.trunk()).or_default().insert(id);
                continue;
            }
            if self.waits(tape, id, since_ns) {
                continue;
            }
            touched.extend(self.held.remove(&id).into_iter().flatten().filter(|&held| held != id));
            let Some(growing) = self.open.get_mut(&id) else { continue };
            let told = std::mem::replace(&mut growing.told_events, last.end.events);
            let told = told.max(self.told_events.peek(&id).copied().unwrap_or(0));
            let mut new_runs = growing.stretches.iter().rev().map(|it| &it.run).take_while(|run| run.end.events > told);
            let has_news = new_runs.any(|run| run.ends_recording() || may_have_event(run));
            if has_news && last.end_ns >= since_ns && !definitions.is_dropped(&last) {
                self.told_events.put(id, last.end.events);
                let recording =
                    Recording::new(id, growing.stretches.clone(), growing.wall_offset_ns, None, &self.no_links);
                let Growing { branch_calls, is_late, .. } = *growing;
                fresh.push(Fresh { recording: Rc::new(recording), told_events: told, branch_calls, is_late });
            }
            if last.ends_recording() || definitions.is_dropped(&last) {
                self.open.remove(&id);
            }
        }
        fresh.sort_by_key(|it| it.recording.id);
        Ok(fresh)
    }

    /// Whether it is a trunk that has ended, and whose row would lack its answer or some of its work.
    fn waits(&mut self, tape: &Tape, id: RecordingId, since_ns: u64) -> bool {
        let (growing, is_unanswered) =
            (&self.open[&id], tape.definitions().served.get(&id).is_some_and(|it| it.status == 0));
        let is_early = is_unanswered || !growing.open_branches.is_empty();
        // Without its status, such a filter would leave it out for good.
        let needs_answer = is_unanswered
            && (self.filter.failed || self.filter.status.is_some())
            && self.waiting.len() < MOST_UNANSWERED;
        let waits = match self.waiting.get(&id) {
            // A trim is being caught up with, and nothing is told meanwhile.
            Some(_) if since_ns == u64::MAX => true,
            Some(since) => is_early && (needs_answer || since.elapsed() < PATIENCE) && !self.is_over,
            None => {
                is_early
                    && !self.is_over
                    && growing.last().is_some_and(|it| it.ends_recording() && it.end_ns >= since_ns)
            }
        };
        _ = if waits { Some(*self.waiting.entry(id).or_insert_with(Instant::now)) } else { self.waiting.remove(&id) };
        waits
    }

    /// The filter, and with it the fresh branches of the trunks that it names.
    fn filter_with_branches(&self, reader: &Reader, fresh: &[Fresh]) -> io::Result<Filter> {
        if !self.filter.names_trees() {
            return Ok(self.filter.clone());
        }
        let (mut filter, scope) = (self.filter.clone(), TopCalls::new(reader, &self.filter)?.scope);
        let is_named = |trunk: RecordingId| {
            scope.has_recording(trunk)
                && scope.tops.as_ref().is_none_or(|tops| tops.contains(&CallId { recording: trunk, number: 1 }))
        };
        let branches = fresh.iter().map(|it| it.recording.last());
        filter.served.extend(branches.filter(|run| run.branch_of.is_some_and(is_named)).map(|run| run.recording));
        Ok(filter)
    }

    /// Each with the time of its end.
    fn news(&self, reader: &Reader, fresh: &[Fresh]) -> io::Result<Vec<(u64, News)>> {
        let (mut tops, mut news) = (TopCalls::new(reader, &self.filter_with_branches(reader, fresh)?)?, Vec::new());
        for Fresh { recording, told_events: told, .. } in fresh {
            let is_new = |(_, it): &(usize, &Stretch)| it.run.end.events > *told && may_have_event(&it.run);
            for (stretch, Stretch { run, .. }) in recording.stretches.iter().enumerate().filter(is_new) {
                let start = reader.start_of(recording, stretch)?;
                for index in start.run_span(recording).skip(told.saturating_sub(run.start.events) as usize) {
                    if start.chunk.decoded.events[index].code.kind() == Kind::Custom {
                        news.extend(self.event(reader, &tops, recording, &Place { index, ..start.clone() })?);
                    }
                }
            }
        }
        let served = reader.definitions().requests.iter().filter(|request| request.is_served);
        let served: BTreeSet<_> =
            served.map(|it| RecordingId(it.recording)).filter(|id| *id >= fresh[0].recording.id).collect();
        tops.keep_only(|recording| recording.last().ends_recording());
        for top in tops {
            let top = top?;
            let (recording, is_whole) = (&top.recording, top.standing == Standing::Whole);
            let found = fresh.binary_search_by_key(&recording.id, |it| it.recording.id).ok().filter(|_| is_whole);
            let (found, trunk) = (found.map(|index| &fresh[index]), recording.last().trunk());
            if top.standing == Standing::Part || is_whole && (!recording.is_branch() || served.contains(&recording.id))
            {
                let calls = top.calls() + found.map_or(0, |it| it.branch_calls);
                news.push((recording.last().end_ns, News::Ended(top, calls)));
            } else if found.is_some_and(|it| it.is_late)
                && top.call.as_ref().is_some_and(|it| is_worth_a_row(reader, it, trunk))
            {
                news.push((recording.last().end_ns, News::Outlasted(top, trunk)));
            }
        }
        Ok(news)
    }

    fn event(
        &self,
        reader: &Reader,
        tops: &TopCalls<'_>,
        recording: &Recording,
        place: &Place,
    ) -> io::Result<Option<(u64, News)>> {
        let Some(Mark::Custom(event)) = Mark::at(place.at()) else { return Ok(None) };
        let (scope, position) = (&tops.scope, (recording.id, place.number(recording) + 1));
        let thread = reader.thread_at(recording, place)?;
        let is_selected = is_wanted(event.name(reader.definitions()), self.event_name.as_ref())
            && scope.has_times(event.start_ns(), event.duration_ns.unwrap_or(0))
            && scope.has_thread(&thread)
            && (!self.filter.names_trees() && self.filter.method.is_none()
                || tops.covers(recording.id, || reader.calls_open_at(position, usize::MAX))?);
        if !is_selected {
            return Ok(None);
        }
        let call = reader.calls_open_at(position, 1)?.pop();
        let call = call.filter(|call| !scope.event_roots.contains(&call.entry.event().subject)).map(|call| call.id);
        Ok(Some((event.end_ns, News::Event(Box::new(EventRow::of_custom(reader, scope, &event, (&thread, call)))))))
    }
}

/// After each answer a server has some work of its own left.
fn is_worth_a_row(reader: &Reader, call: &Call, trunk: RecordingId) -> bool {
    let is_own_call = |row: io::Result<Row>| matches!(row.map(|it| it.item), Ok(Item::Call(it)) if is_own(it.method(reader.definitions())));
    !reader.definitions().served.contains_key(&trunk)
        || Walk::under(reader, call.clone(), usize::MAX).is_ok_and(|mut rows| rows.any(is_own_call))
}

impl Growing {
    fn add_branch(&mut self, run: &Run) {
        self.branch_calls += shown_calls(run);
        _ = if run.ends_recording() {
            self.open_branches.remove(&run.recording)
        } else {
            self.open_branches.insert(run.recording)
        };
    }

    fn last(&self) -> Option<Run> {
        self.stretches.last().map(|stretch| stretch.run)
    }
}

/// Whether it has more than entries, exits and the recording's first event.
fn may_have_event(run: &Run) -> bool {
    let exits = (run.call_count() + u64::from(run.start.depth)).saturating_sub(run.end.depth.into());
    run.event_count() as u64 > run.call_count() + exits + u64::from(run.start.events == 0)
}
