//! Picks the rows around a failure: the way to it and the trail of its value first, and then what is nearest.

use std::cmp::Reverse;

use calltape_format::CallId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::nearness::scores;
use super::skeleton::Skeleton;
use super::stages::Stages;
use crate::Reader;
use crate::questions::cause::Cause;

/// Of a longer way, the calls between these are left out.
const WAY_START: usize = 2;
const WAY_END: usize = 6;
/// Less is not worth a row, even if there is room.
const LEAST_SCORE: f32 = 1.0;

pub(super) fn choose<'a>(skeleton: &'a Skeleton, cause: &Cause, reader: &Reader, rows: usize) -> Choice<'a> {
    let (nodes, mut choice) = (&skeleton.nodes, Choice::new(skeleton, rows));
    let wanted: FxHashSet<_> = cause.way.iter().copied().chain(cause.trail.rows.iter().map(|it| it.call)).collect();
    let ids =
        nodes.iter().enumerate().filter_map(|(index, node)| Some((node.id().filter(|id| wanted.contains(id))?, index)));
    let ids: FxHashMap<CallId, usize> = ids.collect();
    let way: Vec<_> = cause.way.iter().filter_map(|id| ids.get(id).copied()).collect();
    let stages = Stages::of(skeleton, &skeleton.with_ancestors(&way), reader.definitions());
    let links = cause.trail.rows.iter().filter_map(|link| ids.get(&link.call).copied());
    let trail: Vec<_> = links.filter(|&node| skeleton.is_near_own(node) && stages.of[node].is_none()).collect();

    let steps = steps_of(skeleton, &way);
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
fn steps_of(skeleton: &Skeleton, way: &[usize]) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let is_step = |&node: &usize| node > 0 && skeleton.is_near_own(node) && seen.insert(skeleton.nodes[node].kind);
    let mut steps: Vec<_> = way.iter().rev().copied().filter(is_step).collect();
    steps.reverse();
    if steps.len() > WAY_START + WAY_END {
        steps.drain(WAY_START..steps.len() - WAY_END);
    }
    steps
}

/// Of those without a row: the outermost says which line it all began on, and the nearest what it was for.
fn callers(choice: &Choice<'_>, skeleton: &Skeleton, node: usize) -> Vec<usize> {
    let unshown = skeleton.ancestors(node).take_while(|&it| !choice.has(it));
    let mut callers = unshown.filter(|&it| skeleton.is_near_own(it) && !is_proxy_of_own(skeleton, it, node));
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
