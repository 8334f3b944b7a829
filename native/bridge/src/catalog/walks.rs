//! The ways in which collections keep their items, and which of them the JDK's and Kotlin's take.

use calltape_options::Collections;

/// Of a field.
pub(super) type Name = &'static str;

/// The fields in which views hold their map.
const MAP: &[Name] = &["map", "m", "backing", "this$0"];

#[derive(Clone, Copy, Hash)]
pub enum Walk {
    /// From `first` on, round the array's end if need be. Without a size, it is the whole array.
    InArray {
        array: Name,
        first: Option<Name>,
        size: Option<Name>,
    },
    /// `elements`, from `head` to `tail`.
    Deque,
    /// A fixed few, held in fields.
    Inline {
        fields: &'static [Name],
        is_map: bool,
    },
    /// `e0` and `e1`. For no second item, JDK 11 has null and later ones a marker.
    OneOrTwo {
        is_set: bool,
    },
    /// A table with a `size`, in which null is no item, in the order of the JVM's salt. A map's has keys and values in turn.
    OpenTable {
        table: Name,
        is_map: bool,
    },
    /// A table of chains of nodes.
    Chains {
        table: Name,
        size: Name,
        nodes: Nodes,
        is_backwards: bool,
    },
    /// The same with special bins, and with part of its size in `counterCells`.
    ConcurrentChains(Nodes),
    Links {
        first: Name,
        size: Name,
        nodes: Nodes,
    },
    /// A `root` and a `size`. Its nodes have `left` and `parent` too, and their next is the right child.
    Tree(Nodes),
    /// A wrapper or a view. It runs backwards if it has `reversed` set, as a linked map's views can since JDK 21.
    Through {
        field: Name,
        view: View,
    },
    /// The same, once it is `initialized`.
    Lazy {
        field: Name,
    },

    // The probe leaves the others to JNI.
    BlockingQueue,
    ConcurrentQueue,
    Copies,
    EnumMap,
    EnumSet,
    IdentityTable,
    KotlinMap,
    Reversed,
    SkipList,
    Sublist,
    SubMap {
        is_descending: bool,
    },
    /// An array of primitives, up to a size.
    Primitives {
        array: Name,
        size: Option<Name>,
    },
    /// Cells with a `head` and a `next`, from this field on or else from the list itself.
    Cells(Option<Name>),
    /// An array of objects with a `key` and a `value`.
    Entries(Name),
    /// Its fields whose names end in a digit: items, or keys and values in turn.
    Numbered {
        is_map: bool,
    },
    /// Links that begin after a `header`.
    Ring,
    /// Scala's hash trie, from its `rootNode`.
    Trie {
        is_map: bool,
    },
    /// Eclipse Collections' `table`, whose chains lie within it.
    Unified {
        is_map: bool,
    },
    /// Scala's.
    Vector,
    /// A collection of keys, and one of values.
    Zipped(Name, Name),
}

#[derive(Clone, Copy, Hash)]
pub struct Nodes {
    /// Or a list's item.
    pub key: Name,
    pub value: Option<Name>,
    pub next: Name,
}

/// What is shown of a map's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Whole,
    Keys,
    Values,
}

impl Walk {
    pub const LIST_NODES: Nodes = Nodes { key: "item", value: None, next: "next" };
    pub const MAP_NODES: Nodes = Nodes { key: "key", value: Some("value"), next: "next" };

    /// Whether the probe takes it without JNI, whoever's class it is of.
    pub fn is_quick(self) -> bool {
        matches!(self, Walk::InArray { .. } | Walk::Inline { .. } | Walk::Through { .. } | Walk::Lazy { .. })
    }

