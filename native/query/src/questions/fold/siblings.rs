//! The rows directly under one call, kept few as they arrive.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use calltape_format::CallId;
use calltape_format::chunk::Counted;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Reason, Sql};
use crate::{Counts, Mark};

/// A run of repeats is shown whole up to this length: a few assertions in a row are no loop.
const LONGEST_SHOWN_RUN: usize = 8;
/// Of a longer run, this many at the end are shown: what went wrong in a loop often ends it.
const SHOWN_AT_END: usize = 3;
const MAX_SHAPES: usize = 256;
const MAX_NAMED_METHODS: usize = 4;

pub(super) enum What {
    Call(CallId, Option<Sql>),
    Mark(Mark),
    Run { reason: Reason, rows: u64 },
}

pub(super) struct Node {
    pub what: What,
    /// The place of its first call; for a mark, of the next call.
    first: u64,
    /// Of its first call.
    pub id: Option<CallId>,
    pub calls: u64,
    /// Only of a call.
    pub start_ns: Option<u64>,
    /// Its own method, or the first few of a run.
    pub methods: Vec<u32>,
    pub children: Vec<Node>,
    /// Something was left out for lack of room, or for its depth.
    pub is_cut: bool,
    /// What is under it is not shown, whatever the room.
    pub is_set_up: bool,
    /// Itself and all under it.
    rows: usize,
    /// The same for the same methods and outcomes in any order and number, whatever the values.
    shape: u64,
    /// It threw, or an exception began under it.
    has_thrown: bool,
    has_origin: bool,
}

impl Node {
    fn new(what: What, first: u64, calls: u64) -> Self {
        let (methods, children) = (Vec::new(), Vec::new());
        Node {
            what,
            first,
            id: None,
            calls,
            start_ns: None,
            methods,
            children,
            is_cut: false,
            is_set_up: false,
            rows: 1,
            shape: 0,
            has_thrown: false,
            has_origin: false,
        }
    }

    pub fn call(
        places: RangeInclusive<u64>,
        (id, method): (CallId, u32),
        sql: Option<Sql>,
        children: Vec<Node>,
        has_thrown: bool,
        is_origin: bool,
    ) -> Self {
        let mut shapes: Vec<_> = children.iter().map(|child| child.shape).filter(|&shape| shape != 0).collect();
        shapes.sort_unstable();
        shapes.dedup();
        let has_origin = is_origin || children.iter().any(|child| child.has_origin);
        Node {
            id: Some(id),
            methods: vec![method],
            rows: 1 + rows_of(&children),
            shape: FxBuildHasher.hash_one((method, has_thrown, shapes, sql.as_ref().map(|sql| &sql.text))) | 1,
            has_thrown: has_thrown || has_origin,
            has_origin,
            children,
            ..Node::new(What::Call(id, sql), *places.start(), places.end() - places.start() + 1)
        }
    }

    pub fn mark(mark: Mark, site: u32, next_call: u64, is_origin: bool) -> Self {
        Node {
            shape: FxBuildHasher.hash_one(site) | 1,
            has_origin: is_origin,
            ..Node::new(What::Mark(mark), next_call, 0)
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self.what, What::Call(..))
    }

    fn counts(&mut self) -> Option<&mut Counts> {
        if let What::Mark(Mark::Counted(counts)) = &mut self.what { Some(counts) } else { None }
    }

    fn has_counts(&self) -> bool {
        matches!(self.what, What::Mark(Mark::Counted(_)))
    }

    pub fn is_run(&self, wanted: Reason) -> bool {
        matches!(self.what, What::Run { reason, .. } if reason == wanted)
    }
}

fn rows_of(nodes: &[Node]) -> usize {
    nodes.iter().map(|node| node.rows).sum()
}

