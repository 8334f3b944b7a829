//! Calls merged by their stacks, each stack with a call that stands for it.

use std::io;

use calltape_format::CallId;
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::Weight;
use super::wall_clock::WallClock;
use crate::gaps::{Needs, survey};
use crate::render::method_name;
use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::is_own;
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor};
use crate::tree::selection::Scope;
use crate::{Filter, Gaps, Reader};

/// Past either bound, calls are merged into one last flame.
const MAX_STACKS: usize = 1 << 19;
const MAX_DEPTH: u32 = 400;
/// The heaviest are kept, so that a picture can be zoomed a long way and still be sent at once.
const MAX_FLAMES: usize = 20_000;
/// In a frame's note, beside its stack: the call began that stack.
const IS_TOP: u64 = 1 << 32;
/// The name of that last flame.
const CUT: u32 = 1;

#[derive(Clone, Default)]
struct Stack {
    parent: usize,
    name: u32,
    depth: u32,
    entries: u64,
    /// With those under it that are left out of the picture.
    calls: u64,
    total_ns: u64,
    /// That of the work which its own calls handed off.
    handed_off_ns: u64,
    /// The duration, tape and id of its longest call.
    longest: Option<(u64, usize, CallId)>,
}

/// Of a stack, with all that stands on it.
#[derive(Clone, Copy, Default)]
struct Total {
    calls: u64,
    ns: u64,
    handed_off_ns: u64,
}

#[derive(Serialize, TS)]
pub struct Flame {
    /// The same in each picture of one scan.
    pub id: usize,
    /// Its place in the list. The first flame stands for everything, and is its own parent.
    pub parent: usize,
    pub name: String,
    pub own: bool,
    pub entries: u64,
    pub calls: u64,
    pub total_ns: u64,
    pub longest: Option<String>,
}

pub struct Flames {
    only_own: bool,
    /// Without one, the times of threads add up.
    clock: Option<WallClock>,
    names: Vec<(String, bool)>,
    name_indices: FxHashMap<(String, String), u32>,
    tape_names: Vec<Option<String>>,
    /// Each comes after its parent.
    stacks: Vec<Stack>,
    children: FxHashMap<(u32, u32), u32>,
}

struct Collector<'a> {
    flames: &'a mut Flames,
    reader: &'a Reader,
    on_progress: &'a mut dyn FnMut(&Flames),
    names: MethodTable<(u32, bool)>,
}

impl Flames {
    /// With `only_own`, the stacks have own calls and the outermost alone.
    pub fn new(only_own: bool, clock: Option<WallClock>) -> Self {
        let (name_indices, tape_names, children) = Default::default();
        let names = ["all", "… deeper calls"].map(|name| (name.to_owned(), false)).into();
        let stacks = vec![Stack::default()];
        Flames { only_own, clock, names, name_indices, tape_names, stacks, children }
    }

    /// `on_progress` is told often, and may take a [`Self::picture`] of what has been read.
    pub fn add(&mut self, reader: &Reader, filter: &Filter, on_progress: &mut dyn FnMut(&Flames)) -> io::Result<Gaps> {
        self.tape_names.push(reader.name.clone());
        let names = MethodTable::new(reader.definitions(), |method| {
            let index = self.name_indices.entry((method.class.clone(), method.name.clone())).or_insert_with(|| {
                self.names.push((method_name(method, reader.definitions()), is_own(method)));
                self.names.len() as u32 - 1
            });
            (*index, !self.only_own || is_own(method))
        });
        // A frame must be as wide as those that stand on it, so set-up is either left out or charged.
        let scope = if filter.goes_by_labels() || filter.call.is_some() { Scope::of_profile } else { Scope::new };
        survey(
            reader,
            &scope(reader, filter)?,
            None,
            Needs::TIMED_CALLS,
            &mut Collector { flames: self, reader, on_progress, names },
        )
    }

