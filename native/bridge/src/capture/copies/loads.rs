//! Tells the probe's `Copies` how to copy the objects of a class. Its plan is an array of longs:
//!
//! ```text
//! | description | kind | field depth | most items | loads |
//!
//! text        | offset of `value` | offset of `coder` | offset of an array's first byte |
//! primitives  | offset of the first item | log2 of an item's size |
//! items       | offset of the array, unless it is one | offset of the size, unless that is the array's length |
//! fields      | for each: its offset times 16, plus its size in bytes or zero for a reference |
//! ```
//!
//! The probe reads wherever these say. So each offset comes from the JVM, for a field whose type has been checked.

use crate::capture::types::{Plan, Reader};
use crate::jvm::{Class, Env, Field, FieldValue, Primitive};
use crate::session::Session;

const TEXT: i64 = 0;
const PRIMITIVES: i64 = 1;
const ITEMS: i64 = 2;
const FIELDS: i64 = 3;

/// The lists that keep their items at the start of an array: class, array and size.
const LISTS: [(&str, &str, Option<&str>); 5] = [
    ("java.util.ArrayList", "elementData", Some("size")),
    ("java.util.Vector", "elementData", Some("elementCount")),
    ("java.util.Arrays$ArrayList", "a", None),
    ("java.util.ImmutableCollections$ListN", "elements", None),
    ("java.util.concurrent.CopyOnWriteArrayList", "array", None),
];

/// All of a plan after the description, or nothing if the class's objects are read through JNI. `types` are the class
/// and its supertypes.
pub fn loads_of(env: Env<'_>, session: &Session, plan: &Plan, types: &[(String, Class<'_>)]) -> Option<Vec<i64>> {
    let (limits, known) = (&session.limits, &session.known);
    known.can_copy().then(|| env.expect_locals(2 * plan.shown_fields().len() + 8))?;
    let depth = i64::from(limits.field_depth);
    let offset = |field: &Field| {
        let (_, declaring) = types.iter().find(|(name, _)| *name == field.class).filter(|_| !field.has_namesake)?;
        known.field_offset(env, *declaring, &field.name)
    };
    let load = |field: &Field| Some(offset(field)? << 4 | i64::from(field.primitive.map_or(0, Primitive::size)));
    let named = |name: &str, descriptor: &str| {
        plan.layout.fields.iter().find(|field| field.name == name).filter(|field| field.descriptor == descriptor)
    };
    let one_field = |field: &Field| Some(vec![FIELDS, i64::MAX, 0, load(field)?]);
    match plan.reader {
        Reader::Boxed(primitive) => one_field(named("value", primitive.descriptor())?),
        Reader::Enum(_) => one_field(named("ordinal", "I")?),
        Reader::Class => one_field(named("name", "Ljava/lang/String;")?),
        Reader::Fields => {
            let loads = plan.shown_fields().iter().map(|shown| load(&plan.layout.fields[shown.index]));
            [FIELDS, depth, 0].map(Some).into_iter().chain(loads).collect()
        }
        Reader::Array(None) => Some(vec![ITEMS, depth, limits.array_items as i64]),
        Reader::Array(Some(element)) => {
            let (most, base) = (limits.most_of(element) as i64, array_base(env, session, element)?);
            Some(vec![PRIMITIVES, depth, most, base, element.size().ilog2().into()])
        }
        Reader::Collection(_) => {
            let (_, array, size) = LISTS.iter().find(|(class, ..)| *class == types[0].0)?;
            let fields = [Some(named(array, "[Ljava/lang/Object;")), size.map(|size| named(size, "I"))];
            let offsets = fields.into_iter().flatten().map(|field| offset(field?));
            [ITEMS, depth, limits.collection_items as i64].map(Some).into_iter().chain(offsets).collect()
        }
        _ => None,
    }
}

/// The same for `java.lang.String`. Every JDK on which the probe can copy has these two fields.
pub fn loads_of_strings(env: Env<'_>, session: &Session, class: Class<'_>) -> Option<Vec<i64>> {
    let known = Some(&session.known).filter(|known| known.can_copy() && session.options.values)?;
    let [value, coder] = ["value", "coder"].map(|name| known.field_offset(env, class, name));
    Some(vec![TEXT, 0, session.limits.text as i64, value?, coder?, array_base(env, session, Primitive::Byte)?])
}

/// Where an array's first item lies. The constant is an `int` or a `long`, depending on the JDK.
fn array_base(env: Env<'_>, session: &Session, element: Primitive) -> Option<i64> {
    let name = format!("ARRAY_{element:?}_BASE_OFFSET").to_uppercase();
    match Field::read_static(env, session.inspector, env.jdk_class(c"jdk/internal/misc/Unsafe")?.get(), &name)?.1 {
        FieldValue::Primitive(_, offset) => Some(offset),
        FieldValue::Reference(_) => None,
    }
}