/// Counts `node` into the run at the end of `nodes`, which it starts if need be.
pub(super) fn absorb(nodes: &mut Vec<Node>, node: Node, reason: Reason) {
    if !nodes.last().is_some_and(|last| last.is_run(reason)) {
        nodes.push(Node { is_cut: reason == Reason::Room, ..Node::new(What::Run { reason, rows: 0 }, node.first, 0) });
    }
    let Some(Node { what: What::Run { rows, .. }, id, calls, methods, .. }) = nodes.last_mut() else { return };
    *id = id.or(node.id);
    *calls += node.calls;
    *rows += match node.what {
        What::Run { reason: Reason::Hidden, .. } => 0,
        What::Run { rows, .. } => rows,
        _ => 1,
    };
    for method in node.methods {
        if methods.len() < MAX_NAMED_METHODS && !methods.contains(&method) {
            methods.push(method);
        }
    }
}

#[derive(Default)]
pub(super) struct Siblings {
    nodes: Vec<Node>,
    rows: usize,
    /// The latest repeats, which are shown unless more follow.
    repeats: VecDeque<Node>,
    is_folding_repeats: bool,
    /// Those that lay between the repeats that were folded, summed up to one row of each kind.
    counts_of_repeats: Vec<Node>,
    shapes: FxHashSet<u64>,
    /// The last call that is the parent or that some row stands for.
    covered: u64,
    /// The call after that.
    first_uncovered: Option<CallId>,
    /// A call would have had a row here, but for the limit on levels.
    pub is_too_deep: bool,
    /// Calls of a reactive library are folded here.
    pub has_chain: bool,
}

impl Siblings {
    pub fn after(parent: u64) -> Self {
        Siblings { covered: parent, ..Siblings::default() }
    }

    /// Is told of each call that is entered while this is the deepest level.
    #[inline]
    pub fn notice(&mut self, place: u64, call: CallId) {
        if place == self.covered + 1 {
            self.first_uncovered = Some(call);
        }
    }

    pub fn push(&mut self, mut node: Node, folds_repeats: bool, room: usize) {
        if self.shapes.len() == MAX_SHAPES {
            self.shapes.clear();
        }
        let is_repeat = folds_repeats && !self.shapes.insert(node.shape) && !node.has_origin;
        let gap = self.gap_until(node.first);
        self.covered = self.covered.max((node.first + node.calls).saturating_sub(1));
        if node.rows > room {
            fit(&mut node.children, room - 1);
            (node.rows, node.is_cut) = (1 + rows_of(&node.children), true);
        }
        self.repeats.extend(gap);
        if is_repeat {
            self.repeats.push_back(node);
            self.is_folding_repeats |= self.repeats.iter().filter(|it| it.shape != 0).count() > LONGEST_SHOWN_RUN;
            while self.is_folding_repeats && self.has_repeat_to_fold() {
                self.repeats.pop_front().into_iter().for_each(|node| self.fold_repeat(node));
            }
        } else {
            self.rows +=
                node.rows + self.counts_of_repeats.len() + self.repeats.iter().map(|it| it.rows).sum::<usize>();
            self.nodes.extend(self.counts_of_repeats.drain(..).chain(self.repeats.drain(..)).chain([node]));
            self.is_folding_repeats = false;
        }
        if self.rows > room.saturating_mul(4) {
            fit(&mut self.nodes, room.saturating_mul(2));
            self.rows = rows_of(&self.nodes);
        }
    }

    /// Counts have no shape, so they end no run of repeats. Those with only folded calls between them share a row.
    pub fn add_counts(&mut self, of: Counted, more: impl Iterator<Item = (u32, u64)>, next_call: u64) {
        if let Some(counts) = self.repeats.iter_mut().rev().map_while(Node::counts).find(|it| it.of == of) {
            return counts.extend(more);
        }
        if !self.repeats.back().is_some_and(Node::has_counts) {
            self.repeats.extend(self.gap_until(next_call));
            self.covered = self.covered.max(next_call - 1);
        }
        let mut counts = Counts::none(of);
        counts.extend(more);
        self.repeats.push_back(Node::new(What::Mark(Mark::Counted(counts)), next_call, 0));
    }

