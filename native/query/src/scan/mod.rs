//! Plays events to a [`Visitor`], with the stack of open calls at hand.
//!
//! [`scan`] goes through a whole tape: all cores decode chunks and test values, and the calling thread takes their
//! results in the tape's order. [`replay`] goes through one subtree.

mod track;

use std::io;
use std::sync::mpsc::sync_channel;
use std::thread;

use calltape_format::chunk::{Event, Events};
use calltape_format::value::{Scalar, Value};
use calltape_format::{ChunkIndex, Tape};
use rustc_hash::FxHashMap;
pub(crate) use track::{Exit, Thrown, Track, exception_key};

use crate::filter::Scope;
use crate::reader::End;
use crate::{Call, Reader, Recording};

/// Each worker holds up to this many decoded chunks, of a megabyte or two, besides the one in hand.
const CHUNKS_AHEAD: usize = 3;
/// More would only wait for the thread that takes their results.
const MAX_WORKERS: usize = 16;

pub(crate) type ValueTest<'a> = &'a (dyn Fn(&Value) -> bool + Sync);

#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub events: &'a Events,
    pub event: &'a Event,
    /// A bit for each value that passed the scan's test.
    pub passed: u32,
}

impl<'a> At<'a> {
    /// A value that cannot be decoded, in a chunk that passed its checksum, counts as not captured.
    pub fn values(self) -> impl Iterator<Item = Value> + 'a {
        self.events.values(self.event).map(|value| value.unwrap_or(Value::Scalar(Scalar::Missing)))
    }
}

/// Sees every event of the recordings in scope. The call that an event belongs to is the track's top frame.
#[allow(unused_variables)]
pub(crate) trait Visitor {
    fn enter(&mut self, track: &mut Track, at: At<'_>) {}
    /// Comes once for each entry, also if the tape has no exit for it.
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {}
    /// A write, a loss, or a catch, which comes with its exception.
    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {}
    /// The events up to the next [`Self::pause`] are this track's.
    fn resume(&mut self, track: &Track) {}
    fn pause(&mut self, track: &Track) {}
}

pub(crate) fn scan(
    reader: &Reader,
    scope: &Scope,
    test: Option<ValueTest<'_>>,
    visitor: &mut impl Visitor,
) -> io::Result<()> {
    let tape = &reader.tape;
    let chunks: Vec<_> = tape.event_chunks().collect();
    let workers = thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
    let mut tracks = FxHashMap::default();
    thread::scope(|threads| {
        let start_worker = |first: usize| {
            let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
            let mut own = chunks.iter().skip(first).step_by(workers);
            threads.spawn(move || own.try_for_each(|&chunk| sender.send(decode(tape, chunk, scope, test)).ok()));
            receiver
        };
        let receivers: Vec<_> = (0..workers).map(start_worker).collect();
        for receiver in receivers.iter().cycle().take(chunks.len()) {
            (reader.on_chunk)();
            let Some((events, passed)) = receiver.recv().map_err(io::Error::other)?? else { continue };
            for (index, run) in events.directory.runs.iter().enumerate() {
                if scope.has_recording(run.recording) && !tape.definitions().is_dropped(run) {
                    let track = tracks.entry(run.recording).or_insert_with(|| Track::new(run.recording, scope));
                    track.play_run(&events, index, &passed, scope, visitor);
                    if run.end.depth == 0 && run.end.calls > 0 {
                        tracks.remove(&run.recording);
                    }
                }
            }
        }
        io::Result::Ok(())
    })?;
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
    let is_narrow = scope.tops.is_some() || !scope.filter.recordings.is_empty();
    if is_narrow && !tape.directory(chunk)?.runs.iter().any(|run| scope.has_recording(run.recording)) {
        return Ok(None);
    }
    let events = tape.events(chunk)?;
    let passed = test.map(|test| events.test_values(test)).unwrap_or_default();
    Ok(Some((events, passed)))
}

pub(crate) fn replay(
    reader: &Reader,
    recording: &Recording,
    top: &Call,
    scope: &Scope,
    visitor: &mut impl Visitor,
) -> io::Result<()> {
    let mut track = Track::before(top);
    let (last, exit) = match &top.end {
        End::Exit(exit) => (exit.stretch, Some(exit.index)),
        End::Before(stretch) => (stretch - 1, None),
    };
    for stretch in top.entry.stretch..=last {
        let place = reader.start_of(recording, stretch)?;
        let run = &recording.stretches[stretch].run;
        let start = if stretch == top.entry.stretch { top.entry.index } else { place.index };
        let end = exit.filter(|_| stretch == last).map_or(place.index + run.event_count(), |exit| exit + 1);
        if stretch > top.entry.stretch && recording.has_gap_before(stretch) {
            track.jump_to(run.start, scope, visitor);
        }
        track.play(&place.chunk.decoded, start..end, &[], scope, visitor);
    }
    track.abandon(0, scope, visitor);
    Ok(())
}
