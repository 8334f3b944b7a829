//! Chooses where a tape is cut.
//!
//! Under `keep` there are two cuts. Recordings that were kept have first claim on the room, so that a long one that
//! will be discarded in the end cannot push them out meanwhile.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use super::bounds::Bounds;
use super::heads::Heads;
use super::retired::Retired;
use super::stubs::OpenRecordings;
use super::survivors::Survivors;
use crate::chunk::{EventEncoder, Run, append_batches, records_of};
use crate::definition::DefinitionId;
use crate::file::scan::Located;
use crate::{ChunkIndex, Dropped, RecordingId, Tape, TickRate};

/// If definitions and `wanted` recordings leave no room for calls, the newest get this part of the bytes on top.
const LEAST_PART_FOR_CALLS: u64 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claim {
    Discarded,
    Wanted,
    First,
    /// Under `keep`: recordings without a verdict, and activity.
    Second,
}

#[derive(Clone, Copy)]
struct Piece {
    chunk: Located,
    /// Nothing for activity.
    events: Option<ChunkIndex>,
    end_unix_ns: i64,
}

pub(super) struct Plan<'a> {
    /// The definitions and the stubs.
    pub preamble: Vec<u8>,
    pub dropped: Dropped,
    pub left_of_retired: HashSet<DefinitionId>,
    tape: &'a Tape,
    retired: Retired<'a>,
    bounds: &'a Bounds,
    /// In the tape's order.
    pieces: Vec<Piece>,
    undecided: HashSet<RecordingId>,
    /// Discarded trunks that an open branch may revive.
    revivable: HashSet<RecordingId>,
    /// For the first and the second claim: the first piece that stays.
    cuts: [usize; 2],
    sizes: HashMap<(usize, Claim), u64>,
    encoder: EventEncoder,
}

impl<'a> Plan<'a> {
    pub fn make(tape: &'a Tape, bounds: &'a Bounds) -> io::Result<Self> {
        let mut plan = Plan {
            preamble: Vec::new(),
            dropped: Dropped::default(),
            left_of_retired: HashSet::new(),
            tape,
            retired: Retired::new(tape, &bounds.retired),
            bounds,
            pieces: Vec::new(),
            undecided: HashSet::new(),
            revivable: HashSet::new(),
            cuts: [0; 2],
            sizes: HashMap::new(),
            encoder: EventEncoder::new(TickRate::NANOSECONDS),
        };
        plan.survey()?;
        let mut room = bounds.bytes;
        if room < u64::MAX && !bounds.wanted.is_empty() {
            for piece in 0..plan.pieces.len() {
                room = room.saturating_sub(plan.size(piece, Claim::Wanted)?);
            }
        }
        // The preamble depends on the cuts, and they on the room that it leaves. Few tries are needed, since the calls'
        // share only shrinks.
        let mut share = room;
        loop {
            let used = plan.choose_cuts(share)?;
            let names = plan.write_preamble()?;
            let preamble = plan.preamble.len() as u64;
            if used == 0 && room.saturating_sub(names) < bounds.bytes / 2 {
                plan.choose_cuts(bounds.bytes / LEAST_PART_FOR_CALLS)?;
                plan.write_preamble()?;
            }
            if used == 0 || used + preamble <= room {
                return Ok(plan);
            }
            // A preamble of retired definitions shrinks with the calls, so their share is halved at most.
            share = room.saturating_sub(preamble + preamble / 8).max(share / 2);
        }
    }

