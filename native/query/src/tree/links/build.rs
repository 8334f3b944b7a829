//! Builds the index of links from the directories and the first event of each branch. It sorts rather than looks up, so
//! that nothing has to be in memory at once. A number with its bits inverted sorts the other way round.

use std::io;
use std::iter::Peekable;
use std::sync::Arc;

use calltape_format::chunk::{Events, Run};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{ChunkIndex, RecordingId, Tape};

use super::table::FIRST_REMOTE;
use super::{Link, Links, Requests};
use crate::memory::{Queue, Table};
use crate::tree::events::{At, each_chunk_on, shown_calls};

/// More would only wait for the sorting, each with a chunk in memory.
const MAX_WORKERS: usize = 4;

/// A run of a recording that may turn out to be linked.
#[derive(Clone, Copy)]
struct Sighting {
    recording: RecordingId,
    place: (ChunkIndex, u16),
    /// The recording's events before it, and with it.
    events: (u64, u64),
    calls: u64,
    is_last: bool,
    start_ns: u64,
    end_ns: u64,
    /// The parent and position that its first event names, or zeros.
    hand_off: (RecordingId, u64),
}

/// Of any run: its recording and the events up to its end, both inverted, and the events before it.
type Extent = [u64; 3];

pub(super) fn index(tape: &Tape, on_chunk: &dyn Fn(), requests: &Requests) -> io::Result<Links> {
    if !tape.has_branches() && requests.within.is_empty() && requests.sent.is_empty() {
        return Ok(Links::default());
    }
    let (mut sightings, mut extents) = (Queue::default(), Queue::default());
    each_chunk_on(
        MAX_WORKERS,
        tape,
        on_chunk,
        |chunk| survey(tape, chunk, requests),
        |_, (sighted, all)| {
            sighted.into_iter().for_each(|sighting| sightings.push(sighting.to_row()));
            all.into_iter().for_each(|extent| extents.push(extent));
            Ok(())
        },
    )?;
    let (extents, mut links) = (extents.into_rows(), Links::default());
    let mut claims = claims(sightings.into_rows().map(Sighting::of_row), requests, &mut links.runs);
    for (index, (request, calls)) in (0..).zip(&requests.sent) {
        let (recording, parent, position) = (RecordingId(FIRST_REMOTE + index), request.sender.1, request.position);
        let (start_ns, end_ns) = (request.sent_ns, request.sent_ns);
        claims.push(Link { recording, parent, position, start_ns, end_ns, is_request: true, slot: 0 }.to_row(*calls));
        links.remote_requests.push(Arc::clone(request));
    }
    for [recording, row, parent] in settle(claims.into_rows(), extents, &mut links).into_rows() {
        links.by_id.push([recording, row, links.root_of(RecordingId(parent)).0]);
    }
    Ok(links)
}

fn survey(tape: &Tape, chunk: ChunkIndex, requests: &Requests) -> io::Result<(Vec<Sighting>, Vec<Extent>)> {
    let directory = tape.directory(chunk)?;
    let runs = (0..).zip(&directory.runs).filter(|(_, run)| !tape.definitions().is_dropped(run));
    let extents = runs.clone().map(|(_, run)| [!run.recording.0, !run.end.events, run.start.events]).collect();
    let may_hang = |(_, run): &(u16, &Run)| {
        run.branch_of.is_some() && !requests.served.contains_key(&run.recording)
            || requests.within.contains_key(&run.recording)
    };
    let has_beginning = runs.clone().filter(may_hang).any(|(_, run)| run.start.events == 0);
    let events = has_beginning.then(|| tape.events(chunk)).transpose()?;
    let sightings = runs.filter(may_hang).map(|(index, run)| {
        let events = events.as_ref().filter(|_| run.start.events == 0);
        Sighting {
            recording: run.recording,
            place: (chunk, index),
            events: (run.start.events, run.end.events),
            calls: shown_calls(run),
            is_last: run.ends_recording(),
            start_ns: run.start_ns,
            end_ns: run.end_ns,
            hand_off: events.and_then(|events| hand_off_place(events, index.into())).unwrap_or_default(),
        }
    });
    Ok((sightings.collect(), extents))
}

