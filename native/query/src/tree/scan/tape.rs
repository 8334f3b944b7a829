//! Plays a whole tape, in the order of its chunks.

use std::collections::VecDeque;
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;

use calltape_format::chunk::{Events, Run};
use calltape_format::{ChunkIndex, RecordingId, Tape};
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::visitor::Verdicts;
use super::waiting::Waiting;
use super::{Track, ValueTest, Visitor};
use crate::Reader;
use crate::tree::calls::changed;
use crate::tree::events::each_chunk;
use crate::tree::selection::Scope;

const RETESTED_CHUNKS: NonZeroUsize = NonZeroUsize::new(64).unwrap();

pub(crate) fn scan(
    reader: &Reader,
    scope: &Scope,
    test: Option<ValueTest<'_>>,
    visitor: &mut impl Visitor,
) -> io::Result<()> {
    let mut player = Player {
        reader,
        scope,
        test,
        visitor,
        tracks: FxHashMap::default(),
        reached: (ChunkIndex(0), 0),
        waiting: Waiting::default(),
        behind: VecDeque::new(),
        retested: LruCache::new(RETESTED_CHUNKS),
    };
    let tape = &reader.tape;
    let take = |chunk, decoded: Option<(Events, Vec<Verdicts>)>| {
        let Some((events, passed)) = decoded else { return Ok(()) };
        player.waiting.come_to(chunk);
        for (index, run) in (0..).zip(&events.directory.runs) {
            if scope.touches(run.recording) && !tape.definitions().is_dropped(run) {
                player.reached = (chunk, index);
                player.play(&events, index.into(), &passed);
                player.catch_up()?;
            }
        }
        Ok(())
    };
    each_chunk(tape, &reader.on_chunk, |chunk| decode(tape, chunk, scope, test), take)?;
    let Player { tracks, visitor, .. } = player;
    let mut unfinished: Vec<_> = tracks.into_values().collect();
    unfinished.sort_by_key(|track| track.recording);
    unfinished.iter_mut().for_each(|track| track.abandon(0, scope, visitor));
    Ok(())
}

fn decode(
    tape: &Tape,
    chunk: ChunkIndex,
    scope: &Scope,
    test: Option<ValueTest<'_>>,
) -> io::Result<Option<(Events, Vec<Verdicts>)>> {
    if scope.is_narrow() && !tape.directory(chunk)?.runs.iter().any(|run| scope.touches(run.recording)) {
        return Ok(None);
    }
    let events = tape.events(chunk)?;
    let passed = test.map(|test| events.judge_values(test)).unwrap_or_default();
    Ok(Some((events, passed)))
}

struct Player<'a, V> {
    reader: &'a Reader,
    scope: &'a Scope,
    test: Option<ValueTest<'a>>,
    visitor: &'a mut V,
    tracks: FxHashMap<RecordingId, Track>,
    /// The last run that the scan has come to.
    reached: (ChunkIndex, u16),
    waiting: Waiting,
    /// They have now been handed off, but runs of theirs have gone by: rings reach the tape in any order.
    behind: VecDeque<RecordingId>,
    retested: LruCache<ChunkIndex, Rc<[Verdicts]>>,
}

impl<V: Visitor> Player<'_, V> {
    /// Returns false if it is too early for that.
    fn open_track(&mut self, run: &Run) -> bool {
        let handover = self.waiting.take(run.recording);
        if handover.is_none() && self.scope.links.has(run.recording) {
            return false;
        }
        self.tracks.insert(run.recording, Track::new(run, handover, self.scope));
        true
    }

    fn play(&mut self, events: &Events, index: usize, passed: &[Verdicts]) {
        let (run, mut span) = (&events.directory.runs[index], events.span(index));
        if !self.tracks.contains_key(&run.recording) && !self.open_track(run) {
            return;
        }
        let track = self.tracks.get_mut(&run.recording).expect("it is open");
        if track.reach(events, index, self.scope, self.visitor) {
            self.visitor.resume(track);
            while let Some((link, handover)) = track.play_to_link((events, passed), &mut span, self.scope, self.visitor)
            {
                let first = self.scope.links.runs_of(link.recording).next().expect("a link has a run");
                self.waiting.add(link.recording, first.0, handover);
                self.behind.extend((first <= self.reached).then_some(link.recording));
            }
            self.visitor.pause(track);
        }
        if run.ends_recording() {
            self.tracks.remove(&run.recording);
        }
    }

    fn catch_up(&mut self) -> io::Result<()> {
        let (links, reached) = (&self.scope.links, self.reached);
        while let Some(recording) = self.behind.pop_front() {
            for (index, run) in links.runs_of(recording).take_while(|run| *run <= reached) {
                let events = &self.reader.chunk(index)?.decoded;
                let test = || self.test.map(|test| events.judge_values(test)).unwrap_or_default().into();
                let passed = Rc::clone(self.retested.get_or_insert(index, test));
                events.directory.runs.get(usize::from(run)).ok_or_else(changed)?;
                self.play(events, run.into(), &passed);
            }
        }
        Ok(())
    }
}
