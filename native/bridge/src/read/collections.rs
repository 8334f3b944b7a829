//! Collections and maps, read from their fields. Another thread may be changing one: the result may then be torn, but
//! each loop is bounded by steps and each read is checked. A walk returns nothing for a layout that it does not know.

use calltape_format::value::Size;
use calltape_jvm::{FieldValue, Instance, Object};
use calltape_values::{Limits, Window};

use super::found::{Found, Item};
use super::steps::Steps;
use super::{libraries, lists, maps};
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
        Walk::OneOrTwo { is_set } => lists::one_or_two(steps, it, is_set, window),
        Walk::OpenTable { table, is_map: false } => {
            lists::open_table(steps, it.objects(table)?, it.count("size")?, window)
        }
        Walk::OpenTable { is_map: true, .. } => maps::paired_table(steps, it, Some(steps.salt()?), window),
        Walk::IdentityTable => maps::paired_table(steps, it, None, window),
        Walk::Chains { table, size, nodes, is_backwards } => {
            let found = maps::chained(steps, it, (table, nodes, is_backwards), it.count(size)?, window)?;
            Some(Found { is_map: nodes.value.is_some(), ..found })
        }
        Walk::ConcurrentChains(nodes) => maps::concurrent(steps, it, nodes, window),
        Walk::Links { first, size, nodes } => {
            let first = it.has(first).then(|| steps.follow(it, first))?;
            Some(lists::linked(steps, first, nodes, it.count(size)?, window))
        }
        Walk::Tree(nodes) => maps::tree(steps, it, nodes, window),
        Walk::Through { field, view } => {
            let is_jdks = it.field("reversed").is_some_and(|(field, _)| field.class.starts_with("java."));
            let walk = if is_jdks && it.number("reversed") == Some(1) { walk_reversed } else { walk_inner };
            walk(steps, it.reference(field)??, window).map(|found| found.in_view(view))
        }
        Walk::Lazy { field } => {
            walk_inner(steps, it.reference(field)?.filter(|_| it.number("initialized") == Some(1))?, window)
        }
        Walk::BlockingQueue => lists::blocking_queue(steps, it, window),
        Walk::ConcurrentQueue => lists::concurrent_queue(steps, it, window),
        Walk::Copies => lists::copies(it, window),
        Walk::EnumMap => maps::enum_map(steps, it, window),
        Walk::EnumSet => lists::enum_set(steps, it, window),
        Walk::KotlinMap => maps::kotlin_builder(steps, it, window),
        Walk::Reversed => walk_reversed(steps, it.reference("base").or_else(|| it.reference("forwardList"))??, window),
        Walk::SkipList => maps::skip_list(steps, it, window),
        Walk::Sublist => sublist(steps, it, window),
        Walk::SubMap { is_descending: true } => walk_reversed(steps, maps::unbounded_tree(it)?, window),
        Walk::SubMap { is_descending: false } => walk_inner(steps, maps::unbounded_tree(it)?, window),
        Walk::Primitives { .. } => None,
        Walk::Cells(field) => {
            let first = field.map_or(Some(it), |field| steps.follow(it, field))?;
            // Before Scala 2.13 the rest has another name.
            (first.has("head") == first.has("next")).then(|| libraries::cells(steps, first, window))
        }
        Walk::Entries(field) => libraries::entries(steps, it, field, window),
        Walk::Numbered { is_map } => Some(libraries::numbered(it, is_map, window)),
        Walk::Ring => libraries::ring(steps, it, window),
        Walk::Trie { is_map } => libraries::trie(steps, it, is_map, window),
        Walk::Unified { is_map } => libraries::unified(steps, it, is_map, window),
        Walk::Vector => libraries::vector(steps, it, window),
        Walk::Zipped(keys, values) => {
            // A superclass has a field by one of those names too.
            let mut walk = |name| match it.read(it.layout().fields().iter().rposition(|field| field.name == name)?) {
                FieldValue::Reference(collection) => walk_inner(steps, collection?, window),
                FieldValue::Primitive(..) => None,
            };
            let (keys, values) = (walk(keys)?, walk(values)?);
            let items =
                keys.items.iter().zip(&values.items).map(|(key, value)| Item { key: key.key, value: value.key });
            Some(Found { size: keys.size, items: items.collect(), is_map: true })
        }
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
    let size = view.count("size").or_else(|| view.count("length"))?;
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
