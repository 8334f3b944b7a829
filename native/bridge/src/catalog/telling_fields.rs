//! Which fields say what a library's object is. No list of such classes would ever be complete, so its methods tell.

use calltape_jvm::{Field, Layout};
use calltape_names::{is_jdk_class, simple_name};

use super::ancestry::{Ancestry, Methods};
use super::kinds::is_collection;

/// An object with more is no small value.
const MAX_FIELDS: usize = 16;
const EQUALS: Methods = &[("equals", "(Ljava/lang/Object;)")];
const PRINTS: Methods = &[("toString", "()")];
/// What is one of these does work. Its fields are counters and handles, which differ from run to run.
const WORKING: [&str; 6] = [
    "java.lang.AutoCloseable",
    "java.lang.Runnable",
    "java.sql.",
    "java.util.concurrent.",
    "javax.sql.",
    "kotlin.coroutines.",
];
const GIVES_MESSAGE: Methods = &[("getMessage", "()")];
const COMPOSES_MESSAGE: Methods = &[("getMessage", "()"), ("getLocalizedMessage", "()"), ("toString", "()")];

/// How the names begin of fields that only cache or count.
const BOOKKEEPING: [&str; 7] = ["memoized", "cached", "bitField", "bitmap$", "modCount", "hashCode", "unknownFields"];
/// The fields in which collections keep views of themselves.
const VIEWS: [&str; 10] =
    ["asList", "asMap", "elementSet", "entries", "entrySet", "inverse", "keySet", "keys", "multimapView", "values"];
/// How the names end of the types that hold items without keys.
const SEQUENCES: [&str; 9] = ["List", "Set", "Collection", "Iterable", "Queue", "Deque", "Vector", "Seq", "Array"];
/// The same of those that have values under keys, though they need not be a `Map`.
const KEYED: [&str; 9] =
    ["Map", "Dictionary", "Table", "Headers", "Metadata", "Params", "Parameters", "Properties", "Attributes"];
/// The same of the fields that list keys, in lower case.
const OF_KEYS: [&str; 4] = ["names", "keys", "headers", "columns"];
/// A key's numbers go by names such as `d` and `p`, which no rule could tell from others.
const OF_CRYPTOGRAPHY: [&str; 7] = ["bouncycastle", "security", "crypt", "jose", "jsonwebtoken", "ssh", "pgp"];
/// The JDK's values that are too low a level to say anything.
const OF_THE_RUNTIME: [&str; 4] = ["java.lang.invoke.", "java.lang.reflect.", "java.lang.ref.", "java.lang.constant."];

/// Whether it compares or prints itself by what it holds. Of the JDK's, only what compares itself is a value.
pub fn is_value(class: &Ancestry<'_>) -> bool {
    let name = class.name();
    let is_jdks = is_jdk_class(name);
    let is_public = name.starts_with("java") && !OF_THE_RUNTIME.iter().any(|start| name.starts_with(start));
    let is_key = |name: &str| {
        let is_secret = name.contains("PrivateKey") || name.contains("SecretKey");
        is_secret || name.contains("Key") && OF_CRYPTOGRAPHY.iter().any(|word| name.contains(word))
    };
    let declares = |methods| class.classes().any(|it| class.declares(it, methods) == Some(true));
    let is_working = || class.names().any(|name| WORKING.iter().any(|start| name.starts_with(start)));
    let may_be_one = (!is_jdks || is_public && !is_collection(class)) && !class.names().any(is_key);
    may_be_one && !is_working() && (declares(EQUALS) || !is_jdks && declares(PRINTS))
}

