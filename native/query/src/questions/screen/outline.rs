//! Ranks calls by their news: the methods that run for the first time in or under them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::roles::Role;
use super::skeleton::{Node, Skeleton};
use crate::Mark;

/// What one new method counts for, where one of the top's own library counts 1.
const OWN: f32 = 3.0;
const OTHER_LIBRARY: f32 = 0.3;
/// A callee with this share of its caller's news is the same step of the story under another name.
const SAME_STEP: f32 = 0.8;
/// Added for the first of each: own code that a library calls, other own code among libraries, a statement, a source
/// of exceptions, and work on another thread.
const CALLBACK: f32 = 40.0;
const OWN_STEP: f32 = 20.0;
const STATEMENT: f32 = 40.0;
const ORIGIN: f32 = 8.0;
const BRANCH: f32 = 8.0;
/// For what must not be missed: a loss, a request to another tape, and the source of the top's own exception.
const URGENT: f32 = 1e9;
/// Spare rows go to repeats: to the first few and the last of one method under one call, and then to some more.
const REPEATS: u32 = 3;
const FURTHER_REPEATS: u32 = 12;

#[derive(Clone, Copy, Default)]
struct Worth {
    is_first: bool,
    /// It is an accessor or logging, or the filter's times leave it out.
    is_skipped: bool,
    news: f32,
    /// Of the callee that has most.
    most_news: f32,
    /// The callees and marks that are not skipped.
    parts: u32,
}

pub(super) fn choose(skeleton: &Skeleton, rows: usize) -> Choice<'_> {
    let (nodes, mut choice) = (&skeleton.nodes, Choice::new(skeleton, rows));
    for index in Choice::ranked(&scores(nodes, &worths(skeleton))) {
        let stands_alone = nodes[index].mark().is_none_or(|mark| is_urgent(mark) || matches!(mark, Mark::Custom(_)));
        if stands_alone || choice.has(nodes[index].parent) {
            choice.add(index);
        }
    }
    choice
}

fn is_urgent(mark: &Mark) -> bool {
    matches!(mark, Mark::LeftOut { .. } | Mark::Gap { .. } | Mark::Dropped { .. } | Mark::Request { .. })
}

/// Whether it is of the code that the tree is about.
fn is_at_home(role: Role, top: Role) -> bool {
    role.is_own || role.library == top.library || top.is_own || top.is_synthetic
}

fn worths(skeleton: &Skeleton) -> Vec<Worth> {
    let (nodes, mut seen) = (&skeleton.nodes, FxHashSet::default());
    let Some(top) = nodes.first().map(|top| top.role) else { return Vec::new() };
    let worth = |(node, is_accessor): (&Node, bool)| {
        let is_skipped =
            is_accessor || node.role.is_logging && !top.is_logging || node.role.is_initialiser || !node.is_in_time;
        let is_first = !is_skipped && seen.insert((node.kind, node.has_thrown));
        let news = match node.role {
            role if !is_first || node.mark().is_some() || role.is_generated => 0.0,
            role if role.is_own => OWN,
            role if is_at_home(role, top) => 1.0,
            _ => OTHER_LIBRARY,
        };
        Worth { is_first, is_skipped, news, ..Worth::default() }
    };
    let mut worths: Vec<_> = nodes.iter().zip(skeleton.accessors()).map(worth).collect();
    for (index, node) in nodes.iter().enumerate().skip(1).rev() {
        let (Worth { news, is_skipped, .. }, parent) = (worths[index], &mut worths[node.parent]);
        (parent.news, parent.most_news) = (parent.news + news, parent.most_news.max(news));
        parent.parts += u32::from(!is_skipped) + u32::from(node.mark().is_some());
    }
    worths
}

/// A repeat scores less than any news.
fn scores(nodes: &[Node], worths: &[Worth]) -> Vec<f32> {
    let last_origin = nodes.iter().rposition(|node| node.is_origin).filter(|_| nodes[0].has_thrown);
    // For each node: whether its step has been named yet, and whether it lies in a repeat too many.
    let (mut scores, mut states) = (Vec::new(), Vec::<(bool, bool)>::new());
    let has_libraries = nodes.iter().filter(|node| node.role.is_own).count() * 2 < nodes.len();
    let mut siblings = FxHashMap::<_, (u32, u32)>::default();
    nodes.iter().for_each(|node| siblings.entry((node.parent, node.kind)).or_default().1 += 1);
    for (index, (node, worth)) in nodes.iter().zip(worths).enumerate() {
        let (parent, (is_step_named, is_surplus)) =
            (&nodes[node.parent], states.get(node.parent).copied().unwrap_or_default());
        let is_named = is_step_named && worth.news >= SAME_STEP * worths[node.parent].news;
        let only_forwards = worth.parts == 1 && !node.role.is_own && !node.is_sql() && worth.most_news > 0.0;
        let is_silent = worth.is_skipped || only_forwards || node.role.is_generated && !node.role.is_own;
        let (place, all) = siblings.entry((node.parent, node.kind)).or_default();
        *place += 1;
        let is_further = !is_surplus && *place <= FURTHER_REPEATS;
        let is_surplus = is_surplus || *place > REPEATS && place != all;
        states.push((index == 0 || is_named || !is_silent, is_surplus));

        let is_callback = node.role.is_own && !parent.role.is_own && !node.role.is_constructor;
        let is_branch = node.id().zip(parent.id()).is_some_and(|(own, parent)| own.recording != parent.recording);
        let is_own_step = node.role.is_own && !node.role.is_constructor && !node.role.is_generated && has_libraries;
        let bonuses = [
            (is_callback, CALLBACK),
            (is_own_step, OWN_STEP),
            (node.is_sql(), STATEMENT),
            (node.is_origin, ORIGIN),
            (is_branch, BRANCH),
        ];
        let bonus: f32 = bonuses.iter().filter(|(applies, _)| *applies && worth.is_first).map(|(_, it)| it).sum();
        let news = if is_named { worth.news - worth.most_news } else { worth.news };
        let is_detail = node.id().is_some() && !is_at_home(node.role, nodes[0].role) && news < 1.0;
        let size = (node.calls + 1) as f32 / (nodes[0].calls + 1) as f32;
        let repeat = if !is_surplus { 0.1 * size } else { f32::from(is_further) * f32::MIN_POSITIVE };
        scores.push(match node.mark() {
            _ if Some(index) == last_origin => URGENT,
            Some(mark) if is_urgent(mark) && worth.is_first => URGENT,
            Some(mark) if is_urgent(mark) => BRANCH,
            Some(Mark::Custom(_)) if worth.is_first => CALLBACK,
            Some(Mark::Write { .. }) if parent.role.is_constructor => 0.0,
            Some(_) if worth.is_first => 0.2,
            Some(_) => repeat,
            None if node.is_set_up && !node.role.is_initialiser => CALLBACK,
            None if is_silent || is_detail => bonus,
            None => (news + bonus).max(repeat),
        });
    }
    scores
}
