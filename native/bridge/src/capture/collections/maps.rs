//! The ways in which maps are laid out.

use calltape_format::value::Size;

use super::{Found, Item};
use crate::capture::Capture;
use crate::capture::limits::Window;
use crate::jvm::{Instance, Object, ObjectArray};

/// The `hash` of a `ConcurrentHashMap` bin that holds a tree.
const TREE_BIN: i64 = -2;
const MAX_COUNTER_CELLS: usize = 1024;

fn windowed<'a>(size: usize, window: Window, items: impl Iterator<Item = Item<'a>>) -> Option<Found<'a>> {
    Some(Found::map(size, items.take(window.within(size).end).skip(window.skip)))
}

fn entry(node: Instance<'_>) -> Option<Item<'_>> {
    Some(Item { key: node.reference("key")?, value: node.reference("value").or_else(|| node.reference("val"))? })
}

pub fn single<'a>(map: Instance<'a>, key: &str, value: &str, window: Window) -> Option<Found<'a>> {
    windowed(1, window, std::iter::once(Item { key: map.reference(key)?, value: map.reference(value)? }))
}

/// A `table` of chains, as in `HashMap`, `Hashtable` and `ConcurrentHashMap`.
pub fn chained<'a>(capture: &mut Capture<'a>, map: Instance<'a>, size: usize, window: Window) -> Option<Found<'a>> {
    let (field, _) = map.field("table")?;
    let Some(table) = map.objects("table").filter(|_| !window.within(size).is_empty()) else {
        return Some(Found::map(size, []));
    };
    // A `Hashtable` iterates from its last bin.
    let (is_backwards, last) = (map.has("count"), table.len().saturating_sub(1));
    let (mut bins, mut node) = ((0..table.len()).map(|bin| if is_backwards { last - bin } else { bin }), None);
    let mut next = || loop {
        node = node.and_then(|node| capture.follow(node, "next"));
        while node.is_none() {
            capture.step()?;
            node = table.get(bins.next()?).and_then(|first| capture.part(field, first));
        }
        let mut found = node?;
        if map.has("sizeCtl") && found.number("hash")? < 0 {
            // Any other special bin belongs to a resize or a computation that is under way.
            let tree = capture.instance(found.object).filter(|_| found.number("hash") == Some(TREE_BIN));
            node = tree.and_then(|tree| capture.follow(tree, "first"));
            let Some(first) = node else { continue };
            found = first;
        }
        return entry(found);
    };
    windowed(size, window, std::iter::from_fn(&mut next))
}

pub fn concurrent<'a>(capture: &mut Capture<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let mut size = map.number("baseCount")?;
    if let Some(cells) = map.objects("counterCells") {
        for cell in (0..cells.len().min(MAX_COUNTER_CELLS)).filter_map(|index| cells.get(index)) {
            size = size.saturating_add(capture.part(map.field("counterCells")?.0, cell)?.number("value")?);
        }
    }
    chained(capture, map, size.max(0) as usize, window)
}

pub fn linked<'a>(capture: &mut Capture<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let size = map.count("size").filter(|_| map.has("head"))?;
    let first = (!window.within(size).is_empty()).then(|| capture.follow(map, "head")).flatten();
    windowed(size, window, std::iter::successors(first, |&node| capture.follow(node, "after")).map_while(entry))
}

pub fn tree<'a>(capture: &mut Capture<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let size = map.count("size").filter(|_| map.has("root"))?;
    let mut ancestors = Vec::new();
    let mut subtree = capture.follow(map, "root");
    let in_order = std::iter::from_fn(|| {
        ancestors.extend(std::iter::successors(subtree, |&node| capture.follow(node, "left")));
        // Without steps, a missing child says nothing, and the order would be wrong.
        let node = ancestors.pop().filter(|_| capture.steps > 0)?;
        subtree = capture.follow(node, "right");
        entry(node)
    });
    windowed(size, window, in_order)
}

/// A view of a whole `TreeMap`. One with bounds would need its comparator, which is application code.
pub fn unbounded_tree(view: Instance<'_>) -> Option<Object<'_>> {
    view.reference("m")?.filter(|_| view.number("fromStart") == Some(1) && view.number("toEnd") == Some(1))
}

pub fn skip_list<'a>(capture: &mut Capture<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    map.has("head").then_some(())?;
    let mut node = capture.follow(map, "head").and_then(|index| capture.follow(index, "node"));
    let found = Found::uncounted(capture, window, |capture| {
        loop {
            node = capture.follow(node?, "next");
            // Markers have no key, and removed entries no value.
            if let item @ Item { key: Some(_), value: Some(_) } = entry(node?)? {
                return Some(item);
            }
        }
    });
    Some(Found { is_map: true, ..found })
}

/// Keys and values in turn in one `table`, where a null key is no entry: `Map.of` and `IdentityHashMap`.
pub fn paired_table<'a>(capture: &mut Capture<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (table, size, session) = (map.objects("table")?, map.count("size")?, capture.session);
    let items = occupied(capture, table, 2)
        .map(|(index, key)| Item { key: session.known.unmask(map.env, key), value: table.get(index + 1) });
    windowed(size, window, items)
}

pub fn enum_map<'a>(capture: &mut Capture<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (keys, values, size, session) =
        (map.objects("keyUniverse")?, map.objects("vals")?, map.count("size")?, capture.session);
    let items = occupied(capture, values, 1)
        .map(|(index, value)| Item { key: keys.get(index), value: session.known.unmask(map.env, value) });
    windowed(size, window, items)
}

/// Kotlin's `buildMap` and `buildSet`: parallel arrays, and a negative presence for a removed entry.
pub fn kotlin_builder<'a>(capture: &mut Capture<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (keys, values, size) = (map.objects("keysArray")?, map.objects("valuesArray"), map.count("size")?);
    let presence = map.primitives("presenceArray")?.bits(0..map.count("length")?.min(capture.steps as usize));
    let present = presence.into_iter().enumerate().filter(|(_, presence)| *presence >= 0);
    windowed(
        size,
        window,
        present.map(|(index, _)| Item { key: keys.get(index), value: values.and_then(|values| values.get(index)) }),
    )
}

pub fn empty<'a>(_: &mut Capture<'a>, _: Instance<'a>, _: Window) -> Option<Found<'a>> {
    Some(Found { size: Size::Exactly(0), items: Vec::new(), is_map: true })
}

/// Every `stride`th slot that is not null, a step for each one looked at.
fn occupied<'a>(
    capture: &mut Capture<'a>,
    table: ObjectArray<'a>,
    stride: usize,
) -> impl Iterator<Item = (usize, Object<'a>)> {
    let slots = (0..table.len()).step_by(stride).take_while(|_| capture.step().is_some());
    slots.filter_map(move |index| Some((index, table.get(index)?)))
}
