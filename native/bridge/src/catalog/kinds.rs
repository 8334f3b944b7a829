//! The kinds of object whose contents are recorded.

use calltape_jvm::Layout;
use calltape_names::Primitive;
use calltape_options::Options;
use calltape_values::Literal;

use super::ancestry::{Ancestry, Methods};
use super::recipes::{Recipe, is_box};
use super::{CoroutineRole, Parts, Walk, library_walks};

/// JDK exceptions that keep their cause in a field of their own, on some or all JDKs.
const CAUSE_FIELDS: [(&str, &str); 6] = [
    ("java.lang.reflect.InvocationTargetException", "target"),
    ("java.lang.reflect.UndeclaredThrowableException", "undeclaredThrowable"),
    ("java.lang.ExceptionInInitializerError", "exception"),
    ("java.lang.ClassNotFoundException", "ex"),
    ("java.security.PrivilegedActionException", "exception"),
    ("java.rmi.RemoteException", "detail"),
];
/// A subclass with one of these may keep its items elsewhere, or show only some.
const VIEWING: Methods = &[("size", "()"), ("iterator", "()"), ("entrySet", "()")];
/// Readers pass through the objects of these on their way to what another holds.
const INNER_PARTS: [&str; 7] = [
    "java.",
    "sun.nio.cs.StreamDecoder",
    "sun.util.calendar.",
    "kotlin.collections.",
    "org.hibernate.proxy.",
    "org.mockito.internal.creation.MockSettingsImpl",
    "org.mockito.internal.creation.settings.",
];
pub(super) const HIBERNATE_PROXY: &str = "org.hibernate.proxy.HibernateProxy";

#[derive(Default, Hash)]
pub enum Kind {
    /// Type and identity alone.
    #[default]
    Opaque,
    Enum,
    Class,
    /// Of this primitive, or else of references.
    Array(Option<Primitive>),
    ByteBuffer,
    Parts(Parts),
    /// It takes the JVM's time zone to read.
    Date(Literal),
    Collection(Walk),
    /// Through the collection's own methods.
    Iterated,
    Exception {
        has_stack_trace: bool,
        /// The index of a field that takes the place of `cause`.
        own_cause: Option<usize>,
    },
    /// Those in `record-fields`.
    Fields,
    /// A library's small object, by its fields.
    Value,
    /// Of Hibernate's, by the entity that it has loaded.
    LazyEntity,
    Printed,
}

impl Kind {
    /// What the class is known as, whichever fields are recorded.
    pub fn of(options: &Options, descriptor: &str, class: &Ancestry<'_>, layout: &Layout) -> Kind {
        let (name, names) = (class.name(), class.names().collect::<Vec<_>>());
        if let Some(element) = descriptor.strip_prefix('[') {
            if options.arrays { Kind::Array(Primitive::of_descriptor(element)) } else { Kind::Opaque }
        } else if !is_box(name) && options.print_types.matches_any_of(&names) {
            Kind::Printed
        } else if name == "java.lang.Class" {
            Kind::Class
        } else if class.is_a("java.lang.Enum") {
            Kind::Enum
        } else if class.is_a("java.lang.Throwable") {
            let own_cause =
                layout.fields().iter().position(|field| CAUSE_FIELDS.contains(&(&field.class, &field.name)));
            // Filling in a stack trace takes heap, and each try would cost a full collection.
            Kind::Exception { has_stack_trace: !class.is_a("java.lang.OutOfMemoryError"), own_cause }
        } else if let Some(walk) = walk_of(options, class, layout) {
            Kind::Collection(walk)
        } else if options.arrays && is_byte_buffer(name) {
            Kind::ByteBuffer
        } else if let Some(literal) = date_literal(name) {
            Kind::Date(literal)
        } else if let Some(parts) = Recipe::of(options, class).and_then(|recipe| recipe.parts(layout)) {
            Kind::Parts(parts)
        } else if options.collections.others && is_collection(class) {
            Kind::Iterated
        } else {
            Kind::Opaque
        }
    }

    /// Whether [`Self::of`] or a reader may need the class's fields.
    pub fn needs_layout(options: &Options, class: &Ancestry<'_>) -> bool {
        INNER_PARTS.iter().any(|start| class.name().starts_with(start))
            || ["java.lang.Enum", "java.lang.Throwable", HIBERNATE_PROXY].iter().any(|name| class.is_a(name))
            || ["java.lang.Runnable", "java.util.concurrent.Callable", "java.util.concurrent.Executor"]
                .iter()
                .any(|task| class.is_a(task))
            || is_collection(class)
            || class.classes().any(library_walks::is_of_collections)
            || Recipe::of(options, class).is_some()
            || CoroutineRole::of(class.names()).is_some()
    }

    pub fn has_identity(&self) -> bool {
        !matches!(self, Kind::Enum | Kind::Class | Kind::Date(_) | Kind::Parts(Parts { has_identity: false, .. }))
    }
}

pub(super) fn is_collection(class: &Ancestry<'_>) -> bool {
    class.is_a("java.util.Collection") || class.is_a("java.util.Map")
}

/// That of the nearest class that has one, if those below it leave its view of the items alone.
fn walk_of(options: &Options, class: &Ancestry<'_>, layout: &Layout) -> Option<Walk> {
    let classes: Vec<_> = class.classes().collect();
    let of_class = |(index, known): (usize, &&str)| {
        let has =
            |name: &str| layout.fields().iter().any(|it| it.name == name && classes[index..].contains(&&*it.class));
        let of_library = || library_walks::of(known, &has).filter(|_| options.collections.jdk);
        Some((index, Walk::of(known, options.collections, &has).or_else(of_library)?))
    };
    let (index, walk) = classes.iter().enumerate().find_map(of_class)?;
    let is_inherited = |heir: &&str| {
        !matches!(walk, Walk::Numbered { .. } | Walk::Primitives { .. }) && class.declares(heir, VIEWING) == Some(false)
    };
    classes[..index].iter().all(is_inherited).then_some(walk)
}

fn date_literal(name: &str) -> Option<Literal> {
    Some(match name {
        "java.util.Date" => Literal::Date,
        "java.sql.Date" => Literal::SqlDate,
        "java.sql.Time" => Literal::SqlTime,
        "java.sql.Timestamp" => Literal::Timestamp,
        _ => return None,
    })
}

fn is_byte_buffer(name: &str) -> bool {
    matches!(name.trim_end_matches('R'), "java.nio.HeapByteBuffer" | "java.nio.DirectByteBuffer")
}