    fn has_repeat_to_fold(&self) -> bool {
        self.repeats.front().is_some_and(Node::has_counts)
            || self.repeats.iter().filter(|it| !it.has_counts()).count() > SHOWN_AT_END
    }

    fn fold_repeat(&mut self, mut node: Node) {
        let Some(more) = node.counts() else { return absorb(&mut self.nodes, node, Reason::Repeats) };
        match self.counts_of_repeats.iter_mut().filter_map(Node::counts).find(|it| it.of == more.of) {
            Some(counts) => counts.append(more),
            None => self.counts_of_repeats.push(node),
        }
    }

    fn gap_until(&self, next: u64) -> Option<Node> {
        let calls = next.checked_sub(self.covered + 1).filter(|&calls| calls > 0)?;
        let reason = if self.is_too_deep { Reason::Depth } else { Reason::Hidden };
        let run = Node::new(What::Run { reason, rows: 0 }, self.covered + 1, calls);
        Some(Node { id: self.first_uncovered, is_cut: self.is_too_deep, ..run })
    }

    /// A call with no other row under it gets none for what is folded: its own count of calls says that.
    pub fn finish(mut self, last_call: u64) -> Vec<Node> {
        let has_rows = !self.nodes.is_empty() || !self.repeats.is_empty();
        let gap = self.gap_until(last_call + 1).filter(|_| has_rows || self.is_too_deep);
        self.nodes.extend(self.counts_of_repeats.into_iter().chain(self.repeats).chain(gap));
        self.nodes
    }
}

/// Cuts siblings down to `room` rows. It spares those that threw, and those at either end.
pub(super) fn fit(nodes: &mut Vec<Node>, room: usize) {
    if rows_of(nodes) <= room {
        return;
    }
    let thrown_rows: usize = nodes.iter().filter(|node| node.has_thrown).map(|node| node.rows - 1).sum();
    let width = room - thrown_rows.min(room / 3);
    if nodes.len() > width {
        thin_out(nodes, width);
    }
    let mut spare = room - nodes.len();
    let mut order: Vec<_> = (0..nodes.len()).collect();
    order.sort_by_key(|&index| (!nodes[index].has_thrown, nodes[index].rows));
    let mut thrown_left = nodes.iter().filter(|node| node.has_thrown).count();
    let mut others_want: usize = nodes.iter().filter(|node| !node.has_thrown).map(|node| node.rows - 1).sum();
    for (done, &index) in order.iter().enumerate() {
        let node = &mut nodes[index];
        let share = if node.has_thrown {
            thrown_left -= 1;
            (spare - others_want.min(spare / 3)) / (thrown_left + 1)
        } else {
            others_want = 0;
            spare / (order.len() - done)
        };
        if node.rows - 1 > share {
            fit(&mut node.children, share);
            (node.rows, node.is_cut) = (1 + rows_of(&node.children), true);
        }
        spare -= node.rows - 1;
    }
}

/// Leaves at most `width` rows: the first few, and those that lead up to the last exception, or to the end.
fn thin_out(nodes: &mut Vec<Node>, width: usize) {
    if width < 3 {
        let last_thrown = nodes.iter().rposition(|node| node.has_thrown).filter(|_| width > 0);
        *nodes = last_thrown.map(|index| nodes.swap_remove(index)).into_iter().collect();
        return;
    }
    let end = nodes.iter().rposition(|node| node.has_thrown).map_or(nodes.len(), |last| (last + 1).max(width - 1));
    let shown = width - 1 - usize::from(end < nodes.len());
    let head = shown / 3;
    for (index, node) in std::mem::take(nodes).into_iter().enumerate() {
        if (index < head || (end - (shown - head)..end).contains(&index)) && !node.is_run(Reason::Room) {
            nodes.push(node);
        } else {
            absorb(nodes, node, Reason::Room);
        }
    }
}
