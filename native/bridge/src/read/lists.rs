//! The ways in which lists, queues and small sets are laid out.

use calltape_jvm::{FieldValue, Instance, Object, ObjectArray};
use calltape_values::Window;

use super::found::{COUNTED, Found, Item};
use super::steps::Steps;
use crate::catalog::{Nodes, Walk};

/// `size` items from `first` on, round the array's end if need be.
pub fn in_array<'a>(array: ObjectArray<'a>, first: usize, size: usize, window: Window) -> Found<'a> {
    // Another thread may have raised the size and not yet swapped the array.
    let indexes = window.within(size).take_while(|&index| index < array.length());
    Found::list(size, indexes.map(|index| array.get((first + index) % array.length())))
}

pub fn array_deque(deque: Instance<'_>, window: Window) -> Option<Found<'_>> {
    let (array, head) = (deque.objects("elements")?, deque.count("head")?);
    let size = (deque.count("tail")? + array.length()).checked_sub(head)?.checked_rem(array.length())?;
    Some(in_array(array, head, size, window))
}

pub fn of<'a>(items: &[Option<Object<'a>>], window: Window) -> Found<'a> {
    Found::list(items.len(), items[window.within(items.len())].iter().copied())
}

pub fn copies(list: Instance<'_>, window: Window) -> Option<Found<'_>> {
    let (size, element) = (list.count("n")?, list.reference("element")?);
    Some(Found::list(size, window.within(size).map(|_| element)))
}

/// A set of two begins with its second where larger ones go forwards.
pub fn one_or_two<'a>(steps: &Steps<'a>, list: Instance<'a>, is_set: bool, window: Window) -> Option<Found<'a>> {
    let (first, second) = (list.reference("e0")?, list.reference("e1")?);
    let has_second = second.is_some_and(|second| !steps.reader.catalog.jdk.is_no_item(list.env, second));
    let items = if is_set && has_second && !steps.salt()?.is_backwards { [second, first] } else { [first, second] };
    Some(of(&items[..1 + usize::from(has_second)], window))
}

pub fn open_table<'a>(steps: &mut Steps<'a>, table: ObjectArray<'a>, size: usize, window: Window) -> Option<Found<'a>> {
    let items =
        steps.salt()?.places(table.length()).map_while(|index| steps.step().map(|()| table.get(index))).flatten();
    Some(Found::list(size, items.take(window.within(size).end).skip(window.skip).map(Some)))
}

/// A list's or a map's.
pub fn linked<'a>(
    steps: &mut Steps<'a>,
    first: Option<Instance<'a>>,
    nodes: Nodes,
    size: usize,
    window: Window,
) -> Found<'a> {
    let wanted = window.within(size);
    let all = std::iter::successors(first, |&node| steps.follow(node, nodes.next));
    let items = all.take(wanted.end).skip(wanted.start).map_while(|node| Item::of(node, nodes));
    Found { is_map: nodes.value.is_some(), ..Found::map(size, items) }
}

/// Its first node holds nothing.
pub fn blocking_queue<'a>(steps: &mut Steps<'a>, queue: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let size = steps.follow(queue, "count")?.count("value")?;
    let first = steps.follow(queue, "head").and_then(|head| steps.follow(head, "next"));
    Some(linked(steps, first, Walk::LIST_NODES, size, window))
}

/// The concurrent queues, which keep no count and in which a removed item's node may linger.
pub fn concurrent_queue<'a>(steps: &mut Steps<'a>, queue: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let mut node = steps.follow(queue, "head")?;
    // A deque's head may lag behind its first node.
    while let Some(previous) = steps.follow(node, "prev") {
        node = previous;
    }
    let mut next = Some(node);
    Some(Found::uncounted(steps, window, COUNTED, |steps| {
        loop {
            let node = next?;
            next = steps.follow(node, "next");
            if let key @ Some(_) = node.reference("item")? {
                return Some(Item { key, value: None });
            }
        }
    }))
}

pub fn enum_set<'a>(steps: &mut Steps<'a>, set: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let universe = set.objects("universe")?;
    let words = match set.field("elements")? {
        (_, FieldValue::Primitive(_, word)) => vec![word],
        (_, FieldValue::Reference(_)) => set.primitives("elements")?.start::<i64>(universe.length().div_ceil(64))?,
    };
    steps.step()?;
    let size = words.iter().map(|word| word.count_ones() as usize).sum();
    let ordinals = (0..words.len() * 64).filter(|ordinal| words[ordinal / 64] >> (ordinal % 64) & 1 != 0);
    Some(Found::list(
        size,
        ordinals.take(window.within(size).end).skip(window.skip).map(|ordinal| universe.get(ordinal)),
    ))
}
