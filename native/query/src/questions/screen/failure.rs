//! Ranks calls by how near they are to a failure. The way to it and the trail of its value come first.

use std::cmp::Reverse;

use calltape_format::CallId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::skeleton::{Node, Skeleton};
use super::stages::Stages;
use crate::questions::cause::Cause;
use crate::{Mark, Reader};

/// Of a longer way, the calls between these are left out.
const WAY_START: usize = 2;
const WAY_END: usize = 6;
/// Nearness falls by these with each call away from the failure, and with each call that came between.
const STEP_DOWN: f32 = 0.7;
const STEP_BACK: f32 = 0.25;
const AFTER_FAILURE: f32 = 0.3;
/// For the last of a kind, the one before it, and a last one of very many. The earlier ones get no row.
const REPEATS: [f32; 2] = [1.0, 0.25];
const ROUTINE: f32 = 0.5;
const MANY: u32 = 5;
/// Less is not worth a row, even if there is room.
const LEAST_SCORE: f32 = 1.0;

pub(super) fn choose<'a>(skeleton: &'a Skeleton, cause: &Cause, reader: &Reader, rows: usize) -> Choice<'a> {
    let (nodes, mut choice) = (&skeleton.nodes, Choice::new(skeleton, rows));
    let wanted: FxHashSet<_> = cause.way.iter().copied().chain(cause.trail.rows.iter().map(|it| it.call)).collect();
    let ids =
        nodes.iter().enumerate().filter_map(|(index, node)| Some((node.id().filter(|id| wanted.contains(id))?, index)));
    let ids: FxHashMap<CallId, usize> = ids.collect();
    let way: Vec<_> = cause.way.iter().filter_map(|id| ids.get(id).copied()).collect();
    let stages = Stages::of(skeleton, &with_ancestors(skeleton, &way), reader.definitions());
    let links = cause.trail.rows.iter().filter_map(|link| ids.get(&link.call).copied());
    let trail: Vec<_> = links.filter(|&node| is_near_own(nodes, node) && stages.of[node].is_none()).collect();

    let steps = steps_of(nodes, &way);
    let last = if cause.is_assertion { steps.last() } else { way.last() }.copied();
    let test_method = stages.test_method.filter(|&node| stages.of[node].is_none());
    last.into_iter().chain(test_method).chain(steps.iter().rev().copied()).for_each(|it| choice.add(it));
    trail.iter().for_each(|&node| choice.add(node));
    stages.runs(skeleton, reader).into_iter().for_each(|(node, run)| choice.add_run(node, run));
    trail.iter().for_each(|&node| add_callers(&mut choice, skeleton, node));

    let anchors: Vec<_> = steps.iter().chain(&trail).copied().chain(last).chain(test_method).collect();
    let scores = scores(skeleton, &stages, &anchors, last.filter(|_| cause.is_assertion));
    let ranked: Vec<_> = Choice::ranked(&scores).into_iter().take_while(|&node| scores[node] >= LEAST_SCORE).collect();
    for &node in &ranked {
        // A row without its callers would not tell where it belongs.
        if !choice.has(node) && callers(&choice, skeleton, node).len() < choice.rows_left {
            choice.add(node);
            add_callers(&mut choice, skeleton, node);
        }
    }
    let is_in_test_class =
        |node: usize| stages.test_method.is_some_and(|test| nodes[test].role.class == nodes[node].role.class);
    let suspects = ranked.into_iter().filter(|&it| {
        choice.has(it)
            && nodes[it].role.has_lines
            && !nodes[it].role.is_constructor
            && !is_in_test_class(it)
            && !nodes[it].is_on_mock
    });
    // Of several that pass a value or an exception up, the deepest has made it.
    let depth = |it: usize| if nodes[it].has_value || nodes[it].is_origin { skeleton.ancestors(it).count() } else { 0 };
    choice.suspect = suspects.min_by_key(|&it| Reverse(depth(it)));
    choice
}

/// The own calls on the way and their callees; of a recursion, the last round.
fn steps_of(nodes: &[Node], way: &[usize]) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let is_step = |&node: &usize| node > 0 && is_near_own(nodes, node) && seen.insert(nodes[node].kind);
    let mut steps: Vec<_> = way.iter().rev().copied().filter(is_step).collect();
    steps.reverse();
    if steps.len() > WAY_START + WAY_END {
        steps.drain(WAY_START..steps.len() - WAY_END);
    }
    steps
}

fn with_ancestors(skeleton: &Skeleton, nodes: &[usize]) -> FxHashSet<usize> {
    let mut all = FxHashSet::default();
    for &node in nodes {
        std::iter::once(node).chain(skeleton.ancestors(node)).all(|it| all.insert(it));
    }
    all
}

/// Whether it is own, or own code called it.
fn is_near_own(nodes: &[Node], index: usize) -> bool {
    nodes[index].role.is_own || nodes[index].is_direct && nodes[nodes[index].parent].role.is_own
}

/// Of those without a row: the outermost says which line it all began on, and the nearest what it was for.
fn callers(choice: &Choice<'_>, skeleton: &Skeleton, node: usize) -> Vec<usize> {
    let unshown = skeleton.ancestors(node).take_while(|&it| !choice.has(it));
    let mut callers = unshown.filter(|&it| is_near_own(&skeleton.nodes, it) && !is_proxy_of_own(skeleton, it, node));
    let nearest = callers.next();
    callers.last().into_iter().chain(nearest).collect()
}

