//! A decoded chunk, with each entry matched to its exit.

use std::cell::OnceCell;
use std::ops::Range;

use calltape_format::chunk::Events;
use calltape_format::event::Kind;

use super::At;
use super::open_call::{OpenCall, OpenCalls};

const NONE: u32 = u32::MAX;

pub(crate) struct Chunk {
    pub decoded: Events,
    /// For each event: the calls that its run had entered up to and including it.
    pub calls_so_far: Vec<u16>,
    /// For each entry: its exit, if that is in the same run.
    exits: Vec<u32>,
    /// Run after run: the exits of calls entered earlier, deepest first; then the entries left open, shallowest first.
    unmatched: Vec<u32>,
    unmatched_starts: Vec<u32>,
    resumptions: Vec<u32>,
    /// For each event: the calls open after it. A walk has no need of it.
    depths: OnceCell<Vec<u32>>,
    open_calls: OnceCell<OpenCalls>,
}

impl Chunk {
    pub fn new(decoded: Events) -> Self {
        let (mut calls_so_far, mut exits) =
            (Vec::with_capacity(decoded.events.len()), vec![NONE; decoded.events.len()]);
        let (mut unmatched, mut unmatched_starts, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let mut resumptions = Vec::new();
        for run in 0..decoded.directory.runs.len() {
            unmatched_starts.push(unmatched.len() as u32);
            let mut calls = 0;
            for index in decoded.span(run) {
                match decoded.events[index].code.kind() {
                    Kind::Enter => {
                        calls += 1;
                        open.push(index as u32);
                    }
                    Kind::Return | Kind::Throw => match open.pop() {
                        Some(entry) => exits[entry as usize] = index as u32,
                        None => unmatched.push(index as u32),
                    },
                    Kind::Resume => resumptions.push(index as u32),
                    _ => {}
                }
                calls_so_far.push(calls);
            }
            unmatched.append(&mut open);
        }
        let (depths, open_calls) = Default::default();
        Chunk { decoded, calls_so_far, exits, unmatched, unmatched_starts, resumptions, depths, open_calls }
    }

    /// About the memory that it takes, once its depths and open calls are known.
    pub fn bytes(&self) -> usize {
        let for_each_event = size_of_val(self.calls_so_far.as_slice()) + 4 * size_of_val(self.exits.as_slice());
        self.decoded.bytes() + for_each_event + size_of_val(self.unmatched_starts.as_slice())
    }

    pub fn depth_after(&self, event: usize) -> u32 {
        let Events { directory, events, .. } = &self.decoded;
        let of_run = |index: usize| {
            events[self.decoded.span(index)].iter().scan(directory.runs[index].start, |progress, event| {
                progress.advance(event.code);
                Some(progress.depth)
            })
        };
        self.depths.get_or_init(|| (0..directory.runs.len()).flat_map(of_run).collect())[event]
    }

    /// Before an event, or at the end of its run: the call that lies so many `levels` above the innermost one.
    pub fn open_call(&self, run: usize, event: usize, levels: u32) -> OpenCall {
        self.open_calls.get_or_init(|| OpenCalls::of(&self.decoded)).before(run, event, levels)
    }

    pub fn last_resumption(&self, among: Range<usize>) -> Option<At<'_>> {
        let earlier = &self.resumptions[..self.resumptions.partition_point(|&index| (index as usize) < among.end)];
        let index = earlier.last().map(|&index| index as usize).filter(|index| among.contains(index))?;
        Some(At::untested(&self.decoded, &self.decoded.events[index]))
    }

    pub fn exit_of(&self, entry: usize) -> Option<usize> {
        Some(self.exits[entry]).filter(|&exit| exit != NONE).map(|exit| exit as usize)
    }

    /// The exit of the call that was open at `depth` when the run began. The run's least depth must be less.
    pub fn exit_at_depth(&self, run: usize, depth: u32) -> usize {
        self.unmatched_at(run, self.decoded.directory.runs[run].start.depth - depth)
    }

    /// The entry of the call that is open at `depth` when the run ends. The run's least depth must be less.
    pub fn entry_at_depth(&self, run: usize, depth: u32) -> usize {
        let facts = &self.decoded.directory.runs[run];
        self.unmatched_at(run, (facts.start.depth - facts.least_depth) + (depth - facts.least_depth - 1))
    }

    fn unmatched_at(&self, run: usize, offset: u32) -> usize {
        self.unmatched[self.unmatched_starts[run] as usize + offset as usize] as usize
    }
}
