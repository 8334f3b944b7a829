//! What stays of a recording from before the cut: its first event, and the entries of the calls that are open there.
//! If it has a [head](super::heads), that stays too, with the exits of the calls that it leaves open.

use std::collections::BTreeMap;
use std::io;

use super::heads::Head;
use crate::chunk::{EventEncoder, Events, Run, records_of};
use crate::event::{Kind, Progress};
use crate::{ChunkIndex, Malformed, RecordingId, Tape};

/// Follows the runs before the cut by their directories, so that only the chunks with an open entry are decoded.
#[derive(Default)]
pub(super) struct OpenRecordings(BTreeMap<RecordingId, Open>);

#[derive(Default)]
struct Open {
    holders: Vec<Holder>,
    at_cut: Progress,
    goes_on: bool,
    /// How many of the calls that its head left open still are. Nothing without a head.
    head_depth: Option<u32>,
}

/// A run that has events which stay.
struct Holder {
    chunk: ChunkIndex,
    number: usize,
    /// It has others than the entries of calls that may yet end.
    is_needed: bool,
    /// How many of its first events belong to the head, and how many of the head's calls are open after them.
    head_events: usize,
    head_depth: u32,
    least_depth: u32,
    /// Of the deepest call that it left open and that still is.
    open_depth: u32,
}

/// Consecutive events that stay.
struct Stub {
    run: Run,
    records: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Stubs(BTreeMap<RecordingId, Vec<Stub>>);

impl OpenRecordings {
    pub fn drop_run(&mut self, chunk: ChunkIndex, number: usize, run: &Run, head: Option<Head>) {
        let has_head = head.is_some() || self.0.get(&run.recording).is_some_and(|open| open.head_depth.is_some());
        if run.ends_recording() && !has_head {
            self.0.remove(&run.recording);
            return;
        }
        let (open, least_depth, open_depth) =
            (self.0.entry(run.recording).or_default(), run.least_depth, run.end.depth);
        while open.holders.pop_if(|it| it.least_depth >= least_depth && !it.is_needed).is_some() {}
        let ended = open.holders.iter_mut().rev().take_while(|it| it.open_depth > least_depth);
        ended.for_each(|it| it.open_depth = least_depth);

        let (head_events, head_depth) = head.map_or((0, open.head_depth.unwrap_or(0)), |it| (it.events, it.depth));
        let is_needed = run.start.events == 0 || head.is_some() || least_depth < head_depth;
        if is_needed || open_depth > least_depth {
            open.holders.push(Holder { chunk, number, is_needed, head_events, head_depth, least_depth, open_depth });
        }
        open.head_depth = head.map(|it| it.least_later_depth).or(open.head_depth.map(|it| it.min(least_depth)));
        open.at_cut = run.end;
    }

    /// For a run after the cut.
    pub fn goes_on(&mut self, run: &Run) {
        self.0.entry(run.recording).and_modify(|open| open.goes_on = true);
    }

    /// Those that stubs are taken from.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkIndex> {
        self.0.values().flat_map(|open| &open.holders).map(|holder| holder.chunk)
    }

    /// If the stubs take more than `most_bytes`, those of recordings that have been idle since the cut are given up,
    /// oldest first. Otherwise recordings that never end, such as abandoned coroutines, would fill any tape.
    pub fn into_stubs(self, tape: &Tape, most_bytes: u64) -> io::Result<Stubs> {
        let mut holders: Vec<_> = self.0.values().flat_map(|open| &open.holders).collect();
        holders.sort_by_key(|holder| holder.chunk.0);
        let mut stubs = Stubs::default();
        for holders in holders.chunk_by(|a, b| a.chunk == b.chunk) {
            let events = tape.events(holders[0].chunk)?;
            holders.iter().for_each(|holder| stubs.take_from(&events, holder));
        }
        let mut bytes: u64 = stubs.0.values().flatten().map(Stub::most_bytes).sum();
        stubs.0.retain(|recording, stubs| {
            let open = &self.0[recording];
            stubs.last_mut().into_iter().for_each(|last| last.run.precedes_cut |= last.run.end != open.at_cut);
            let is_given_up = bytes > most_bytes && !open.goes_on && open.head_depth.is_none();
            bytes -= if is_given_up { stubs.iter().map(Stub::most_bytes).sum() } else { 0 };
            !is_given_up
        });
        Ok(stubs)
    }
}

impl Stub {
    fn most_bytes(&self) -> u64 {
        const DIRECTORY_ENTRY_BYTES: usize = 24;
        (DIRECTORY_ENTRY_BYTES + size_of_val(&self.records[..])) as u64
    }
}

impl Stubs {
    fn take_from(&mut self, events: &Events, holder: &Holder) {
        let (run, span) = (&events.directory.runs[holder.number], events.span(holder.number));
        // Each event with the progress before it.
        let (mut staying, mut entries) = (Vec::new(), Vec::new());
        let (mut progress, mut head_depth) = (run.start, holder.head_depth);
        for index in span.clone() {
            let code = events.events[index].code;
            match code.kind() {
                _ if index - span.start < holder.head_events => staying.push((index, progress)),
                Kind::Begin => staying.push((index, progress)),
                Kind::Enter => entries.push((index, progress)),
                Kind::Return | Kind::Throw if progress.depth <= head_depth => {
                    staying.push((index, progress));
                    head_depth -= 1;
                }
                Kind::Return | Kind::Throw => _ = entries.pop(),
                _ => {}
            }
            progress.advance(code);
        }
        staying.extend(entries.into_iter().filter(|(_, before)| before.depth < holder.open_depth));
        let stubs = self.0.entry(run.recording).or_default();
        for (index, before) in staying {
            if stubs.last().is_none_or(|last| last.run.end != before) {
                stubs.last_mut().into_iter().for_each(|last| last.run.precedes_cut = true);
                stubs.push(Stub { run: Run { start: before, end: before, ..*run }, records: Vec::new() });
            }
            let stub = stubs.last_mut().expect("one was just pushed");
            records_of(events, index..index + 1, &mut stub.records);
            stub.run.end.advance(events.events[index].code);
            // An earlier trim's cut may follow it.
            stub.run.precedes_cut = run.precedes_cut && index + 1 == span.end;
        }
    }

    pub fn has_call(&self, recording: RecordingId, number: u64) -> bool {
        let has_it = |stub: &Stub| stub.run.start.calls < number && number <= stub.run.end.calls;
        self.0.get(&recording).is_some_and(|stubs| stubs.iter().any(has_it))
    }

    pub fn has_recording(&self, recording: RecordingId) -> bool {
        self.0.contains_key(&recording)
    }

    pub fn trunks(&self) -> impl Iterator<Item = RecordingId> {
        self.0.values().flatten().map(|stub| stub.run.trunk())
    }

    /// A chunk has one run of a recording at most. So the first stubs of all recordings go together, then the second.
    pub fn append(self, encoder: &mut EventEncoder, out: &mut Vec<u8>) -> Result<(), Malformed> {
        let mut all: Vec<_> = self.0.values().flat_map(|stubs| stubs.iter().enumerate()).collect();
        all.sort_by_key(|(layer, _)| *layer);
        all.iter().try_for_each(|(_, stub)| encoder.encode_again(&stub.run, &stub.records, out))?;
        encoder.flush(out);
        Ok(())
    }
}
