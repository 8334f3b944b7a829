//! Tells what has ended on a growing tape. It keeps only where the open recordings lie, so a look costs what the tape
//! has gained, not what it holds. For the same reason it follows no links: a branch only adds its calls to its trunk.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;

use calltape_format::chunk::Run;
use calltape_format::event::Kind;
use calltape_format::{ChunkIndex, Gain, RecordingId, Tape};
use calltape_options::NamePattern;
use lru::LruCache;

use crate::questions::activity::ActivityFilter;
use crate::questions::events::{EventRow, is_wanted, is_wanted_activity};
use crate::tree::calls::Place;
use crate::tree::events::{Stretch, shown_calls};
use crate::tree::links::Links;
use crate::{Filter, Mark, Reader, Recording, Standing, TopCall, TopCalls};

/// What these many chunks hold is told at once, in the order of time.
const CHUNKS_AT_ONCE: usize = 16;
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(1 << 16).unwrap();

pub enum News {
    /// With its calls, and those that its branches had made by its end.
    Ended(TopCall, u64),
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
}

/// A recording with something to tell, from which event on, and the calls of its branches.
type Fresh = (Rc<Recording>, u64, u64);

impl Tail {
    pub fn new(filter: Filter, event_name: Option<NamePattern>) -> Self {
        let (open, held, no_links) = Default::default();
        Tail { filter, event_name, since_ns: 0, open, held, told_events: LruCache::new(REMEMBERED), no_links }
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
        for chunks in gain.events.chunks(CHUNKS_AT_ONCE) {
            let fresh = self.take_in(tape, chunks, self.since_ns)?;
            if !fresh.is_empty() {
                let reader = Reader::of_only(tape.clone(), fresh.iter().map(|it| Rc::clone(&it.0)).collect());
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
        let (definitions, mut touched) = (tape.definitions(), BTreeSet::new());
        for &chunk in chunks {
            let directory = tape.directory(chunk)?;
            for (index, run) in (0..).zip(directory.runs) {
                let growing = self.open.entry(run.recording).or_default();
                growing.wall_offset_ns = directory.wall_offset_ns;
                Stretch { run, chunk, index }.append_to(&mut growing.stretches);
                let trunk = run.branch_of.and_then(|trunk| self.open.get_mut(&trunk));
                trunk.into_iter().for_each(|trunk| trunk.branch_calls += shown_calls(&run));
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
                fresh.push((Rc::new(recording), told, growing.branch_calls));
            }
            if last.ends_recording() || definitions.is_dropped(&last) {
                self.open.remove(&id);
            }
        }
        fresh.sort_by_key(|it| it.0.id);
        Ok(fresh)
    }

    /// Each with the time of its end.
    fn news(&self, reader: &Reader, fresh: &[Fresh]) -> io::Result<Vec<(u64, News)>> {
        let (mut tops, mut news) = (TopCalls::new(reader, &self.filter)?, Vec::new());
        for (recording, told, _) in fresh {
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
            served.map(|it| RecordingId(it.recording)).filter(|id| *id >= fresh[0].0.id).collect();
        tops.keep_only(|recording| recording.last().ends_recording());
        for top in tops {
            let top = top?;
            let (recording, is_whole) = (&top.recording, top.standing == Standing::Whole);
            if top.standing == Standing::Part || is_whole && (!recording.is_branch() || served.contains(&recording.id))
            {
                let found = fresh.binary_search_by_key(&recording.id, |it| it.0.id).ok().filter(|_| is_whole);
                let calls = top.calls() + found.map_or(0, |index| fresh[index].2);
                news.push((recording.last().end_ns, News::Ended(top, calls)));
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

impl Growing {
    fn last(&self) -> Option<Run> {
        self.stretches.last().map(|stretch| stretch.run)
    }
}

/// Whether it has more than entries, exits and the recording's first event.
fn may_have_event(run: &Run) -> bool {
    let exits = (run.call_count() + u64::from(run.start.depth)).saturating_sub(run.end.depth.into());
    run.event_count() as u64 > run.call_count() + exits + u64::from(run.start.events == 0)
}
