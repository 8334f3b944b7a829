//! How the collections of widely used libraries keep their items. Any other shows its fields, as a library's value.

use super::walks::{Fields, Name, in_array};
use super::{Nodes, View, Walk};

type Table = fn(&str, Fields<'_>) -> Option<Walk>;

const LIBRARIES: [(&str, Table); 10] = [
    ("com.fasterxml.jackson.databind.node.", jackson),
    ("com.google.common.collect.", guava),
    ("com.google.gson.", gson),
    ("com.google.protobuf.", protobuf),
    ("org.eclipse.collections.impl.", eclipse),
    ("org.hibernate.collection.", hibernate),
    ("org.springframework.http.", spring),
    ("org.springframework.util.", spring),
    ("scala.collection.", scala),
    ("tools.jackson.databind.node.", jackson),
];

const NO_ITEMS: Walk = Walk::Inline { fields: &[], is_map: false };
const NO_ENTRIES: Walk = Walk::Inline { fields: &[], is_map: true };

/// `has` tells whether the class has a field, for those that differ between versions.
pub fn of(class: &str, has: &dyn Fn(&str) -> bool) -> Option<Walk> {
    LIBRARIES.iter().find_map(|(package, table)| table(class.strip_prefix(package)?, Fields(has)))
}

/// Whether it lies where those collections and their inner parts do.
pub fn is_of_collections(class: &str) -> bool {
    LIBRARIES.iter().any(|(package, _)| class.starts_with(package))
}

fn whole(fields: Fields<'_>, names: &[Name]) -> Option<Walk> {
    fields.through(names, View::Whole)
}

fn primitives(fields: Fields<'_>, arrays: &[Name]) -> Option<Walk> {
    Some(Walk::Primitives { array: fields.first_of(arrays)?, size: fields.first_of(&["size"]) })
}

fn is_of_primitives(name: &str, end: &str) -> bool {
    name.strip_suffix(end).is_some_and(|start| ["Byte", "Short", "Int", "Long", "Float", "Double"].contains(&start))
}

fn jackson(name: &str, fields: Fields<'_>) -> Option<Walk> {
    whole(fields, &["_children"]).filter(|_| ["ObjectNode", "ArrayNode"].contains(&name))
}

fn gson(name: &str, fields: Fields<'_>) -> Option<Walk> {
    match name {
        "JsonObject" | "JsonArray" => whole(fields, &["members", "elements"]),
        _ => (name == "internal.LinkedTreeMap").then_some(Walk::Ring),
    }
}

fn spring(name: &str, fields: Fields<'_>) -> Option<Walk> {
    match name {
        "MultiValueMapAdapter" | "LinkedMultiValueMap" | "LinkedCaseInsensitiveMap" => whole(fields, &["targetMap"]),
        "CollectionUtils$MultiValueMapAdapter" => whole(fields, &["map"]),
        "UnmodifiableMultiValueMap" => whole(fields, &["delegate"]),
        "HttpHeaders" | "ReadOnlyHttpHeaders" => whole(fields, &["headers"]),
        _ => None,
    }
}

fn hibernate(name: &str, fields: Fields<'_>) -> Option<Walk> {
    let kinds = ["Bag", "IdentifierBag", "List", "Map", "Set", "SortedMap", "SortedSet"];
    kinds.contains(&name.split_once(".Persistent")?.1).then_some(())?;
    Some(Walk::Lazy { field: fields.first_of(&["bag", "collection", "list", "map", "set", "values"])? })
}

fn protobuf(name: &str, fields: Fields<'_>) -> Option<Walk> {
    match name {
        "ProtobufArrayList" => whole(fields, &["list"]).or(Some(in_array("array", Some("size")))),
        "LazyStringArrayList" | "UnmodifiableLazyStringList" => whole(fields, &["list"]),
        "MapField$MutabilityAwareMap" | "MapField$MutatabilityAwareMap" => whole(fields, &["delegate"]),
        "ByteString$LiteralByteString" => primitives(fields, &["bytes"]),
        _ => {
            primitives(fields, &["array"]).filter(|_| name == "BooleanArrayList" || is_of_primitives(name, "ArrayList"))
        }
    }
}

fn guava(name: &str, fields: Fields<'_>) -> Option<Walk> {
    let nodes = Nodes { next: "nextInKeyInsertionOrder", ..Walk::MAP_NODES };
    Some(match name {
        // The flavour for Android has larger arrays, and a size.
        "RegularImmutableList" | "RegularImmutableSet" => {
            in_array(fields.first_of(&["array", "elements"])?, fields.first_of(&["size"]))
        }
        "SingletonImmutableList" | "SingletonImmutableSet" => Walk::Inline { fields: &["element"], is_map: false },
        "ImmutableList$SubList" => Walk::Sublist,
        "ImmutableList$ReverseImmutableList" => Walk::Reversed,
        "RegularImmutableAsList" | "JdkBackedImmutableSet" => whole(fields, &["delegateList"])?,
        "RegularImmutableSortedSet" => whole(fields, &["elements"])?,
        "ImmutableEnumSet" | "ImmutableEnumMap" | "EvictingQueue" => whole(fields, &["delegate"])?,
        "RegularImmutableMap" | "RegularImmutableBiMap" => {
            Walk::Entries(fields.first_of(&["entries", "alternatingKeysAndValues"])?)
        }
        "SingletonImmutableBiMap" => Walk::Inline { fields: &["singleKey", "singleValue"], is_map: true },
        "ImmutableSortedMap" => Walk::Zipped("keySet", "valueList"),
        "RegularImmutableMap$KeySet" | "ImmutableMapKeySet" => fields.through(&["map"], View::Keys)?,
        "RegularImmutableMap$Values" | "ImmutableMapValues" => fields.through(&["map"], View::Values)?,
        "ImmutableMapEntrySet$RegularEntrySet" => whole(fields, &["map"])?,
        "ImmutableListMultimap" | "ImmutableSetMultimap" | "ArrayListMultimap" | "HashMultimap" | "TreeMultimap" => {
            whole(fields, &["map"])?
        }
        "HashMultiset" | "LinkedHashMultiset" | "HashBasedTable" | "TreeBasedTable" => whole(fields, &["backingMap"])?,
        "HashBiMap" => Walk::Links { first: fields.first_of(&["firstInKeyInsertionOrder"])?, size: "size", nodes },
        _ => return None,
    })
}

fn eclipse(name: &str, fields: Fields<'_>) -> Option<Walk> {
    const COUNTS: [&str; 11] = [
        "Empty",
        "Singleton",
        "Doubleton",
        "Tripleton",
        "Quadrupleton",
        "Quintupleton",
        "Sextupleton",
        "Septupleton",
        "Octupleton",
        "Nonupleton",
        "Decapleton",
    ];
    let (package, name) = name.rsplit_once('.')?;
    let name = name.trim_start_matches("Immutable");
    let counted = COUNTS.iter().find_map(|count| name.strip_prefix(count)).filter(|_| !package.ends_with("primitive"));
    Some(match name {
        _ if matches!(counted, Some("List" | "Set" | "Map")) => Walk::Numbered { is_map: counted == Some("Map") },
        "FastList" | "ArrayList" | "ArrayAdapter" => in_array("items", fields.first_of(&["size"])),
        "UnifiedSet" | "UnifiedMap" => {
            whole(fields, &["delegate"]).unwrap_or(Walk::Unified { is_map: name.ends_with("Map") })
        }
        "ListAdapter" | "RandomAccessListAdapter" | "SetAdapter" | "MapAdapter" => whole(fields, &["delegate"])?,
        "TreeSortedMap" | "TreeSortedSet" => whole(fields, &["treeMap", "treeSet"])?,
        "UnmodifiableMutableList" | "UnmodifiableMutableSet" => whole(fields, &["collection"])?,
        _ => primitives(fields, &["items"]).filter(|_| is_of_primitives(name, "ArrayList"))?,
    })
}

fn scala(name: &str, fields: Fields<'_>) -> Option<Walk> {
    let nodes = Nodes { key: "_key", value: Some("_value"), next: "_next" };
    let chains = |table, nodes| Walk::Chains { table, size: "contentSize", nodes, is_backwards: false };
    let links = |value| Walk::Links {
        first: "firstEntry",
        size: "contentSize",
        nodes: Nodes { key: "key", value, next: "later" },
    };
    Some(match name.trim_end_matches(|last: char| last.is_ascii_digit()) {
        "immutable.Nil$" | "immutable.Vector0$" | "immutable.Set$EmptySet$" => NO_ITEMS,
        "immutable.Map$EmptyMap$" => NO_ENTRIES,
        "immutable.$colon$colon" => Walk::Cells(None),
        "mutable.ListBuffer" => Walk::Cells(fields.first_of(&["first"]).map(Some)?),
        "immutable.Vector" => fields.first_of(&["prefix1"]).map(|_| Walk::Vector)?,
        "immutable.Set$Set" => Walk::Numbered { is_map: false },
        "immutable.Map$Map" => Walk::Numbered { is_map: true },
        "immutable.HashSet" | "immutable.HashMap" => Walk::Trie { is_map: name.ends_with("Map") },
        "immutable.ArraySeq$ofRef" | "mutable.ArraySeq$ofRef" => {
            in_array(fields.first_of(&["unsafeArray", "array"])?, None)
        }
        "mutable.ArrayBuffer" => in_array("array", Some("size0")),
        "mutable.HashMap" => chains("scala$collection$mutable$HashMap$$table", nodes),
        "mutable.HashSet" => chains("scala$collection$mutable$HashSet$$table", Nodes { value: None, ..nodes }),
        "mutable.LinkedHashMap" => links(Some("value")),
        "mutable.LinkedHashSet" => links(None),
        name => primitives(fields, &["unsafeArray", "array"])
            .filter(|_| name.split_once(".ArraySeq$of").is_some_and(|it| is_of_primitives(it.1, "")))?,
    })
}