fn hand_off_place(events: &Events, run: usize) -> Option<(RecordingId, u64)> {
    events.directory.runs.get(run)?;
    let event = Some(&events.events[events.span(run).start]).filter(|event| event.code.kind() == Kind::Begin)?;
    let mut numbers = At::untested(events, event).values().skip(2).map(|value| match value {
        Value::Scalar(Scalar::Long(number)) => u64::try_from(number).ok(),
        _ => None,
    });
    Some((RecordingId(numbers.next()??), numbers.next()?? + 1))
}

/// Takes sightings by recording, and gives the links that they claim to be, each with its own calls.
fn claims(sightings: impl Iterator<Item = Sighting>, requests: &Requests, runs: &mut Table<3>) -> Queue<7> {
    let (mut sightings, mut claims) = (sightings.peekable(), Queue::default());
    while let Some(&Sighting { recording, start_ns, hand_off, .. }) = sightings.peek() {
        let (mut reached, mut calls, mut end_ns) = (0, 0, 0);
        while let Some(run) = sightings.next_if(|it| it.recording == recording) {
            // A run that goes back on the one before, or comes after the last, is a repeat.
            if run.events.0 >= reached {
                reached = if run.is_last { u64::MAX } else { run.events.1 };
                (calls, end_ns) = (calls + run.calls, run.end_ns);
                runs.push([recording.0, run.place.0.0.into(), run.place.1.into()]);
            }
        }
        let request = requests.within.get(&recording).copied();
        let ((parent, position), is_request) = (request.unwrap_or(hand_off), request.is_some());
        if position > 0 && parent < recording {
            claims.push(Link { recording, parent, position, start_ns, end_ns, is_request, slot: 0 }.to_row(calls));
        }
    }
    claims
}

/// Gives a slot to each claim whose place is on the tape. Both come by falling parent and position, so the links under
/// one have theirs before it. Returns the recording, row and parent of those within the tape.
fn settle(
    claims: impl Iterator<Item = [u64; 7]>,
    extents: impl Iterator<Item = Extent>,
    links: &mut Links,
) -> Queue<3> {
    let mut places = Places { extents: extents.peekable(), earliest: (u64::MAX, 0) };
    let (mut settled, mut calls_so_far) = (Queue::default(), 0u64);
    for (link, own_calls) in claims.map(Link::of_row).filter(|(link, _)| places.has(link.parent, link.position)) {
        let calls = own_calls.saturating_add(links.calls(&links.under(link.recording)));
        calls_so_far = calls_so_far.wrapping_add(calls);
        if link.recording.0 < FIRST_REMOTE {
            settled.push([link.recording.0, links.slot_count() as u64, link.parent.0]);
        }
        links.by_place.push(link.to_row(calls_so_far));
    }
    settled
}

/// Tells, of places that fall, whether they are on the tape.
struct Places<I: Iterator> {
    extents: Peekable<I>,
    /// The recording and the events before it, of the earliest run that ends at the last place or after it.
    earliest: (u64, u64),
}

impl<I: Iterator<Item = Extent>> Places<I> {
    fn has(&mut self, RecordingId(parent): RecordingId, position: u64) -> bool {
        while let Some([recording, _, start]) = self.extents.next_if(|run| (!run[0], !run[1]) >= (parent, position)) {
            self.earliest = self.earliest.min((!recording, start));
        }
        self.earliest < (parent, position)
    }
}

impl Sighting {
    fn to_row(self) -> [u64; 11] {
        let Sighting { recording, place, events, calls, is_last, start_ns, end_ns, hand_off: (parent, position) } =
            self;
        let (chunk, index) = (place.0.0.into(), place.1.into());
        [recording.0, chunk, index, events.0, events.1, calls, is_last.into(), start_ns, end_ns, parent.0, position]
    }

    fn of_row(row: [u64; 11]) -> Self {
        let [recording, chunk, index, before, reached, calls, is_last, start_ns, end_ns, parent, position] = row;
        Sighting {
            recording: RecordingId(recording),
            place: (ChunkIndex(chunk as u32), index as u16),
            events: (before, reached),
            calls,
            is_last: is_last != 0,
            start_ns,
            end_ns,
            hand_off: (RecordingId(parent), position),
        }
    }
}