    /// `has` tells whether the class has a field, for those that differ between versions.
    pub fn of(class: &str, wanted: Collections, has: &dyn Fn(&str) -> bool) -> Option<Walk> {
        let fields = Fields(has);
        if class == "java.io.ByteArrayOutputStream" {
            wanted.jdk.then_some(Walk::Primitives { array: "buf", size: Some("count") })
        } else if let Some(name) = class.strip_prefix("java.util.").filter(|_| wanted.jdk) {
            let name = name.trim_start_matches("concurrent.");
            let of_list = jdk_list(name).or_else(|| jdk_map(name, fields));
            of_list.or_else(|| jdk_wrapper(name, fields)).or_else(|| jdk_view(name, fields))
        } else {
            kotlin(class.strip_prefix("kotlin.collections.").filter(|_| wanted.kotlin)?, fields)
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Fields<'f>(pub &'f dyn Fn(&str) -> bool);

impl Fields<'_> {
    pub fn first_of(self, names: &[Name]) -> Option<Name> {
        names.iter().copied().find(|name| self.0(name))
    }

    pub fn through(self, names: &[Name], view: View) -> Option<Walk> {
        Some(Walk::Through { field: self.first_of(names)?, view })
    }
}

pub(super) fn in_array(array: Name, size: Option<Name>) -> Walk {
    Walk::InArray { array, first: None, size }
}

fn jdk_list(name: &str) -> Option<Walk> {
    Some(match name {
        "ArrayList" => in_array("elementData", Some("size")),
        "Vector" | "Stack" => in_array("elementData", Some("elementCount")),
        "PriorityQueue" | "PriorityBlockingQueue" => in_array("queue", Some("size")),
        "ArrayBlockingQueue" => Walk::InArray { array: "items", first: Some("takeIndex"), size: Some("count") },
        "ArrayDeque" => Walk::Deque,
        "Arrays$ArrayList" => in_array("a", None),
        "CopyOnWriteArrayList" => in_array("array", None),
        "ImmutableCollections$ListN" => in_array("elements", None),
        "ImmutableCollections$List12" => Walk::OneOrTwo { is_set: false },
        "ImmutableCollections$Set12" => Walk::OneOrTwo { is_set: true },
        "ImmutableCollections$SetN" => Walk::OpenTable { table: "elements", is_map: false },
        "LinkedList" => Walk::Links { first: "first", size: "size", nodes: Walk::LIST_NODES },
        "LinkedBlockingDeque" => Walk::Links { first: "first", size: "count", nodes: Walk::LIST_NODES },
        "LinkedBlockingQueue" => Walk::BlockingQueue,
        "ConcurrentLinkedQueue" | "ConcurrentLinkedDeque" => Walk::ConcurrentQueue,
        "RegularEnumSet" | "JumboEnumSet" => Walk::EnumSet,
        "Collections$EmptyList" | "Collections$EmptySet" => Walk::Inline { fields: &[], is_map: false },
        "Collections$SingletonList" | "Collections$SingletonSet" => {
            Walk::Inline { fields: &["element"], is_map: false }
        }
        "Collections$CopiesList" => Walk::Copies,
        _ => return None,
    })
}

fn jdk_map(name: &str, fields: Fields<'_>) -> Option<Walk> {
    let nodes = Walk::MAP_NODES;
    Some(match name {
        "HashMap" => Walk::Chains { table: "table", size: "size", nodes, is_backwards: false },
        // Since JDK 9 a `Properties` leaves its `Hashtable` empty.
        "Hashtable" | "Properties" => fields.through(&["map"], View::Whole).unwrap_or(Walk::Chains {
            table: "table",
            size: "count",
            nodes,
            is_backwards: true,
        }),
        "ConcurrentHashMap" => Walk::ConcurrentChains(Nodes { value: Some("val"), ..nodes }),
        "LinkedHashMap" => Walk::Links { first: "head", size: "size", nodes: Nodes { next: "after", ..nodes } },
        "TreeMap" => Walk::Tree(Nodes { next: "right", ..nodes }),
        "ConcurrentSkipListMap" => Walk::SkipList,
        "EnumMap" => Walk::EnumMap,
        "IdentityHashMap" => Walk::IdentityTable,
        "ImmutableCollections$MapN" => Walk::OpenTable { table: "table", is_map: true },
        "ImmutableCollections$Map1" => Walk::Inline { fields: &["k0", "v0"], is_map: true },
        "Collections$SingletonMap" => Walk::Inline { fields: &["k", "v"], is_map: true },
        "Collections$EmptyMap" => Walk::Inline { fields: &[], is_map: true },
        _ => return None,
    })
}

fn jdk_wrapper(name: &str, fields: Fields<'_>) -> Option<Walk> {
    let wrapper = name.strip_prefix("Collections$").unwrap_or_default();
    let wraps = ["Unmodifiable", "Synchronized", "Checked", "AsLIFO"].iter().any(|kind| wrapper.starts_with(kind))
        && ["Collection", "List", "Set", "Map", "Queue"].iter().any(|kind| wrapper.ends_with(kind));
    match name {
        _ if wraps => fields.through(&["c", "m", "q", "s"], View::Whole),
        "CopyOnWriteArraySet" => fields.through(&["al"], View::Whole),
        "HashSet" | "LinkedHashSet" | "TreeSet" | "ConcurrentSkipListSet" => fields.through(MAP, View::Keys),
        "Collections$SetFromMap" | "Collections$SequencedSetFromMap" => fields.through(MAP, View::Keys),
        _ => None,
    }
}

fn jdk_view(name: &str, fields: Fields<'_>) -> Option<Walk> {
    let (outer, inner) = name.split_once('$').unwrap_or(("", name));
    let is_of_map = outer.ends_with("Map") || outer == "Hashtable";
    let view = match (outer, inner.trim_start_matches("Linked").trim_end_matches("View")) {
        (_, "SubList" | "RandomAccessSubList" | "COWSubList") => return Some(Walk::Sublist),
        ("ReverseOrderListView", "Rand" | "NonRand") | ("", "ReverseOrderList") => return Some(Walk::Reversed),
        ("LinkedHashMap", "ReversedLinkedHashMap") => return Some(Walk::Reversed),
        ("TreeMap", "DescendingSubMap") => return Some(Walk::SubMap { is_descending: true }),
        ("TreeMap", "AscendingSubMap") => return Some(Walk::SubMap { is_descending: false }),
        // `AbstractMap` makes its key set and its values, in that order, as anonymous classes.
        ("AbstractMap", "1") => View::Keys,
        ("AbstractMap", "2") => View::Values,
        (_, "KeySet") if is_of_map => View::Keys,
        (_, "Values" | "ValueCollection") if is_of_map => View::Values,
        (_, "EntrySet") if is_of_map => View::Whole,
        ("TreeMap", "DescendingSubMap$DescendingEntrySet" | "AscendingSubMap$AscendingEntrySet") => View::Whole,
        _ => return None,
    };
    fields.through(MAP, view)
}

fn kotlin(name: &str, fields: Fields<'_>) -> Option<Walk> {
    Some(match name {
        "EmptyList" | "EmptySet" => Walk::Inline { fields: &[], is_map: false },
        "EmptyMap" => Walk::Inline { fields: &[], is_map: true },
        "ArrayAsCollection" => in_array("values", None),
        "ArrayDeque" => Walk::InArray { array: "elementData", first: Some("head"), size: Some("size") },
        "builders.ListBuilder" | "builders.ListBuilder$BuilderSubList" => Walk::InArray {
            // Older versions have a list in `backing`.
            array: fields.first_of(&["array", "backing"])?,
            first: fields.first_of(&["offset"]),
            size: Some("length"),
        },
        "builders.MapBuilder" => Walk::KotlinMap,
        "builders.SetBuilder" | "builders.MapBuilderKeys" => fields.through(MAP, View::Keys)?,
        "builders.MapBuilderValues" => fields.through(MAP, View::Values)?,
        "builders.MapBuilderEntries" => fields.through(MAP, View::Whole)?,
        _ => return None,
    })
}
