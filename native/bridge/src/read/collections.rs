//! Collections and maps, read from their fields. Another thread may be changing one: the result may then be torn, but
//! each loop is bounded by steps and each read is checked. A walk returns nothing for a layout that it does not know.

use calltape_format::value::Size;
use calltape_jvm::{Instance, Object};
use calltape_values::{Limits, Window};

use super::found::{Found, Item};
use super::steps::Steps;
use super::{lists, maps};
use crate::catalog::{Kind, Walk};

pub fn walk<'a>(steps: &mut Steps<'a>, it: Instance<'a>, walk: Walk, window: Window) -> Option<Found<'a>> {
    match walk {
        Walk::InArray { array, first, size } => {
            let (array, count) = (it.objects(array)?, |name: Option<&str>, otherwise| {
                name.map_or(Some(otherwise), |name| it.count(name))
            });
            Some(lists::in_array(array, count(first, 0)?, count(size, array.length())?, window))
        }
        Walk::Deque => lists::array_deque(it, window),
        Walk::Inline { fields, is_map } => {
            let values: Vec<_> = fields.iter().map(|name| it.reference(name)).collect::<Option<_>>()?;
            Some(if is_map { maps::of(&values, window) } else { lists::of(&values, window) })
        }
        Walk::OneOrTwo => lists::one_or_two(steps, it, window),
        Walk::OpenTable { table, is_map: false } => {
            lists::open_table(steps, it.objects(table)?, it.count("size")?, window)
        }
        Walk::OpenTable { is_map: true, .. } | Walk::IdentityTable => maps::paired_table(steps, it, window),
        Walk::Chains { size, nodes, is_backwards } => {
            maps::chained(steps, it, (nodes, is_backwards), it.count(size)?, window)
        }
        Walk::ConcurrentChains(nodes) => maps::concurrent(steps, it, nodes, window),
        Walk::Links { first, size, nodes } => {
            let first = it.has(first).then(|| steps.follow(it, first))?;
            Some(lists::linked(steps, first, nodes, it.count(size)?, window))
        }
        Walk::Tree(nodes) => maps::tree(steps, it, nodes, window),
        Walk::Through { field, view } => {
            let walk = if it.number("reversed") == Some(1) { walk_reversed } else { walk_inner };
            walk(steps, it.reference(field)??, window).map(|found| found.in_view(view))
        }
        Walk::BlockingQueue => lists::blocking_queue(steps, it, window),
        Walk::ConcurrentQueue => lists::concurrent_queue(steps, it, window),
        Walk::Copies => lists::copies(it, window),
        Walk::EnumMap => maps::enum_map(steps, it, window),
        Walk::EnumSet => lists::enum_set(steps, it, window),
        Walk::KotlinMap => maps::kotlin_builder(steps, it, window),
        Walk::Reversed => walk_reversed(steps, it.reference("base")??, window),
        Walk::SkipList => maps::skip_list(steps, it, window),
        Walk::Sublist => sublist(steps, it, window),
        Walk::SubMap { is_descending: true } => walk_reversed(steps, maps::unbounded_tree(it)?, window),
        Walk::SubMap { is_descending: false } => walk_inner(steps, maps::unbounded_tree(it)?, window),
    }
}

/// Walks a collection that a wrapper or view holds, by its own exact class.
pub fn walk_inner<'a>(steps: &mut Steps<'a>, collection: Object<'a>, window: Window) -> Option<Found<'a>> {
    steps.step()?;
    let collection = steps.reader.describe(Some(collection))?;
    let Kind::Collection(inner) = steps.reader.plan_of(collection)?.kind else { return None };
    let collection = steps.reader.instance_of(collection).filter(|_| steps.wrappers < Limits::MAX_WRAPPERS)?;
    steps.wrappers += 1;
    let found = walk(steps, collection, inner, window);
    steps.wrappers -= 1;
    found
}

/// The same from its end.
fn walk_reversed<'a>(steps: &mut Steps<'a>, collection: Object<'a>, window: Window) -> Option<Found<'a>> {
    let Size::Exactly(size) = walk_inner(steps, collection, Window::of(0, 0))?.size else { return None };
    let wanted = window.within(size as usize);
    let mut found = walk_inner(steps, collection, Window::of(size as usize - wanted.end, wanted.len()))?;
    // A walk that ran out of steps has missed the very items that come first.
    found.items.truncate(if found.items.len() == wanted.len() { wanted.len() } else { 0 });
    found.items.reverse();
    Some(found)
}

/// Each JDK has its own names for the list that a sublist shows, and for where in it that begins.
fn sublist<'a>(steps: &mut Steps<'a>, view: Instance<'a>, window: Window) -> Option<Found<'a>> {
    let size = view.count("size")?;
    let offset = view.count("parentOffset").or_else(|| view.count("offset"))?;
    let (wanted, list) =
        (window.within(size), ["root", "l", "parent", "this$0"].into_iter().find(|name| view.has(name))?);
    let found = walk_inner(steps, view.reference(list)??, Window::of(offset + wanted.start, wanted.len()))?;
    Some(Found::list(size, found.items.iter().map(|item| item.key)))
}

/// For `record-collections=ALL`: any collection or map, through its own methods. They are application code, which is
/// not recorded meanwhile; if it throws, the collection is recorded by identity.
pub fn iterate<'a>(steps: &mut Steps<'a>, collection: Object<'a>, window: Window) -> Option<Found<'a>> {
    let (env, jdk) = (steps.reader.env, &steps.reader.catalog.jdk);
    let entries = jdk.entry_set.object(env, collection).flatten();
    let collection = entries.unwrap_or(collection);
    let size = usize::try_from(jdk.size.number(env, collection)?).ok()?;
    let iterator = jdk.iterator.object(env, collection)??;
    let mut items = Vec::new();
    while items.len() < window.within(size).end && steps.step().is_some() && jdk.has_next.number(env, iterator)? != 0 {
        let item = jdk.next.object(env, iterator)?;
        items.push(match entries {
            Some(_) => Item { key: jdk.key.object(env, item?)?, value: jdk.value.object(env, item?)? },
            None => Item { key: item, value: None },
        });
    }
    Some(Found { is_map: entries.is_some(), ..Found::map(size, items) })
}