    fn survey(&mut self) -> io::Result<()> {
        let (contents, mut open_branches) = (&self.tape.contents, HashMap::new());
        for (index, &chunk) in self.tape.event_chunks().zip(&contents.event_chunks) {
            let directory = self.tape.directory(index)?;
            let end_ns = directory.runs.iter().map(|run| run.end_ns).max().unwrap_or(0);
            let end_unix_ns = directory.wall_offset_ns.saturating_add_unsigned(end_ns);
            self.pieces.push(Piece { chunk, events: Some(index), end_unix_ns });
            let dropped = &contents.definitions.dropped;
            for run in directory.runs.iter().filter(|run| dropped.spared.contains(&run.recording.0)) {
                if run.ends_recording() {
                    self.undecided.remove(&run.recording);
                } else {
                    self.undecided.insert(run.recording);
                }
            }
            for run in directory.runs.iter().filter(|run| self.bounds.awaits_branches && run.branch_of.is_some()) {
                if run.ends_recording() {
                    open_branches.remove(&run.recording);
                } else {
                    open_branches.insert(run.recording, run.trunk());
                }
            }
        }
        self.revivable = open_branches.into_values().filter(|it| contents.definitions.dropped.contains(*it)).collect();
        let recent = contents.activity_chunks.iter().filter(|(_, times)| *times.end() >= self.bounds.since_unix_ns);
        self.pieces.extend(recent.map(|(chunk, times)| Piece {
            chunk: *chunk,
            events: None,
            end_unix_ns: *times.end(),
        }));
        self.pieces.sort_unstable_by_key(|piece| piece.chunk.offset);
        Ok(())
    }

    fn claim(&self, run: &Run) -> Claim {
        match run.trunk() {
            trunk if self.revivable.contains(&trunk) => Claim::Second,
            trunk if self.tape.definitions().dropped.contains(trunk) => Claim::Discarded,
            trunk if self.bounds.wanted.contains(&trunk.0) => Claim::Wanted,
            trunk if self.undecided.contains(&trunk) => Claim::Second,
            _ => Claim::First,
        }
    }

    fn claim_of_activity(&self) -> Claim {
        if self.tape.definitions().dropped.is_in_force() { Claim::Second } else { Claim::First }
    }

    fn stays(&self, piece: usize, claim: Claim) -> bool {
        match claim {
            Claim::Discarded => false,
            Claim::Wanted => true,
            Claim::First => piece >= self.cuts[0],
            Claim::Second => piece >= self.cuts[1],
        }
    }

    /// Returns how many bytes the pieces after them take.
    fn choose_cuts(&mut self, room: u64) -> io::Result<u64> {
        let has_second = self.tape.definitions().dropped.is_in_force();
        let (_, least_for_second) = if has_second { self.cut_for(Claim::Second, room / 4)? } else { (0, 0) };
        let (first, used) = self.cut_for(Claim::First, room - least_for_second)?;
        let (second, more) = if has_second { self.cut_for(Claim::Second, room - used)? } else { (first, 0) };
        self.cuts = [first, second];
        Ok(used + more)
    }

    /// The earliest cut that keeps to the bounds, and the size of what follows it.
    fn cut_for(&mut self, claim: Claim, room: u64) -> io::Result<(usize, u64)> {
        let mut used = 0;
        for piece in (0..self.pieces.len()).rev() {
            let size = if self.bounds.bytes == u64::MAX { 0 } else { self.size(piece, claim)? };
            if self.pieces[piece].end_unix_ns < self.bounds.since_unix_ns || size > room - used {
                return Ok((piece + 1, used));
            }
            used += size;
        }
        Ok((0, used))
    }

    /// Of the runs with this claim, as a chunk of their own.
    fn size(&mut self, piece: usize, claim: Claim) -> io::Result<u64> {
        if let Some(&size) = self.sizes.get(&(piece, claim)) {
            return Ok(size);
        }
        let size = match self.select(piece, |_, other| other == claim)? {
            Selected::Whole(chunk) => chunk.bytes().end - chunk.offset,
            Selected::Part(bytes) => bytes.len() as u64,
        };
        self.sizes.insert((piece, claim), size);
        Ok(size)
    }