fn add_callers(choice: &mut Choice<'_>, skeleton: &Skeleton, node: usize) {
    callers(choice, skeleton, node).into_iter().for_each(|caller| choice.add(caller));
}

/// Its row would repeat that of its target.
fn is_proxy_of_own(skeleton: &Skeleton, caller: usize, node: usize) -> bool {
    let mut between = std::iter::once(node).chain(skeleton.ancestors(node)).take_while(|&it| it != caller);
    let role = skeleton.nodes[caller].role;
    role.is_generated && !role.is_own && between.any(|it| skeleton.nodes[it].role.is_own)
}

/// `anchors` are the calls on the way and the trail that have rows.
fn scores(skeleton: &Skeleton, stages: &Stages, anchors: &[usize], assertion: Option<usize>) -> Vec<f32> {
    let (nodes, accessors) = (&skeleton.nodes, skeleton.accessors());
    let (spine, anchors) = (with_ancestors(skeleton, anchors), FxHashSet::from_iter(anchors));
    // The earlier rounds of a recursion are far from the failure, though it came up through them.
    let anchored_kinds: FxHashSet<_> = anchors.iter().map(|&&anchor| nodes[anchor].kind).collect();
    let is_open = |&index: &usize| stages.of[index].is_none();
    // For each node: the calls between it and the next of its siblings on the spine, and its later repeats.
    let (mut between, mut later_repeats) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    let (mut later_siblings, mut repeats) = (vec![0u32; nodes.len()], FxHashMap::<_, u32>::default());
    let mut leads_to_own = vec![false; nodes.len()];
    for index in (1..nodes.len()).rev().filter(is_open) {
        let (node, seen) =
            (&nodes[index], repeats.entry((nodes[index].likeness(), is_near_own(nodes, index))).or_default());
        let counts = *seen == 0 && is_near_own(nodes, index) && !accessors[index] && node.id().is_some();
        (between[index], later_repeats[index]) = (later_siblings[node.parent], *seen);
        later_siblings[node.parent] = if spine.contains(&index) { 0 } else { between[index] + u32::from(counts) };
        *seen += 1;
        leads_to_own[node.parent] |= node.role.is_own || leads_to_own[index];
    }
    let last_of_spine = spine.iter().copied().max().unwrap_or(0);
    let first_with_value = (1..assertion.unwrap_or(0)).filter(is_open).find(|&it| nodes[it].has_value);
    let (mut nearness, mut scores) = (vec![1.0; nodes.len()], vec![0.0; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let is_after = index > last_of_spine && node.parent != last_of_spine && spine.contains(&node.parent);
        let step = STEP_DOWN / (1.0 + STEP_BACK * between[index] as f32) * if is_after { AFTER_FAILURE } else { 1.0 };
        let all = repeats.get(&(node.likeness(), is_near_own(nodes, index))).copied().unwrap_or(0);
        let rarity =
            REPEATS.get(later_repeats[index] as usize).unwrap_or(&0.0) * if all >= MANY { ROUTINE } else { 1.0 };
        nearness[index] = match spine.contains(&index) {
            _ if !is_open(&index) || Some(index) == assertion => 0.0,
            true if anchors.contains(&index) => 1.0,
            true if is_near_own(nodes, index) && anchored_kinds.contains(&node.kind) => 0.0,
            true => STEP_DOWN * STEP_DOWN,
            false if is_near_own(nodes, index) => nearness[node.parent] * step,
            false => nearness[node.parent],
        };
        let interest = match node.role {
            _ if Some(index) == first_with_value && !is_near_own(nodes, index) => 40.0,
            role if role.is_generated && !role.is_own && leads_to_own[index]
                || all > 1 && node.is_origin && !is_near_own(nodes, index) =>
            {
                0.0
            }
            _ => interest(nodes, index, accessors[index]),
        };
        scores[index] = if node.is_in_time { interest * nearness[index] * rarity } else { 0.0 };
    }
    scores
}

/// What a row would be worth right beside the failure.
fn interest(nodes: &[Node], index: usize, is_accessor: bool) -> f32 {
    let (node, parent) = (&nodes[index], &nodes[nodes[index].parent]);
    let is_near_own = is_near_own(nodes, index);
    let of_kind = match node.mark() {
        Some(Mark::LeftOut { .. } | Mark::Gap { .. } | Mark::Dropped { .. } | Mark::Request { .. }) => 100.0,
        Some(Mark::Custom(_)) => 20.0,
        Some(_) if !is_near_own => 0.0,
        Some(Mark::Catch { .. }) => 40.0,
        Some(Mark::Write { .. }) if parent.role.is_constructor => 0.0,
        Some(Mark::Write { .. }) => 12.0,
        Some(_) => 3.0,
        None if node.is_sql() => 50.0,
        None if node.is_origin && is_near_own => 60.0,
        None if node.is_origin => 5.0,
        None if !is_near_own || node.role.is_logging || node.role.is_jdk_proxy && parent.role.is_synthetic => 0.0,
        None if node.is_on_mock => 60.0,
        None if is_accessor => 1.5,
        None if node.role.is_constructor => 1.0 + 5.0 * f32::from(node.role.is_own),
        None if node.role.is_own && parent.role.is_own => 30.0,
        None if node.role.is_own => 80.0,
        None if node.role.is_generated => 10.0,
        None => 4.0,
    };
    of_kind * if node.has_value { 3.0 } else { 1.0 } * if node.is_late { 0.3 } else { 1.0 }
}
