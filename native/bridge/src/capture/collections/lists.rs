//! The ways in which lists, queues and small sets are laid out.

use super::{Found, Item};
use crate::capture::Capture;
use crate::capture::limits::Window;
use crate::jvm::{FieldValue, Instance, Object, ObjectArray};

/// `size` items from `first` on, round the array's end if need be.
pub fn in_array<'a>(array: ObjectArray<'a>, first: usize, size: usize, window: Window) -> Option<Found<'a>> {
    // Another thread may have raised the size and not yet swapped the array.
    let indexes = window.within(size).take_while(|&index| index < array.len());
    Some(Found::list(size, indexes.map(|index| array.get((first + index) % array.len()))))
}

pub fn whole_array<'a>(array: ObjectArray<'a>, window: Window) -> Option<Found<'a>> {
    in_array(array, 0, array.len(), window)
}

pub fn array_deque<'a>(_: &mut Capture<'a>, deque: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (array, head) = (deque.objects("elements")?, deque.count("head")?);
    in_array(array, head, (deque.count("tail")? + array.len()).checked_sub(head)?.checked_rem(array.len())?, window)
}

/// A fixed few, held in fields.
pub fn of<'a>(items: &[Option<Object<'a>>], window: Window) -> Option<Found<'a>> {
    Some(Found::list(items.len(), items[window.within(items.len())].iter().copied()))
}

pub fn copies<'a>(_: &mut Capture<'a>, list: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (size, element) = (list.count("n")?, list.reference("element")?);
    Some(Found::list(size, window.within(size).map(|_| element)))
}

/// `List.of` and `Set.of` with one or two items. For no second item, JDK 11 has null and later ones a marker.
pub fn one_or_two<'a>(capture: &mut Capture<'a>, list: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (first, second) = (list.reference("e0")?, list.reference("e1")?);
    let has_second = second.is_some_and(|second| !capture.session.known.is_no_item(capture.env, second));
    of(&[first, second][..1 + usize::from(has_second)], window)
}

/// `Set.of` with more: a table in which null is no item.
pub fn open_table<'a>(capture: &mut Capture<'a>, set: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (table, size) = (set.objects("elements")?, set.count("size")?);
    let items = (0..table.len()).map_while(|index| capture.step().map(|()| table.get(index))).flatten();
    Some(Found::list(size, items.take(window.within(size).end).skip(window.skip).map(Some)))
}

/// Nodes with `item` and `next`, of which the first `dummies` hold nothing.
pub fn linked<'a>(
    capture: &mut Capture<'a>,
    first: Option<Instance<'a>>,
    dummies: usize,
    size: usize,
    window: Window,
) -> Option<Found<'a>> {
    let wanted = window.within(size);
    let nodes = std::iter::successors(first, |&node| capture.follow(node, "next"));
    let items: Option<Vec<_>> =
        nodes.skip(dummies + wanted.start).take(wanted.len()).map(|node| node.reference("item")).collect();
    Some(Found::list(size, items?))
}

/// The concurrent queues, which keep no count and in which a removed item's node may linger.
pub fn concurrent_queue<'a>(capture: &mut Capture<'a>, queue: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let mut node = capture.follow(queue, "head")?;
    // A deque's head may lag behind its first node.
    while let Some(previous) = capture.follow(node, "prev") {
        node = previous;
    }
    let mut next = Some(node);
    Some(Found::uncounted(capture, window, |capture| {
        loop {
            let node = next?;
            next = capture.follow(node, "next");
            if let key @ Some(_) = node.reference("item")? {
                return Some(Item { key, value: None });
            }
        }
    }))
}

/// Each JDK has its own names for the list that a sublist shows, and for where in it that begins.
pub fn sublist<'a>(capture: &mut Capture<'a>, view: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let size = view.count("size")?;
    let offset = view.count("parentOffset").or_else(|| view.count("offset"))?;
    let wanted = window.within(size);
    let window = Window::of(offset + wanted.start, wanted.len());
    let found = capture.walk_field(view, &["root", "l", "parent", "this$0"], window)?;
    Some(Found::list(size, found.items.iter().map(|item| item.key)))
}

pub fn enum_set<'a>(capture: &mut Capture<'a>, set: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let universe = set.objects("universe")?;
    let words = match set.field("elements")? {
        (_, FieldValue::Primitive(_, word)) => vec![word],
        (_, FieldValue::Reference(_)) => set.primitives("elements")?.bits(0..universe.len().div_ceil(64)),
    };
    capture.step()?;
    let size = words.iter().map(|word| word.count_ones() as usize).sum();
    let ordinals = (0..words.len() * 64).filter(|ordinal| words[ordinal / 64] >> (ordinal % 64) & 1 != 0);
    Some(Found::list(
        size,
        ordinals.take(window.within(size).end).skip(window.skip).map(|ordinal| universe.get(ordinal)),
    ))
}
