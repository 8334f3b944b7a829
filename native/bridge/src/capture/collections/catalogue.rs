//! Which walk reads which class. Only exact classes are listed, since a subclass may keep its items elsewhere.

use calltape_options::Collections;

use super::{Found, Walk, lists, maps};
use crate::capture::Capture;
use crate::capture::limits::Window;
use crate::jvm::Instance;

/// The fields in which views hold their map.
const MAP: &[&str] = &["map", "m", "backing", "this$0"];

pub fn walk_for(class: &str, wanted: Collections) -> Option<Walk> {
    if let Some(name) = class.strip_prefix("java.util.").filter(|_| wanted.jdk) {
        let name = name.trim_start_matches("concurrent.");
        jdk_list(name).or_else(|| jdk_map(name)).or_else(|| jdk_wrapper(name)).or_else(|| jdk_view(name))
    } else {
        class.strip_prefix("kotlin.collections.").filter(|_| wanted.kotlin).and_then(kotlin)
    }
}

fn jdk_list(name: &str) -> Option<Walk> {
    Some(match name {
        "ArrayList" => |_, it, window| lists::in_array(it.objects("elementData")?, 0, it.count("size")?, window),
        "Vector" | "Stack" => {
            |_, it, window| lists::in_array(it.objects("elementData")?, 0, it.count("elementCount")?, window)
        }
        "PriorityQueue" | "PriorityBlockingQueue" => {
            |_, it, window| lists::in_array(it.objects("queue")?, 0, it.count("size")?, window)
        }
        "ArrayBlockingQueue" => {
            |_, it, window| lists::in_array(it.objects("items")?, it.count("takeIndex")?, it.count("count")?, window)
        }
        "ArrayDeque" => lists::array_deque,
        "Arrays$ArrayList" => |_, it, window| lists::whole_array(it.objects("a")?, window),
        "CopyOnWriteArrayList" => |_, it, window| lists::whole_array(it.objects("array")?, window),
        "ImmutableCollections$ListN" => |_, it, window| lists::whole_array(it.objects("elements")?, window),
        "ImmutableCollections$List12" | "ImmutableCollections$Set12" => lists::one_or_two,
        "ImmutableCollections$SetN" => lists::open_table,
        "LinkedList" | "LinkedBlockingDeque" => |capture, it, window| {
            let first = capture.follow(it, "first");
            lists::linked(capture, first, 0, it.count("size").or_else(|| it.count("count"))?, window)
        },
        "LinkedBlockingQueue" => |capture, it, window| {
            let (head, size) = (capture.follow(it, "head"), capture.follow(it, "count")?.count("value")?);
            lists::linked(capture, head, 1, size, window)
        },
        "ConcurrentLinkedQueue" | "ConcurrentLinkedDeque" => lists::concurrent_queue,
        "RegularEnumSet" | "JumboEnumSet" => lists::enum_set,
        "Collections$EmptyList" | "Collections$EmptySet" => |_, _, window| lists::of(&[], window),
        "Collections$SingletonList" | "Collections$SingletonSet" => {
            |_, it, window| lists::of(&[it.reference("element")?], window)
        }
        "Collections$CopiesList" => lists::copies,
        _ => return None,
    })
}

fn jdk_map(name: &str) -> Option<Walk> {
    Some(match name {
        "HashMap" => |capture, it, window| maps::chained(capture, it, it.count("size")?, window),
        "Hashtable" | "Properties" => |capture, it, window| match it.reference("map") {
            // Since JDK 9 a `Properties` leaves its `Hashtable` empty.
            Some(map) => capture.walk(map?, window),
            None => maps::chained(capture, it, it.count("count")?, window),
        },
        "ConcurrentHashMap" => maps::concurrent,
        "LinkedHashMap" => maps::linked,
        "TreeMap" => maps::tree,
        "ConcurrentSkipListMap" => maps::skip_list,
        "EnumMap" => maps::enum_map,
        "IdentityHashMap" | "ImmutableCollections$MapN" => maps::paired_table,
        "ImmutableCollections$Map1" => |_, it, window| maps::single(it, "k0", "v0", window),
        "Collections$SingletonMap" => |_, it, window| maps::single(it, "k", "v", window),
        "Collections$EmptyMap" => maps::empty,
        _ => return None,
    })
}

