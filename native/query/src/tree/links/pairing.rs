//! Pairs the two sides of HTTP requests by their `traceparent`.

use std::collections::BTreeMap;
use std::io;

use calltape_format::definition::Request;
use calltape_format::{ChunkIndex, RecordingId, Tape};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::events::each_chunk;

/// Bounds the search among the senders of one header.
const MAX_CANDIDATES: usize = 64;

/// One side of a request whose place is on its tape.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub tape: usize,
    pub request: &'a Request,
    /// Of the last event before it was sent, or of the first that served it.
    pub time_ns: u64,
    pub unix_ns: i64,
}

impl Side<'_> {
    pub fn recording(&self) -> RecordingId {
        RecordingId(self.request.recording)
    }
}

/// `tape` is the index of `source` among those that are read together.
pub(crate) fn sides<'a>(source: &'a Tape, on_chunk: &dyn Fn(), tape: usize) -> io::Result<Vec<Side<'a>>> {
    let definitions = source.definitions();
    let mut by_event = BTreeMap::<_, Vec<_>>::new();
    for request in &definitions.requests {
        let event = if request.is_served { 0 } else { request.events.saturating_sub(1) };
        by_event.entry((RecordingId(request.recording), event)).or_default().push(request);
    }
    let find = |chunk: ChunkIndex| {
        let (directory, mut events, mut found) = (source.directory(chunk)?, None, Vec::new());
        for (index, run) in directory.runs.iter().enumerate().filter(|(_, run)| !definitions.is_dropped(run)) {
            for ((_, event), requests) in
                by_event.range((run.recording, run.start.events)..(run.recording, run.end.events))
            {
                let time_ns = match (event - run.start.events) as usize {
                    0 => run.start_ns,
                    offset => {
                        let decoded = events.take().map_or_else(|| source.events(chunk), Ok)?;
                        let decoded = events.insert(decoded);
                        decoded.events[decoded.span(index).start + offset].time_ns
                    }
                };
                let unix_ns = directory.wall_offset_ns.saturating_add_unsigned(time_ns);
                found.extend(requests.iter().map(|&request| Side { tape, request, time_ns, unix_ns }));
            }
        }
        Ok(found)
    };
    let mut sides = Vec::new();
    if !by_event.is_empty() {
        each_chunk(source, on_chunk, find, |_, found| {
            sides.extend(found);
            Ok(())
        })?;
    }
    Ok(sides)
}

/// Gives each serving recording one sender. Of several that sent the same header, as in a retry or where a service
/// passes on the one that it got, that is the last before it began.
pub(crate) fn pair(mut sides: Vec<Side<'_>>) -> Vec<[Side<'_>; 2]> {
    sides.sort_by_key(|side| side.unix_ns);
    let mut senders = FxHashMap::<_, Vec<_>>::default();
    for side in sides.iter().filter(|side| !side.request.is_served) {
        senders.entry(side.request.traceparent.as_str()).or_default().push(*side);
    }
    let mut paired = FxHashSet::default();
    let pairs = sides.iter().filter(|side| side.request.is_served).filter_map(|served| {
        let senders = senders.get(served.request.traceparent.as_str())?;
        let (earlier, later) = senders.split_at(senders.partition_point(|it| it.unix_ns <= served.unix_ns));
        // On one tape a sender's recording has the lesser id. Between tapes, clocks may be off.
        let can_be = |it: &&Side<'_>| it.tape != served.tape || it.recording() < served.recording();
        let sender = earlier.iter().rev().chain(later).take(MAX_CANDIDATES).find(can_be)?;
        paired.insert((served.tape, served.recording())).then_some([*sender, *served])
    });
    pairs.collect()
}