    fn select(&mut self, piece: usize, is_chosen: impl Fn(&Self, Claim) -> bool) -> io::Result<Selected> {
        let (Piece { chunk, events, .. }, mut bytes) = (self.pieces[piece], Vec::new());
        let chosen: Vec<bool> = match events {
            Some(index) => {
                self.tape.directory(index)?.runs.iter().map(|run| is_chosen(self, self.claim(run))).collect()
            }
            None => vec![is_chosen(self, self.claim_of_activity())],
        };
        if !chosen.contains(&false) {
            return Ok(Selected::Whole(chunk));
        }
        if let Some(index) = events.filter(|_| chosen.contains(&true)) {
            let (events, mut records) = (self.tape.events(index)?, Vec::new());
            self.encoder.set_wall_offset(events.directory.wall_offset_ns);
            for (number, run) in events.directory.runs.iter().enumerate().filter(|(number, _)| chosen[*number]) {
                records.clear();
                records_of(&events, events.span(number), &mut records);
                self.encoder.encode_again(run, &records, &mut bytes).map_err(io::Error::other)?;
            }
            self.encoder.flush(&mut bytes);
        }
        Ok(Selected::Part(bytes))
    }

    /// Returns how much of it the definitions take.
    fn write_preamble(&mut self) -> io::Result<u64> {
        let mut definitions = self.tape.definitions().clone();
        let (mut open, mut survivors) = (OpenRecordings::default(), Survivors::of(&definitions));
        let (mut heads, mut staying) = (Heads::of(self.tape, self.bounds.bytes / 4), HashSet::new());
        let (mut has_cut, mut wall_offset_ns) = (false, 0);
        for (piece, index) in self.pieces.iter().enumerate().filter_map(|(piece, it)| Some((piece, it.events?))) {
            let directory = self.tape.directory(index)?;
            for (number, run) in directory.runs.iter().enumerate() {
                match self.claim(run) {
                    Claim::Discarded => {}
                    claim if self.stays(piece, claim) => {
                        open.goes_on(run);
                        survivors.keep(run);
                        staying.insert(index);
                    }
                    _ => {
                        open.drop_run(index, number, run, heads.take(index, number, run)?);
                        survivors.drop_run(run);
                        (has_cut, wall_offset_ns) = (true, directory.wall_offset_ns);
                    }
                }
            }
        }
        self.left_of_retired = self.retired.prune(&mut definitions, staying.into_iter().chain(open.chunks()))?;
        let stubs = open.into_stubs(self.tape, self.bounds.bytes / 2)?;
        survivors.prune(&mut definitions, &stubs);
        self.bounds.note.iter().filter(|_| has_cut).for_each(|note| definitions.add_note(note.clone()));

        self.preamble.clear();
        self.dropped = definitions.dropped.clone();
        append_batches(&mut self.preamble, definitions.into_batches());
        let names = self.preamble.len() as u64;
        self.encoder.set_wall_offset(wall_offset_ns);
        stubs.append(&mut self.encoder, &mut self.preamble).map_err(io::Error::other).map(|()| names)
    }

    /// Returns how many of the bytes come from the tape's file.
    pub fn write_chunks(&mut self, out: &mut impl Write) -> io::Result<u64> {
        let (mut bytes, mut from_file) = (Vec::new(), 0);
        for piece in 0..self.pieces.len() {
            match self.select(piece, |plan, claim| plan.stays(piece, claim))? {
                Selected::Whole(chunk) => {
                    self.tape.source.read(chunk.offset, (chunk.bytes().end - chunk.offset) as usize, &mut bytes)?;
                }
                Selected::Part(part) => bytes = part,
            }
            out.write_all(&bytes)?;
            if self.pieces[piece].chunk.offset < self.tape.source.file_length() {
                from_file += bytes.len() as u64;
            }
        }
        Ok(from_file)
    }

    pub fn oldest_unix_ns(&self) -> Option<i64> {
        self.pieces[self.cuts[0].min(self.cuts[1])..].iter().map(|piece| piece.end_unix_ns).min()
    }
}

enum Selected {
    Whole(Located),
    /// Encoded again, or empty.
    Part(Vec<u8>),
}