    /// Parents first.
    pub fn picture(&self, weight: Weight) -> Vec<Flame> {
        let totals = self.totals();
        let mut kept: Vec<_> = (0..self.stacks.len()).collect();
        // A parent weighs no less than its child, and the sort is stable.
        kept.sort_by_key(|&index| match weight {
            Weight::Calls => !totals[index].calls,
            Weight::Time | Weight::Wall => !totals[index].ns,
        });
        let (mut places, mut flames) = (FxHashMap::from_iter([(0, 0)]), Vec::new());
        for index in kept.into_iter().take(MAX_FLAMES) {
            let Stack { parent, name, entries, longest, .. } = self.stacks[index];
            let Total { calls, ns: total_ns, .. } = totals[index];
            let Some(&parent) = places.get(&parent) else { continue };
            let (name, own) = self.names[name as usize].clone();
            let longest = longest.map(|(_, tape, id)| match &self.tape_names[tape] {
                Some(tape) => format!("{tape}:{id}"),
                None => id.to_string(),
            });
            places.insert(index, flames.len());
            flames.push(Flame { id: index, parent, name, own, entries, calls, total_ns, longest });
        }
        flames
    }

    fn totals(&self) -> Vec<Total> {
        let mut totals = vec![Total::default(); self.stacks.len()];
        for (index, stack) in self.stacks.iter().enumerate().rev() {
            let callees = totals[index];
            let handed_off_ns = callees.handed_off_ns.saturating_add(stack.handed_off_ns);
            // A call that is still open has no time yet, but its callees may.
            let ns = stack.total_ns.saturating_add(handed_off_ns).max(callees.ns);
            totals[index] = Total { calls: callees.calls + stack.calls, ns, handed_off_ns };
            if index > 0 {
                let parent = &mut totals[stack.parent];
                parent.calls += callees.calls + stack.calls;
                parent.ns = parent.ns.saturating_add(ns);
                parent.handed_off_ns = parent.handed_off_ns.saturating_add(handed_off_ns);
            }
        }
        totals
    }
}

impl Collector<'_> {
    #[inline]
    fn charged_ns(&self, start_ns: u64, exit: &Exit<'_>) -> u64 {
        let duration_ns = exit.duration_ns.saturating_sub(exit.set_up_ns);
        let Some(clock) = &self.flames.clock else { return duration_ns };
        let share_ns = clock.between(self.reader, start_ns, start_ns + exit.duration_ns);
        (share_ns as f64 * (duration_ns as f64 / exit.duration_ns.max(1) as f64)) as u64
    }

    /// On the wall's clock even a coroutine that runs within its caller has taken a share of that one's time.
    #[cold]
    fn charge_hand_off(&mut self, track: &Track, charged_ns: u64) {
        if let Some(caller) = track.caller().filter(|_| self.flames.clock.is_some() || track.is_in_task_root()) {
            let stack = &mut self.flames.stacks[caller.note as u32 as usize];
            stack.handed_off_ns = stack.handed_off_ns.saturating_add(charged_ns);
        }
    }
}

impl Visitor for Collector<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        if !track.top().is_within_named {
            return;
        }
        let Flames { stacks, children, .. } = &mut *self.flames;
        let (parent, (name, is_drawn)) =
            (track.caller().map_or(0, |it| it.note as u32), self.names.get(at.event.subject));
        let stack = (is_drawn || parent == 0).then_some(()).and_then(|()| {
            children.get(&(parent, name)).copied().or_else(|| {
                let depth = stacks[parent as usize].depth + 1;
                let name = if parent == 0 || stacks.len() < MAX_STACKS && depth <= MAX_DEPTH { name } else { CUT };
                (stacks[parent as usize].name != CUT).then(|| {
                    *children.entry((parent, name)).or_insert_with(|| {
                        stacks.push(Stack { parent: parent as usize, name, depth, ..Stack::default() });
                        stacks.len() as u32 - 1
                    })
                })
            })
        });
        track.top().note = stack.map_or(parent.into(), |stack| u64::from(stack) | IS_TOP);
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let (id, frame, tape) = (track.id(), track.top(), self.flames.tape_names.len() - 1);
        if !frame.is_within_named {
            return;
        }
        let (note, charged_ns) = (frame.note, self.charged_ns(frame.start_ns, exit));
        let stack = &mut self.flames.stacks[note as u32 as usize];
        stack.calls += 1;
        if note & IS_TOP != 0 {
            let duration_ns = exit.duration_ns.saturating_sub(exit.set_up_ns);
            stack.entries += 1;
            stack.total_ns = stack.total_ns.saturating_add(charged_ns);
            if stack.longest.is_none_or(|(longest_ns, ..)| duration_ns > longest_ns) {
                stack.longest = Some((duration_ns, tape, id));
            }
        }
        if track.is_in_outermost_call() {
            self.charge_hand_off(track, charged_ns);
        }
    }

    fn pause(&mut self, _: &Track) {
        (self.on_progress)(self.flames);
    }
}
