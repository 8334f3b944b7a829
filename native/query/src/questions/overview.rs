//! Picks the rows of a tree that fit a screen: it opens the heaviest calls first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io;

use calltape_format::CallId;

use crate::{Call, Children, Item, Mark, Reader};

/// A call with more children shows this many, and one row for the rest, unless rows are left over in the end.
const FIRST_CHILDREN: usize = 12;

/// A row of an overview. It holds no chunk: whoever shows it has turned its item into `T`.
pub struct Line<T> {
    pub content: Content<T>,
    pub level: usize,
    pub is_last: bool,
}

pub enum Content<T> {
    Item(T),
    /// Children of `parent` that are not shown.
    More {
        parent: CallId,
        calls: u64,
    },
}

pub struct Overview<T> {
    pub lines: Vec<Line<T>>,
    /// Every row of the tree is among the lines.
    pub is_whole: bool,
}

struct Node<'a, T> {
    shown: T,
    level: usize,
    children: Vec<usize>,
    /// For a call that has children still to show.
    rest: Option<Rest<'a>>,
}

struct Rest<'a> {
    parent: CallId,
    children: Children<'a>,
    calls: u64,
    /// Set-up is opened only where it is the top.
    stays_closed: bool,
}

/// Returns `top` and what lies under it in at most `rows` lines, or one if that is less. `show` is given each item and
/// its parent.
pub fn overview<T>(
    reader: &Reader,
    top: Call,
    rows: usize,
    mut show: impl FnMut(&Item, Option<CallId>) -> io::Result<T>,
) -> io::Result<Overview<T>> {
    let mut node = |item: Item, parent, level: usize| {
        let rest = match &item {
            Item::Call(call) => Some(Rest {
                parent: call.id,
                children: Children::of(reader, call),
                calls: reader.weight(call)?.calls.saturating_sub(1),
                stays_closed: level > 0 && reader.is_set_up(call.id)?,
            }),
            Item::Mark(_) => None,
        };
        let rest = rest.filter(|rest| !rest.children.is_used_up());
        show(&item, parent).map(|shown| Node { shown, level, children: Vec::new(), rest })
    };
    let mut nodes = vec![node(Item::Call(top), None, 0)?];
    let mut waiting: BinaryHeap<_> = priority(&nodes, 0).into_iter().collect();
    let mut left = rows.saturating_sub(1);
    while let Some((.., Reverse(index))) = waiting.pop() {
        let Some(mut rest) = nodes[index].rest.take() else { continue };
        // A row for the rest is paid for already if some children are shown.
        left += usize::from(!nodes[index].children.is_empty());
        let most = left.min(FIRST_CHILDREN + 1);
        let room = match rest.children.clone().nth(most) {
            None => most,
            // One or two of many children would mislead more than tell.
            Some(_) if most <= FIRST_CHILDREN && nodes[index].children.is_empty() && index > 0 => 0,
            Some(_) => most.saturating_sub(1),
        };
        for item in rest.children.by_ref().take(room) {
            let item = item?;
            rest.calls = rest.calls.saturating_sub(match &item {
                Item::Call(call) if !reader.is_set_up(call.id)? => reader.weight(call)?.calls,
                Item::Mark(Mark::Request { calls, .. }) => *calls,
                _ => 0,
            });
            nodes.push(node(item, Some(rest.parent), nodes[index].level + 1)?);
            let child = nodes.len() - 1;
            nodes[index].children.push(child);
            waiting.extend(priority(&nodes, child));
            left -= 1;
        }
        if !rest.children.is_used_up() {
            left -= usize::from(!nodes[index].children.is_empty());
            nodes[index].rest = Some(rest);
            waiting.extend(priority(&nodes, index).filter(|_| room > 0));
        }
    }
    Ok(Overview { is_whole: nodes.iter().all(|node| node.rest.is_none()), lines: flatten(nodes) })
}

/// Calls not yet opened come first, and the heavier before the lighter.
fn priority<T>(nodes: &[Node<'_, T>], index: usize) -> Option<(bool, u64, Reverse<usize>)> {
    let node = &nodes[index];
    node.rest
        .as_ref()
        .filter(|rest| !rest.stays_closed)
        .map(|rest| (node.children.is_empty(), rest.calls, Reverse(index)))
}

fn flatten<T>(nodes: Vec<Node<'_, T>>) -> Vec<Line<T>> {
    enum Step {
        Node(usize, bool),
        More(CallId, u64, usize),
    }
    let mut nodes: Vec<_> = nodes.into_iter().map(Some).collect();
    let (mut lines, mut steps) = (Vec::new(), vec![Step::Node(0, true)]);
    while let Some(step) = steps.pop() {
        match step {
            Step::More(parent, calls, level) => {
                lines.push(Line { content: Content::More { parent, calls }, level, is_last: true })
            }
            Step::Node(index, is_last) => {
                let Node { shown, level, children, rest } = nodes[index].take().expect("a node has one parent");
                let more =
                    rest.filter(|_| !children.is_empty()).map(|rest| Step::More(rest.parent, rest.calls, level + 1));
                let last = children.last().copied().filter(|_| more.is_none());
                lines.push(Line { content: Content::Item(shown), level, is_last });
                steps.extend(more);
                steps.extend(children.into_iter().rev().map(|child| Step::Node(child, Some(child) == last)));
            }
        }
    }
    lines
}