fn jdk_wrapper(name: &str) -> Option<Walk> {
    let wrapper = name.strip_prefix("Collections$").unwrap_or_default();
    let wraps = ["Unmodifiable", "Synchronized", "Checked", "AsLIFO"].iter().any(|kind| wrapper.starts_with(kind))
        && ["Collection", "List", "Set", "Map", "Queue"].iter().any(|kind| wrapper.ends_with(kind));
    Some(match name {
        _ if wraps => |capture, it, window| capture.walk_field(it, &["c", "m", "q", "s"], window),
        "CopyOnWriteArraySet" => |capture, it, window| capture.walk_field(it, &["al"], window),
        "HashSet" | "LinkedHashSet" | "TreeSet" | "ConcurrentSkipListSet" => keys,
        "Collections$SetFromMap" | "Collections$SequencedSetFromMap" => keys,
        _ => return None,
    })
}

fn jdk_view(name: &str) -> Option<Walk> {
    let (outer, inner) = name.split_once('$').unwrap_or(("", name));
    let is_of_map = outer.ends_with("Map") || outer == "Hashtable";
    Some(match (outer, inner.trim_start_matches("Linked").trim_end_matches("View")) {
        (_, "SubList" | "RandomAccessSubList" | "COWSubList") => lists::sublist,
        ("ReverseOrderListView", "Rand" | "NonRand") | ("", "ReverseOrderList") => {
            |capture, it, window| capture.walk_reversed(it.reference("base")??, window)
        }
        ("LinkedHashMap", "ReversedLinkedHashMap") => {
            |capture, it, window| capture.walk_reversed(it.reference("base")??, window)
        }
        ("TreeMap", "DescendingSubMap") => {
            |capture, it, window| capture.walk_reversed(maps::unbounded_tree(it)?, window)
        }
        ("TreeMap", "AscendingSubMap") => |capture, it, window| capture.walk(maps::unbounded_tree(it)?, window),
        // `AbstractMap` makes its key set and its values, in that order, as anonymous classes.
        ("AbstractMap", "1") => keys,
        ("AbstractMap", "2") => |capture, it, window| entries(capture, it, window).map(Found::values),
        (_, "KeySet") if is_of_map => keys,
        (_, "Values" | "ValueCollection") if is_of_map => {
            |capture, it, window| entries(capture, it, window).map(Found::values)
        }
        (_, "EntrySet") if is_of_map => entries,
        ("TreeMap", "DescendingSubMap$DescendingEntrySet" | "AscendingSubMap$AscendingEntrySet") => entries,
        _ => return None,
    })
}

fn kotlin(name: &str) -> Option<Walk> {
    Some(match name {
        "EmptyList" | "EmptySet" => |_, _, window| lists::of(&[], window),
        "EmptyMap" => maps::empty,
        "ArrayAsCollection" => |_, it, window| lists::whole_array(it.objects("values")?, window),
        "ArrayDeque" => {
            |_, it, window| lists::in_array(it.objects("elementData")?, it.count("head")?, it.count("size")?, window)
        }
        "builders.ListBuilder" | "builders.ListBuilder$BuilderSubList" => |_, it, window| {
            let array = it.objects("backing").or_else(|| it.objects("array"))?;
            lists::in_array(array, it.count("offset").unwrap_or(0), it.count("length")?, window)
        },
        "builders.MapBuilder" => maps::kotlin_builder,
        "builders.SetBuilder" | "builders.MapBuilderKeys" => keys,
        "builders.MapBuilderValues" => |capture, it, window| entries(capture, it, window).map(Found::values),
        "builders.MapBuilderEntries" => entries,
        _ => return None,
    })
}

/// The entries of the map behind a set or a view. Since JDK 21 a linked map's views can run backwards.
fn entries<'a>(capture: &mut Capture<'a>, view: Instance<'a>, window: Window) -> Option<Found<'a>> {
    match view.number("reversed") {
        Some(1) => capture.walk_reversed(view.reference("this$0")??, window),
        _ => capture.walk_field(view, MAP, window),
    }
}

fn keys<'a>(capture: &mut Capture<'a>, view: Instance<'a>, window: Window) -> Option<Found<'a>> {
    entries(capture, view, window).map(Found::keys)
}
