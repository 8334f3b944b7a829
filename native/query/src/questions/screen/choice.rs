//! The nodes that get rows. Each hangs under the nearest call around it that has one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::skeleton::{Skeleton, What};
use crate::questions::fold::{Folded, FoldedRow, FoldedTree, Run};

pub(super) struct Choice<'a> {
    skeleton: &'a Skeleton,
    shown: Vec<bool>,
    /// Each stands in the place of a node.
    runs: BTreeMap<usize, Run>,
    pub rows_left: usize,
    /// See [`FoldedTree::suspect`].
    pub suspect: Option<usize>,
}

impl<'a> Choice<'a> {
    /// It has the top already.
    pub fn new(skeleton: &'a Skeleton, rows: usize) -> Self {
        let shown = (0..skeleton.nodes.len()).map(|node| node == 0).collect();
        Choice { skeleton, shown, runs: BTreeMap::new(), rows_left: rows.saturating_sub(1), suspect: None }
    }

    pub fn has(&self, node: usize) -> bool {
        self.shown[node]
    }

    /// If there is room.
    pub fn add(&mut self, node: usize) {
        if self.rows_left > 0 && !std::mem::replace(&mut self.shown[node], true) {
            self.rows_left -= 1;
        }
    }

    pub fn add_run(&mut self, node: usize, run: Run) {
        if self.rows_left > 0 && !self.shown[node] {
            self.rows_left -= 1;
            self.runs.insert(node, run);
        }
    }

    /// The nodes that have a score, the best first.
    pub fn ranked(scores: &[f32]) -> Vec<usize> {
        let mut ranked: Vec<_> = (0..scores.len()).filter(|&node| scores[node] > 0.0).collect();
        ranked.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
        ranked
    }

    pub fn into_tree(mut self) -> FoldedTree {
        let nodes = &self.skeleton.nodes;
        let mut rows: Vec<FoldedRow> = Vec::new();
        // For each node: the row that its children hang under.
        let mut homes = Vec::with_capacity(nodes.len());
        let mut last_children = FxHashMap::default();
        // By caller and kind: the last row, and how many calls have none.
        let mut kinds = FxHashMap::<_, (Option<usize>, u64)>::default();
        for (index, node) in nodes.iter().enumerate() {
            let home: Option<usize> = homes.get(node.parent).copied();
            let content = match &node.what {
                _ if !self.shown[index] => self.runs.remove(&index).map(Folded::Run),
                What::Call { id, sql, .. } => Some(Folded::Call { id: *id, sql: sql.as_deref().cloned() }),
                What::Mark(mark) => Some(Folded::Mark((**mark).clone())),
            };
            homes.push(if self.shown[index] { rows.len() } else { home.unwrap_or(0) });
            if node.id().is_some() && index > 0 {
                let (last, unshown) = kinds.entry((node.parent, node.kind)).or_default();
                if self.shown[index] { *last = Some(rows.len()) } else { *unshown += 1 }
            }
            let Some(content) = content else { continue };
            let above = home.map(|home| &rows[home]);
            let parent = above.and_then(|row| if let Folded::Call { id, .. } = row.content { Some(id) } else { None });
            let is_under_caller = node.is_direct && self.shown[node.parent];
            let skips_callers = self.shown[index] && !is_under_caller;
            let row = FoldedRow::new(content, parent, above.map_or(0, |row| row.level + 1), true);
            if let Some(earlier) = last_children.insert(home, rows.len()) {
                rows[earlier].is_last = false;
            }
            rows.push(FoldedRow { skips_callers, ..row });
        }
        for (row, more) in kinds.into_values().filter(|_| !self.skeleton.is_thinned) {
            row.into_iter().for_each(|row| rows[row].more_like_it = more);
        }
        let calls = rows.iter().filter(|row| matches!(row.content, Folded::Call { .. })).count() as u64;
        let is_whole = nodes.first().is_none_or(|top| top.calls == calls);
        FoldedTree { rows, is_whole, lacks_room: !is_whole, suspect: self.suspect.and_then(|node| nodes[node].id()) }
    }
}
