//! The ways in which only libraries lay out their collections.

use calltape_jvm::{Declarations, FieldValue, Instance, Object, ObjectArray};
use calltape_values::Window;

use super::found::{Found, Item};
use super::steps::Steps;
use super::{lists, maps};
use crate::catalog::Walk;

/// A trie has seven levels, and a vector six.
const DEEPEST: usize = 8;

/// Counting all the cells would take as long as the list is.
pub fn cells<'a>(steps: &mut Steps<'a>, first: Instance<'a>, window: Window) -> Found<'a> {
    let mut cell = Some(first);
    Found::uncounted(steps, window, 0, |steps| {
        let key = cell?.reference("head")?;
        cell = steps.follow(cell?, "next");
        Some(Item { key, value: None })
    })
}

/// Guava's flavour for Android has keys and values in turn, and a size.
pub fn entries<'a>(steps: &mut Steps<'a>, map: Instance<'a>, field: &str, window: Window) -> Option<Found<'a>> {
    let array = map.objects(field)?;
    if let Some(size) = map.count("size") {
        map.number("keyOffset").is_none_or(|offset| offset == 0).then_some(())?;
        return Some(Found::map(
            size,
            window.within(size).map(|at| Item { key: array.get(2 * at), value: array.get(2 * at + 1) }),
        ));
    }
    let entry = |index| Item::of(steps.part(map, field, array.get(index)?)?, Walk::MAP_NODES);
    Some(Found::map(array.length(), window.within(array.length()).map_while(entry)))
}

pub fn numbered<'a>(collection: Instance<'a>, is_map: bool, window: Window) -> Found<'a> {
    let fields = collection.layout().fields().iter().enumerate();
    let values = fields.filter(|(_, field)| field.name.ends_with(|last: char| last.is_ascii_digit()));
    let values: Vec<_> = values
        .filter_map(
            |(index, _)| if let FieldValue::Reference(value) = collection.read(index) { Some(value) } else { None },
        )
        .collect();
    if is_map { maps::of(&values, window) } else { lists::of(&values, window) }
}

pub fn ring<'a>(steps: &mut Steps<'a>, map: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let first = steps.follow(map, "header").and_then(|header| steps.follow(header, "next"));
    Some(lists::linked(steps, first, Walk::MAP_NODES, map.count("size")?, window))
}

pub fn vector<'a>(steps: &mut Steps<'a>, vector: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let size = vector.count("length0").or_else(|| Some(vector.objects("prefix1")?.length()))?;
    // Each field's last digit is how deep its arrays nest.
    let names = (1..=5).map(|depth| ("prefix", depth)).chain((2..=6).map(|depth| ("data", depth)));
    let (wanted, mut items) = (window.within(size), Vec::new());
    for (name, depth) in names.chain((1..=5).rev().map(|depth| ("suffix", depth))) {
        if items.len() < wanted.end
            && let Some(array) = vector.reference(&format!("{name}{depth}")).flatten()
        {
            flatten(steps, array, depth, wanted.end, &mut items)?;
        }
    }
    Some(Found::list(size, items.into_iter().skip(wanted.start)))
}

fn flatten<'a>(
    steps: &mut Steps<'a>,
    array: Object<'a>,
    depth: u8,
    most: usize,
    items: &mut Vec<Option<Object<'a>>>,
) -> Option<()> {
    let array = steps.objects(array)?;
    for index in 0..array.length() {
        match depth {
            _ if items.len() >= most => break,
            1 => items.push(steps.step().map(|()| array.get(index))?),
            _ => flatten(steps, array.get(index)?, depth - 1, most, items)?,
        }
    }
    Some(())
}

pub fn trie<'a>(steps: &mut Steps<'a>, owner: Instance<'a>, is_map: bool, window: Window) -> Option<Found<'a>> {
    let root = steps.follow(owner, "rootNode")?;
    let (size, mut items) = (root.count("size")?, Vec::new());
    let wanted = window.within(size);
    // What it has found before a node of colliding hashes still comes first.
    gather(steps, root, is_map, (DEEPEST, wanted.end), &mut items);
    Some(Found { is_map, ..Found::map(size, items.into_iter().skip(wanted.start)) })
}

/// A node has its own items from the start of its `content`, and its children from the end.
fn gather<'a>(
    steps: &mut Steps<'a>,
    node: Instance<'a>,
    is_map: bool,
    (depth, most): (usize, usize),
    items: &mut Vec<Item<'a>>,
) -> Option<()> {
    let count = |bitmap| Some((node.number(bitmap)? as u32).count_ones() as usize);
    let (content, stride) = (node.objects("content")?, 1 + usize::from(is_map));
    for index in (0..count("dataMap")?).take(most - items.len()) {
        steps.step()?;
        items.push(Item {
            key: content.get(stride * index),
            value: is_map.then(|| content.get(2 * index + 1)).flatten(),
        });
    }
    for index in (0..content.length()).rev().take(count("nodeMap")?) {
        if items.len() < most {
            let child = steps.part(node, "content", content.get(index)?)?;
            gather(steps, child, is_map, (depth.checked_sub(1)?, most), items)?;
        }
    }
    Some(())
}

/// A map's place has a marker for its key where its value is a chain. A set's has a bucket, whose last item may be the next.
pub fn unified<'a>(steps: &mut Steps<'a>, owner: Instance<'a>, is_map: bool, window: Window) -> Option<Found<'a>> {
    let (table, size) = (owner.objects("table")?, owner.count("occupied")?);
    let (wanted, mut items) = (window.within(size), Vec::new());
    let mut pending: Vec<Item<'a>> = Vec::new();
    let pair =
        |table: ObjectArray<'a>, at| Item { key: table.get(at), value: is_map.then(|| table.get(at + 1)).flatten() };
    let mut places = (0..table.length()).step_by(1 + usize::from(is_map));
    while items.len() < wanted.end && steps.step().is_some() {
        let Some(item) = pending.pop().or_else(|| Some(pair(table, places.next()?))) else { break };
        let Some(key) = item.key else { continue };
        let class = steps.reader.catalog.inspector.class_name(owner.env, owner.env.class_of(key))?;
        match class
            .strip_prefix("org.eclipse.collections.impl.")
            .and_then(|name| name.split_once(".mutable."))
            .map(|it| it.1)
        {
            Some("UnifiedMap$1" | "UnifiedSet$1") => items.push(Item { key: None, ..item }),
            Some("UnifiedMap$2") => {
                let chain = steps.objects(item.value?)?;
                let places = (0..chain.length().min(2 * wanted.end)).step_by(2);
                pending.extend(places.rev().map(|at| pair(chain, at)));
            }
            Some("UnifiedSet$ChainedBucket") => {
                let bucket = steps.reader.instance(key)?;
                pending.extend(
                    ["three", "two", "one", "zero"]
                        .map(|name| Item { key: bucket.reference(name).flatten(), value: None }),
                );
            }
            _ => items.push(item),
        }
    }
    Some(Found { is_map, ..Found::map(size, items.into_iter().skip(wanted.start)) })
}