/// Their indexes. There are none if it has too many.
pub fn of_value(class: &Ancestry<'_>, layout: &Layout) -> Vec<usize> {
    let is_no_jdk_internal = |field: &Field| is_jdk_class(&field.class) == is_jdk_class(class.name());
    let is_map = class.is_a("java.util.Map") || class.names().any(|name| name.ends_with("Multimap"));
    // A collection's tables and counters say nothing true of its items. In a map's lists no key could hide its value.
    let is_inner_collection = |field: &Field| {
        let ends: &[_] = if is_map { &["Map"] } else { &["Map", "List", "Set", "Collection"] };
        is_declared_as(field, ends) && !VIEWS.contains(&field.name.as_str())
    };
    let holds_items = is_map || is_collection(class);
    let is_shown = |field: &Field| if holds_items { is_inner_collection(field) } else { !field.is_transient() };
    let mut fields = telling(layout, |field| is_no_jdk_internal(field) && is_shown(field));
    if fields.len() > MAX_FIELDS {
        return Vec::new();
    }
    if keeps_keys_apart(class, fields.iter().map(|&index| &layout.fields()[index])) {
        fields.retain(|&index| !is_sequence(&layout.fields()[index]));
    }
    fields
}

/// Whether one of its containers may have the keys of another's items.
fn keeps_keys_apart<'f>(class: &Ancestry<'_>, fields: impl Iterator<Item = &'f Field>) -> bool {
    let containers: Vec<_> = fields.filter(|it| is_sequence(it) || is_declared_as(it, &["Map"])).collect();
    let is_keyed = |name| KEYED.iter().any(|end| simple_name(name).ends_with(end));
    let has_keys = |field: &&Field| {
        let name = field.name.trim_end_matches('_').to_ascii_lowercase();
        if is_sequence(field) { OF_KEYS.iter().any(|end| name.ends_with(end)) } else { name.contains("index") }
    };
    containers.len() > 1 && (class.names().any(is_keyed) || containers.iter().any(has_keys))
}

fn is_sequence(field: &Field) -> bool {
    field.descriptor.starts_with('[') || is_declared_as(field, &SEQUENCES)
}

fn is_declared_as(field: &Field, ends: &[&str]) -> bool {
    field.descriptor.strip_suffix(';').is_some_and(|class| ends.iter().any(|end| class.ends_with(end)))
}

/// The fields of the class that makes its own message, and of those that extend it. Its cause is shown anyway.
pub fn of_exception(class: &Ancestry<'_>, layout: &Layout) -> Vec<usize> {
    let classes: Vec<_> = exception_classes(class).collect();
    let composing = classes.iter().rposition(|it| class.declares(it, COMPOSES_MESSAGE) != Some(false));
    let classes = &classes[..composing.map_or(0, |index| index + 1)];
    let is_cause = |field: &Field| is_declared_as(field, &["Exception", "Throwable"]);
    let mut fields = telling(layout, |it| classes.contains(&&*it.class) && !it.is_transient() && !is_cause(it));
    fields.truncate(MAX_FIELDS);
    fields
}

/// Where a class's methods are not known, one with fields is taken to do so.
pub fn overrides_message(class: &Ancestry<'_>, layout: &Layout) -> bool {
    let has_fields = |name| layout.fields().iter().any(|field| field.class == name);
    exception_classes(class).any(|it| class.declares(it, GIVES_MESSAGE).unwrap_or_else(|| has_fields(it)))
}

/// Those that may make a message of their own. That of a `NullPointerException` is asked of the JVM.
fn exception_classes<'c>(class: &'c Ancestry<'_>) -> impl Iterator<Item = &'c str> {
    class.classes().take_while(|name| !name.starts_with("java.lang."))
}

fn telling(layout: &Layout, is_wanted: impl Fn(&Field) -> bool) -> Vec<usize> {
    let all = layout.fields();
    let is_bookkeeping = |field: &Field| {
        let name = field.name.trim_start_matches('_');
        let is_hash = name == "hash" && field.primitive.is_some();
        is_hash || BOOKKEEPING.iter().any(|start| name.starts_with(start)) || is_declared_as(field, &["Log", "Logger"])
    };
    // Scala leaves a field null where it has a twin for a primitive.
    let has_twin = |field: &Field| {
        all.iter().any(|it| it.name.strip_prefix(&field.name).is_some_and(|end| end.starts_with("$mc")))
    };
    let is_telling =
        |field: &Field| is_wanted(field) && !field.is_synthetic() && !is_bookkeeping(field) && !has_twin(field);
    (0..all.len()).filter(|&index| is_telling(&all[index])).collect()
}
