//! Scores a call by what it is, times how near it is to a failure, times how rare it is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::skeleton::{Node, Skeleton};
use super::stages::Stages;
use crate::Mark;

/// A call keeps this much of its caller's nearness if it is a tiny part of that, and all if it is the whole.
const STEP_DOWN: f32 = 0.55;
/// What each call costs that came between it and the failure.
const STEP_BACK: f32 = 0.25;
const AFTER_FAILURE: f32 = 0.3;
/// Of a call that only lies around the way or the trail.
const AROUND: f32 = 0.5;
/// For the last of a kind and the one before it. The earlier ones get no row.
const REPEATS: [f32; 2] = [1.0, 0.25];
const ROUTINE: f32 = 0.5;
const MANY: u32 = 5;
/// A callee with this share of its caller's calls is all that that has done.
const WHOLE_SHARE: f32 = 0.9;

/// What only the nodes after one tell about it.
#[derive(Clone, Copy, Default)]
struct Sequel {
    /// The siblings between it and the next one on the spine, each by its size.
    between: f32,
    later_repeats: u32,
    leads_to_own: bool,
    only_forwards: bool,
}

/// `anchors` are the calls on the way and the trail that have rows. They and all around them are the spine.
pub(super) fn scores(skeleton: &Skeleton, stages: &Stages, anchors: &[usize], assertion: Option<usize>) -> Vec<f32> {
    let (nodes, accessors) = (&skeleton.nodes, skeleton.accessors());
    let (spine, is_open) = (skeleton.with_ancestors(anchors), |&index: &usize| stages.of[index].is_none());
    let kind_of = |index: usize| (nodes[index].likeness(), skeleton.is_near_own(index));
    let share_of = |index: usize| nodes[index].calls as f32 / (nodes[nodes[index].parent].calls.max(2) - 1) as f32;

    let (mut sequels, mut later_siblings) = (vec![Sequel::default(); nodes.len()], vec![0.0; nodes.len()]);
    let mut counts = FxHashMap::<_, u32>::default();
    for index in (1..nodes.len()).rev().filter(is_open) {
        let (Node { parent, role, .. }, count) = (&nodes[index], counts.entry(kind_of(index)).or_default());
        let is_step = *count == 0 && skeleton.is_near_own(index) && !accessors[index];
        let (between, size) =
            (later_siblings[*parent], if is_step { (2.0 * share_of(index).sqrt()).min(1.0) } else { 0.0 });
        later_siblings[*parent] = if spine.contains(&index) { 0.0 } else { between + size };
        (sequels[index].between, sequels[index].later_repeats) = (between, *count);
        *count += 1;
        sequels[*parent].leads_to_own |= role.is_own || sequels[index].leads_to_own;
        sequels[*parent].only_forwards |= role.is_own && nodes[index].calls > 1 && share_of(index) >= WHOLE_SHARE;
    }

    // The earlier rounds of a recursion are far from the failure, though it came up through them.
    let anchored_kinds: FxHashSet<_> = anchors.iter().map(|&anchor| nodes[anchor].kind).collect();
    let last_of_spine = spine.iter().copied().max().unwrap_or(0);
    let first_with_value = (1..assertion.unwrap_or(0)).filter(is_open).find(|&it| nodes[it].has_value);
    let (mut nearness, mut scores) = (vec![1.0; nodes.len()], vec![0.0; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let (sequel, is_near_own) = (sequels[index], skeleton.is_near_own(index));
        let is_after = index > last_of_spine && node.parent != last_of_spine && spine.contains(&node.parent);
        let down = STEP_DOWN + (1.0 - STEP_DOWN) * share_of(index).sqrt();
        let step = down / (1.0 + STEP_BACK * sequel.between) * if is_after { AFTER_FAILURE } else { 1.0 };
        nearness[index] = match spine.contains(&index) {
            _ if !is_open(&index) => 0.0,
            true if anchors.contains(&index) => 1.0,
            true if is_near_own && anchored_kinds.contains(&node.kind) => 0.0,
            true => AROUND,
            false if is_near_own => nearness[node.parent] * step,
            false => nearness[node.parent],
        };
        let count = counts.get(&kind_of(index)).copied().unwrap_or(0);
        let rarity =
            REPEATS.get(sequel.later_repeats as usize).unwrap_or(&0.0) * if count >= MANY { ROUTINE } else { 1.0 };
        let is_proxy_of_own = node.role.is_generated && !node.role.is_own && sequel.leads_to_own;
        let is_in_assertion = assertion.is_some_and(|it| index > it && node.has_thrown);
        let interest = match is_near_own {
            false if Some(index) == first_with_value => 40.0,
            false if node.is_origin && (count > 1 || node.is_late || is_in_assertion) => 0.0,
            _ if is_proxy_of_own || !node.is_in_time => 0.0,
            _ => interest(skeleton, index, accessors[index], sequel.only_forwards),
        };
        scores[index] = interest * nearness[index] * rarity;
    }
    scores
}

/// What a row would be worth right beside the failure.
fn interest(skeleton: &Skeleton, index: usize, is_accessor: bool, only_forwards: bool) -> f32 {
    let (node, is_near_own) = (&skeleton.nodes[index], skeleton.is_near_own(index));
    let (role, caller) = (node.role, skeleton.nodes[node.parent].role);
    let of_kind = match node.mark() {
        Some(Mark::LeftOut { .. } | Mark::Gap { .. } | Mark::Dropped { .. } | Mark::Request { .. }) => 100.0,
        Some(Mark::Custom(_)) => 20.0,
        Some(_) if !is_near_own => 0.0,
        Some(Mark::Catch { .. }) => 40.0,
        Some(Mark::Write { .. }) if caller.is_constructor => 0.0,
        Some(Mark::Write { .. }) => 12.0,
        Some(_) => 3.0,
        None if node.is_sql() => 50.0,
        None if node.is_origin && is_near_own => 60.0,
        None if node.is_origin => 5.0,
        None if !is_near_own || role.is_logging || role.is_jdk_proxy && caller.is_synthetic => 0.0,
        None if node.is_on_mock => 60.0,
        None if is_accessor => 1.5,
        None if role.is_constructor && caller.is_constructor => 0.0,
        None if role.is_own && role.is_constructor => 6.0,
        None if role.is_constructor => 1.0,
        None if role.is_own && !caller.is_own => 80.0,
        None if role.is_own && (only_forwards || role.is_generated) => 6.0,
        None if role.is_own && node.calls == 1 => 18.0,
        None if role.is_own => 30.0,
        None if role.is_generated => 10.0,
        None => 4.0,
    };
    let factors = [(node.has_value, 3.0), (node.is_on_subject, 2.5), (node.is_late, 0.3)];
    factors.into_iter().filter(|(applies, _)| *applies).fold(of_kind, |worth, (_, factor)| worth * factor)
}
