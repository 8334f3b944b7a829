//! The ways in which maps are laid out.

use calltape_jvm::{Instance, Object, ObjectArray};
use calltape_values::Window;

use super::found::{COUNTED, Found, Item};
use super::steps::Steps;
use crate::catalog::{Nodes, Walk};
use crate::java::Salt;

/// The `hash` of a `ConcurrentHashMap` bin that holds a tree.
const TREE_BIN: i64 = -2;
const MAX_COUNTER_CELLS: usize = 1024;

fn windowed<'a>(size: usize, window: Window, items: impl Iterator<Item = Item<'a>>) -> Option<Found<'a>> {
    Some(Found::map(size, items.take(window.within(size).end).skip(window.skip)))
}

/// Takes keys and values in turn.
pub fn of<'a>(entries: &[Option<Object<'a>>], window: Window) -> Found<'a> {
    let entries = entries.as_chunks().0;
    Found::map(entries.len(), entries[window.within(entries.len())].iter().map(|&[key, value]| Item { key, value }))
}

/// A table of chains, as in `HashMap`, `Hashtable` and `ConcurrentHashMap`.
pub fn chained<'a>(
    steps: &mut Steps<'a>,
    map: Instance<'a>,
    (field, nodes, is_backwards): (&str, Nodes, bool),
    size: usize,
    window: Window,
) -> Option<Found<'a>> {
    map.has(field).then_some(())?;
    let Some(table) = map.objects(field).filter(|_| !window.within(size).is_empty()) else {
        return Some(Found::map(size, []));
    };
    let (is_concurrent, last) = (map.has("sizeCtl"), table.length().saturating_sub(1));
    let (mut bins, mut node) = ((0..table.length()).map(|bin| if is_backwards { last - bin } else { bin }), None);
    let mut next = || loop {
        node = node.and_then(|node| steps.follow(node, nodes.next));
        while node.is_none() {
            steps.step()?;
            node = table.get(bins.next()?).and_then(|first| steps.part(map, field, first));
        }
        let mut found = node?;
        if is_concurrent && found.number("hash")? < 0 {
            // Any other special bin belongs to a resize or a computation that is under way.
            let tree = steps.reader.instance(found.object()).filter(|_| found.number("hash") == Some(TREE_BIN));
            node = tree.and_then(|tree| steps.follow(tree, "first"));
            let Some(first) = node else { continue };
            found = first;
        }
        return Item::of(found, nodes);
    };
    windowed(size, window, std::iter::from_fn(&mut next))
}

pub fn concurrent<'a>(steps: &mut Steps<'a>, map: Instance<'a>, nodes: Nodes, window: Window) -> Option<Found<'a>> {
    let mut size = map.number("baseCount")?;
    if let Some(cells) = map.objects("counterCells") {
        for cell in (0..cells.length().min(MAX_COUNTER_CELLS)).filter_map(|index| cells.get(index)) {
            size = size.saturating_add(steps.part(map, "counterCells", cell)?.number("value")?);
        }
    }
    chained(steps, map, ("table", nodes, false), size.max(0) as usize, window)
}

pub fn tree<'a>(steps: &mut Steps<'a>, map: Instance<'a>, nodes: Nodes, window: Window) -> Option<Found<'a>> {
    let size = map.count("size").filter(|_| map.has("root"))?;
    let mut ancestors = Vec::new();
    let mut subtree = steps.follow(map, "root");
    let in_order = std::iter::from_fn(|| {
        ancestors.extend(std::iter::successors(subtree, |&node| steps.follow(node, "left")));
        // Without steps, a missing child says nothing, and the order would be wrong.
        let node = ancestors.pop().filter(|_| steps.left > 0)?;
        subtree = steps.follow(node, nodes.next);
        Item::of(node, nodes)
    });
    windowed(size, window, in_order)
}

/// A view of a whole `TreeMap`. One with bounds would need its comparator, which is application code.
pub fn unbounded_tree(view: Instance<'_>) -> Option<Object<'_>> {
    view.reference("m")?.filter(|_| view.number("fromStart") == Some(1) && view.number("toEnd") == Some(1))
}

pub fn skip_list<'a>(steps: &mut Steps<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    map.has("head").then_some(())?;
    let mut node = steps.follow(map, "head").and_then(|index| steps.follow(index, "node"));
    let found = Found::uncounted(steps, window, COUNTED, |steps| {
        loop {
            node = steps.follow(node?, "next");
            let value = ["value", "val"].into_iter().find(|name| node.is_some_and(|node| node.has(name)));
            // Markers have no key, and removed entries no value.
            if let item @ Item { key: Some(_), value: Some(_) } = Item::of(node?, Nodes { value, ..Walk::MAP_NODES })? {
                return Some(item);
            }
        }
    });
    Some(Found { is_map: true, ..found })
}

/// Keys and values in turn in one `table`, where a null key is no entry: `Map.of` and `IdentityHashMap`.
pub fn paired_table<'a>(
    steps: &mut Steps<'a>,
    map: Instance<'a>,
    salt: Option<Salt>,
    window: Window,
) -> Option<Found<'a>> {
    let (table, size, jdk) = (map.objects("table")?, map.count("size")?, &steps.reader.catalog.jdk);
    let (pairs, mut salted) = (table.length() / 2, salt.map(|salt| salt.places(table.length() / 2)));
    let places = (0..pairs).map(|place| 2 * salted.as_mut().and_then(Iterator::next).unwrap_or(place));
    let items = occupied(steps, table, places)
        .map(|(index, key)| Item { key: jdk.unmask(map.env, key), value: table.get(index + 1) });
    windowed(size, window, items)
}

pub fn enum_map<'a>(steps: &mut Steps<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (keys, values, size, jdk) =
        (map.objects("keyUniverse")?, map.objects("vals")?, map.count("size")?, &steps.reader.catalog.jdk);
    let items = occupied(steps, values, 0..values.length())
        .map(|(index, value)| Item { key: keys.get(index), value: jdk.unmask(map.env, value) });
    windowed(size, window, items)
}

/// Kotlin's `buildMap` and `buildSet`: parallel arrays, and a negative presence for a removed entry.
pub fn kotlin_builder<'a>(steps: &mut Steps<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let (keys, values, size) = (map.objects("keysArray")?, map.objects("valuesArray"), map.count("size")?);
    let presence = map.primitives("presenceArray")?.start::<i32>(map.count("length")?.min(steps.left as usize))?;
    let present = presence.into_iter().enumerate().filter(|(_, presence)| *presence >= 0);
    windowed(
        size,
        window,
        present.map(|(index, _)| Item { key: keys.get(index), value: values.and_then(|values| values.get(index)) }),
    )
}

/// Those of the places that are not null, a step for each one looked at.
fn occupied<'a>(
    steps: &mut Steps<'a>,
    table: ObjectArray<'a>,
    places: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (usize, Object<'a>)> {
    let slots = places.take_while(|_| steps.step().is_some());
    slots.filter_map(move |index| Some((index, table.get(index)?)))
}
