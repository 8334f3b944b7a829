//! Folded stacks, and the flame graph that `inferno` draws of them. A stack weighs its self time in nanoseconds, or its
//! calls if the tape has no times.

use std::io::{self, Write};

use inferno::flamegraph::color::MultiPalette;
use inferno::flamegraph::{self, Options, Palette};
use rustc_hash::FxHashMap;

use super::Exporter;
use crate::text::printable;
use crate::tree::definitions::MethodTable;
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor, scan};
use crate::tree::selection::Scope;
use crate::{Filter, Reader};

/// Past either bound a call's weight goes to a last frame that names the bound.
const MAX_STACKS: usize = 1 << 20;
const MAX_DEPTH: u32 = 1000;
/// A flame graph leaves to their callers the stacks that weigh less than this share of all: a fifth of a pixel.
const THINNEST: u64 = 6000;
const ROOT: u32 = 0;
/// The first two names are those of such frames.
const TOO_DEEP: u32 = 0;
const TOO_MANY: u32 = 1;

#[derive(Clone, Copy, Default)]
struct Stack {
    parent: u32,
    name: u32,
    depth: u32,
    weight: u64,
}

pub(super) struct Stacks<W> {
    out: W,
    is_drawn: bool,
    counts_calls: bool,
    names: Vec<String>,
    name_indices: FxHashMap<String, u32>,
    /// Each comes after its parent.
    stacks: Vec<Stack>,
    children: FxHashMap<(u32, u32), u32>,
}

struct Collector<'a, W> {
    stacks: &'a mut Stacks<W>,
    names: MethodTable<u32>,
    calls: u64,
}

impl<W> Stacks<W> {
    pub fn new(out: W, is_drawn: bool) -> Self {
        let (name_indices, children) = Default::default();
        let names = vec![format!("[deeper_than_{MAX_DEPTH}_calls]"), format!("[beyond_{MAX_STACKS}_stacks]")];
        Stacks { out, is_drawn, counts_calls: false, names, name_indices, stacks: vec![Stack::default()], children }
    }

    /// The stack that a call of this name has under `parent`.
    #[inline]
    fn under(&mut self, parent: u32, name: u32) -> u32 {
        if let Some(&known) = self.children.get(&(parent, name)) {
            return known;
        }
        let Stack { name: parent_name, depth, .. } = self.stacks[parent as usize];
        let name = match parent_name {
            _ if parent == ROOT => name,
            TOO_DEEP | TOO_MANY => return parent,
            _ if depth == MAX_DEPTH => TOO_DEEP,
            _ if self.stacks.len() >= MAX_STACKS => TOO_MANY,
            _ => name,
        };
        *self.children.entry((parent, name)).or_insert_with(|| {
            self.stacks.push(Stack { parent, name, depth: depth + 1, weight: 0 });
            self.stacks.len() as u32 - 1
        })
    }

    fn line(&self, stack: &Stack) -> String {
        let path =
            std::iter::successors(Some(stack), |it| (it.parent != ROOT).then(|| &self.stacks[it.parent as usize]));
        let mut names: Vec<_> = path.map(|stack| self.names[stack.name as usize].as_str()).collect();
        names.reverse();
        format!("{} {}", names.join(";"), stack.weight)
    }

    fn merge_thin_stacks(&mut self) {
        let mut totals: Vec<_> = self.stacks.iter().map(|stack| stack.weight).collect();
        let least = totals.iter().fold(0, |sum: u64, weight| sum.saturating_add(*weight)) / THINNEST;
        for index in (1..self.stacks.len()).rev() {
            let parent = self.stacks[index].parent as usize;
            totals[parent] = totals[parent].saturating_add(totals[index]);
            if totals[index] < least && parent != ROOT as usize {
                let weight = std::mem::take(&mut self.stacks[index].weight);
                self.stacks[parent].weight = self.stacks[parent].weight.saturating_add(weight);
            }
        }
    }
}

impl<W: Write> Exporter for Stacks<W> {
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64> {
        self.counts_calls |= reader.definitions().process.untimed;
        let names = MethodTable::new(reader.definitions(), |method| {
            // A semicolon parts frames, a space ends them, and `#` begins a comment. Slashes get Java's colours.
            let name = printable(&format!("{}.{}", method.class.replace('.', "/"), method.name))
                .replace([';', ' ', '#', '\u{fffe}', '\u{ffff}'], "_");
            *self.name_indices.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() as u32 - 1
            })
        });
        let mut collector = Collector { stacks: self, names, calls: 0 };
        scan(reader, &Scope::of_profile(reader, filter)?, None, &mut collector)?;
        Ok(collector.calls)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if self.is_drawn {
            self.merge_thin_stacks();
        }
        let mut drawn = Vec::new();
        for index in 1..self.stacks.len() {
            if self.stacks[index].weight > 0 {
                let line = self.line(&self.stacks[index]);
                if self.is_drawn { drawn.push(line) } else { writeln!(self.out, "{line}")? }
            }
        }
        if !drawn.is_empty() {
            let mut options = Options::default();
            options.count_name = if self.counts_calls { "calls" } else { "ns" }.to_owned();
            (options.colors, options.deterministic) = (Palette::Multi(MultiPalette::Java), true);
            flamegraph::from_lines(&mut options, drawn.iter().map(String::as_str), &mut self.out)?;
        }
        self.out.flush()
    }
}

/// A frame's note is its stack.
impl<W> Visitor for Collector<'_, W> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        if !track.top().is_within_named {
            return;
        }
        let parent = track.caller().map_or(ROOT, |caller| caller.note as u32);
        track.top().note = self.stacks.under(parent, self.names.get(at.event.subject)).into();
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let frame = track.top();
        if frame.is_within_named && exit.is_in_time {
            let weight = if self.stacks.counts_calls { 1 } else { exit.self_ns };
            let stack = &mut self.stacks.stacks[frame.note as usize];
            stack.weight = stack.weight.saturating_add(weight);
            self.calls += 1;
        }
    }
}
