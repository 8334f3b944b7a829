//! Plays a whole tape, in the order of its chunks.

use std::collections::VecDeque;
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::mpsc::sync_channel;
use std::thread;

use calltape_format::chunk::{Events, Run};
use calltape_format::{ChunkIndex, RecordingId, Tape};
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::waiting::Waiting;
use super::{Track, ValueTest, Visitor};
use crate::Reader;
use crate::reader::changed;
use crate::scope::Scope;

/// Each worker holds up to this many decoded chunks, of a megabyte or two, besides the one in hand.
const CHUNKS_AHEAD: usize = 3;
/// For all workers together, with those in hand.
const MAX_CHUNKS_HELD: usize = 24;
/// More would only wait for the thread that takes their results.
const MAX_WORKERS: usize = 16;
const RETESTED_CHUNKS: NonZeroUsize = NonZeroUsize::new(64).unwrap();

/// Does `work` for each chunk on all cores, and gives the results to `take` in the tape's order.
pub(crate) fn each_chunk<T: Send>(
    reader: &Reader,
    work: impl Fn(ChunkIndex) -> io::Result<T> + Sync,
    take: impl FnMut(ChunkIndex, T) -> io::Result<()>,
) -> io::Result<()> {
    each_chunk_on(MAX_WORKERS, reader, work, take)
}

pub(crate) fn each_chunk_on<T: Send>(
    most_workers: usize,
    reader: &Reader,
    work: impl Fn(ChunkIndex) -> io::Result<T> + Sync,
    mut take: impl FnMut(ChunkIndex, T) -> io::Result<()>,
) -> io::Result<()> {
    let (chunks, work): (Vec<_>, _) = (reader.tape.event_chunks().collect(), &work);
    let workers = thread::available_parallelism().map_or(1, usize::from).min(most_workers);
    thread::scope(|threads| {
        let start_worker = |first: usize| {
            let (sender, receiver) = sync_channel(CHUNKS_AHEAD.min(MAX_CHUNKS_HELD / workers - 1));
            let mut own = chunks.iter().skip(first).step_by(workers);
            threads.spawn(move || own.try_for_each(|&chunk| sender.send(work(chunk)).ok()));
            receiver
        };
        let receivers: Vec<_> = (0..workers).map(start_worker).collect();
        chunks.iter().zip(receivers.iter().cycle()).try_for_each(|(&chunk, receiver)| {
            (reader.on_chunk)();
            take(chunk, receiver.recv().map_err(io::Error::other)??)
        })
    })
}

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
    let take = |chunk, decoded: Option<(Events, Vec<u32>)>| {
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
    each_chunk(reader, |chunk| decode(tape, chunk, scope, test), take)?;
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
) -> io::Result<Option<(Events, Vec<u32>)>> {
    if scope.is_narrow() && !tape.directory(chunk)?.runs.iter().any(|run| scope.touches(run.recording)) {
        return Ok(None);
    }
    let events = tape.events(chunk)?;
    let passed = test.map(|test| events.test_values(test)).unwrap_or_default();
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
    retested: LruCache<ChunkIndex, Rc<[u32]>>,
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

    fn play(&mut self, events: &Events, index: usize, passed: &[u32]) {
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
                let test = || self.test.map(|test| events.test_values(test)).unwrap_or_default().into();
                let passed = Rc::clone(self.retested.get_or_insert(index, test));
                events.directory.runs.get(usize::from(run)).ok_or_else(changed)?;
                self.play(events, run.into(), &passed);
            }
        }
        Ok(())
    }
}
