//! Turns a class's plan into the loads that the probe's `Snapshot` performs. They are an array of longs: one for each
//! [`Place`], and then any parts, each sixteen after the word of their slots.
//!
//! ```text
//!            63    32 31   24 23          16 15         8 7    0
//! load      | offset | 0     | 0            | 0          | code |   of a reference
//!           | offset | 0     | shift right  | shift left | code |   of a primitive, from the word that it lies in
//!           | offset | shift | first item   | header     | code |   of an array of primitives; shift is log2 of an item
//! ```
//!
//! The probe reads wherever these say. So each offset comes from the JVM, for a field whose type has been checked.

use std::ffi::CString;

use calltape_jvm::{Class, Declarations, Env, Field, FieldValue, Layout};
use calltape_names::Primitive;
use calltape_values::{Description, Form, Header, Limits, Slot};

use super::{Catalog, Kind, Nodes, Part, TypePlan, Walk};
use crate::faults;

/// Declares an enum whose numbers the probe has too.
macro_rules! shared_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        #[cfg(test)]
        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];
        }
    };
}

shared_enum! {
    /// How the probe copies an object.
    Way {
        /// It does not.
        None,
        /// It has a JNI reader do it.
        Ask,
        Text,
        Enum,
        Class,
        Primitives,
        Array,
        Buffer,
        Exception,
        // Parts, each of which goes one level deeper in its own way.
        Fields,
        Holder,
        Parts,
        // As the walks of these names.
        InArray,
        Inline,
        OneOrTwo,
        OpenTable,
        Chains,
        Links,
        Tree,
        Through,
    }
}

shared_enum! {
    /// A word of the plan. From `Start` on each is a load, or zero where the class has no such field.
    Place {
        Description,
        Way,
        /// Of the copy.
        Header,
        /// The items or characters to copy.
        Most,
        /// The characters to copy of SQL and the like.
        MostOfLongText,
        FieldDepth,
        /// The bins or nodes to look at.
        Steps,
        /// The number of a `View`, or one for a table that is walked from its end.
        Choice,
        /// What leads to the contents: an array, a node, a name or another collection.
        Start,
        Size,
        First,
        End,
        /// Of a buffer within its array.
        Offset,
        Key,
        Value,
        Next,
        Left,
        Parent,
        /// Where this is negative in a node, the map is left to JNI.
        Hash,
        /// Likewise where this reference is set in the collection.
        Cells,
        /// Likewise where this is true.
        Reversed,
        Message,
        Cause,
        OwnCause,
        Suppressed,
        /// And all after it.
        Parts,
    }
}

shared_enum! {
    /// What a load reads.
    Load {
        Primitive,
        Reference,
        LongText,
        /// An array of primitives, up to the plan's `Most`.
        Memory,
        /// An array of references, whole.
        Elements,
    }
}

/// Where the parts of a load lie.
pub const OFFSET_SHIFT: u32 = 32;
pub const HIGH_SHIFT: u32 = 24;
pub const MIDDLE_SHIFT: u32 = 16;
pub const LOW_SHIFT: u32 = 8;

/// A plan that lacks its description.
pub struct Loads(Vec<i64>);

impl Loads {
    pub fn with(mut self, description: Description) -> Vec<i64> {
        self.0[Place::Description as usize] = description.0;
        self.0
    }

    fn none() -> Self {
        Loads(vec![0, Way::None as i64])
    }

    fn new(way: Way) -> Self {
        Loads(vec![0; Place::Parts as usize]).set(Place::Way, way as i64)
    }

    fn set(mut self, place: Place, word: i64) -> Self {
        self.0[place as usize] = word;
        self
    }

    fn making(self, header: Header, most: usize) -> Self {
        self.set(Place::Header, header.0 as i64).set(Place::Most, most as i64)
    }
}

#[derive(Clone, Copy)]
pub struct Planner<'p, 'a> {
    pub env: Env<'a>,
    pub catalog: &'p Catalog,
    /// The class and its supertypes.
    pub types: &'p [(String, Class<'a>)],
}

/// The fields of a class, for which loads are asked by name.
#[derive(Clone, Copy)]
struct Named<'p, 'a>(Planner<'p, 'a>, &'p [Field]);

impl Planner<'_, '_> {
    pub fn of_strings(self) -> Loads {
        let limits = &self.catalog.limits;
        let loads = || {
            let loads = Loads::new(Way::Text).making(Header::new(Form::Text, 0), limits.copied_text_in(Slot::Object));
            let loads = loads.set(Place::MostOfLongText, limits.copied_text_in(Slot::LongText) as i64);
            Some(loads.set(Place::Start, self.memory(Primitive::Byte)?))
        };
        self.can_copy().then(loads).flatten().unwrap_or_else(Loads::none)
    }

    pub fn of(self, plan: &TypePlan) -> Loads {
        if !self.can_copy() || matches!(plan.kind, Kind::Opaque) {
            return Loads::none();
        }
        self.env.expect_locals(2 * plan.shown_fields().len() + 64);
        let limits = &self.catalog.limits;
        let loads = self.try_loads(plan, limits).unwrap_or_else(|| Loads::new(Way::Ask));
        loads.set(Place::FieldDepth, limits.field_depth.into()).set(Place::Steps, (limits.steps / 2).into())
    }

    fn can_copy(self) -> bool {
        self.catalog.probe.can_copy && self.catalog.options.values && !faults::is_injected("no-copies")
    }

    fn try_loads(self, plan: &TypePlan, limits: &Limits) -> Option<Loads> {
        let (fields, header) = (Named(self, plan.layout.fields()), |form| Header::new(form, 0));
        let shown = |loads| fields.with_parts(loads, plan.shown_fields(), false);
        Some(match &plan.kind {
            Kind::Enum => Loads::new(Way::Enum)
                .making(header(Form::Enum), Limits::MAX_NAME)
                .set(Place::Start, fields.reference("name", "Ljava/lang/String;")?),
            Kind::Class => Loads::new(Way::Class).making(header(Form::Class), u16::MAX.into()),
            Kind::Array(None) => Loads::new(Way::Array).making(header(Form::Array), limits.array_items),
            &Kind::Array(Some(element)) => {
                let loads = Loads::new(Way::Primitives).set(Place::Most, limits.most_of(element) as i64);
                loads.set(Place::Start, self.memory(element)?)
            }
            Kind::ByteBuffer => Loads::new(Way::Buffer)
                .set(Place::Most, limits.array_text as i64)
                .set(Place::Start, fields.reference("hb", "[B")? & -1 << OFFSET_SHIFT | self.memory(Primitive::Byte)?)
                .set(Place::First, fields.int("position")?)
                .set(Place::End, fields.int("limit")?)
                .set(Place::Offset, fields.int("offset")?),
            Kind::Parts(parts) => {
                let loads = Loads::new(if parts.holds_any_object() { Way::Holder } else { Way::Parts });
                fields.with_parts(loads.making(parts.header(), parts.most_items(limits.text)), &parts.parts, true)?
            }
            Kind::Fields => shown(Loads::new(Way::Fields).making(header(Form::Fields), 0))?,
            // The message of this one may have to be computed.
            Kind::Exception { .. } if plan.exception_types.iter().any(|it| it == "java.lang.NullPointerException") => {
                return None;
            }
            &Kind::Exception { has_stack_trace: true, own_cause } => shown(
                Loads::new(Way::Exception)
                    .making(header(Form::Fields), 0)
                    .set(Place::Message, fields.reference("detailMessage", "Ljava/lang/String;")?)
                    .set(Place::Cause, fields.reference("cause", "L")?)
                    .set(
                        Place::OwnCause,
                        own_cause.map_or(Some(0), |index| fields.reference(&fields.1[index].name, "L"))?,
                    )
                    .set(Place::Suppressed, fields.reference("suppressedExceptions", "L")?),
            )?,
            &Kind::Collection(walk) => fields.walk(walk)?.set(Place::Most, limits.collection_items as i64),
            Kind::Opaque | Kind::Iterated | Kind::Printed | Kind::Exception { .. } => return None,
        })
    }

    /// The load of an array of these, but for its offset. The JDK's constant is an `int` or a `long`.
    fn memory(self, element: Primitive) -> Option<i64> {
        static BASES: [once_cell::sync::OnceCell<i64>; 8] = [const { once_cell::sync::OnceCell::new() }; 8];
        let base = BASES[element as usize].get_or_try_init(|| {
            let name = format!("ARRAY_{}_BASE_OFFSET", element.keyword().to_uppercase());
            let class = self.env.jdk_class(c"jdk/internal/misc/Unsafe").ok_or(())?;
            match self.catalog.inspector.read_static(self.env, class.get(), &name) {
                Some((_, FieldValue::Primitive(_, offset @ 1..=255))) => Ok(offset),
                _ => Err(()),
            }
        });
        let header = Header::new(Form::Primitives, element as u8).0 as i64;
        Some(
            i64::from(element.size().ilog2()) << HIGH_SHIFT
                | base.ok()? << MIDDLE_SHIFT
                | header << LOW_SHIFT
                | Load::Memory as i64,
        )
    }
}

impl<'p> Named<'p, '_> {
    fn field(self, name: &str) -> Option<&'p Field> {
        self.1.iter().find(|field| field.name == name)
    }

    fn offset(self, field: &Field) -> Option<i64> {
        let Planner { env, catalog, types } = self.0;
        let (_, declaring) = types.iter().find(|(name, _)| *name == field.class).filter(|_| !field.has_namesake)?;
        catalog.probe.field_offset(env, *declaring, &field.name)
    }

    fn load(self, field: &Field, slot: Slot, copies_arrays: bool) -> Option<i64> {
        let offset = self.offset(field)?;
        let how = match (field.primitive, field.descriptor.strip_prefix('[').filter(|_| copies_arrays)) {
            (Some(primitive), _) => {
                let unused_bits = 64 - 8 * primitive.size() as i64;
                cfg!(target_endian = "little").then_some(
                    unused_bits << MIDDLE_SHIFT
                        | (unused_bits - 8 * (offset % 8)) << LOW_SHIFT
                        | Load::Primitive as i64,
                )?
            }
            (None, Some(element)) => {
                Primitive::of_descriptor(element).map_or(Some(Load::Elements as i64), |it| self.0.memory(it))?
            }
            (None, None) if slot == Slot::LongText => Load::LongText as i64,
            (None, None) => Load::Reference as i64,
        };
        Some(offset << OFFSET_SHIFT | how)
    }

    /// Of a field whose descriptor begins like this.
    fn reference(self, name: &str, descriptor: &str) -> Option<i64> {
        self.load(self.field(name).filter(|field| field.descriptor.starts_with(descriptor))?, Slot::Object, false)
    }

    fn number(self, name: &str, primitive: Primitive) -> Option<i64> {
        self.load(self.field(name).filter(|field| field.primitive == Some(primitive))?, Slot::Long, false)
    }

    fn int(self, name: &str) -> Option<i64> {
        self.number(name, Primitive::Int)
    }

    fn with_parts(self, mut loads: Loads, parts: &[Part], copies_arrays: bool) -> Option<Loads> {
        for group in parts.chunks(Header::SLOTS_IN_WORD) {
            loads.0.push(group.iter().rfold(0, |slots, part| slots << Slot::BITS | part.slot as i64));
            for part in group {
                loads.0.push(self.load(&self.1[part.index], part.slot, copies_arrays)?);
            }
        }
        Some(loads)
    }

    fn walk(self, walk: Walk) -> Option<Loads> {
        let of =
            |way, is_map| Loads::new(way).making(Header::new(if is_map { Form::Entries } else { Form::Items }, 0), 0);
        let int_if_any = |name: Option<&str>| name.map_or(Some(0), |name| self.int(name));
        Some(match walk {
            Walk::InArray { array, first, size } => of(Way::InArray, false)
                .set(Place::Start, self.reference(array, "[L")?)
                .set(Place::First, int_if_any(first)?)
                .set(Place::Size, int_if_any(size)?),
            Walk::Deque => of(Way::InArray, false)
                .set(Place::Start, self.reference("elements", "[L")?)
                .set(Place::First, self.int("head")?)
                .set(Place::End, self.int("tail")?),
            Walk::Inline { fields, is_map } => {
                let mut places = [Place::Key, Place::Value].into_iter().zip(fields);
                places.try_fold(of(Way::Inline, is_map), |it, (place, name)| {
                    Some(it.set(place, self.reference(name, "L")?))
                })?
            }
            Walk::OneOrTwo => of(Way::OneOrTwo, false)
                .set(Place::Key, self.reference("e0", "L")?)
                .set(Place::Value, self.reference("e1", "L")?),
            Walk::OpenTable { table, is_map } => of(Way::OpenTable, is_map)
                .set(Place::Start, self.reference(table, "[L")?)
                .set(Place::Size, self.int("size")?),
            Walk::Chains { size, nodes, is_backwards } => self
                .with_nodes(of(Way::Chains, true), "table", "[L", nodes, &[])?
                .set(Place::Size, self.int(size)?)
                .set(Place::Choice, is_backwards.into()),
            Walk::ConcurrentChains(nodes) => self
                .with_nodes(of(Way::Chains, true), "table", "[L", nodes, &[(Place::Hash, "hash")])?
                .set(Place::Size, self.number("baseCount", Primitive::Long)?)
                .set(Place::Cells, self.reference("counterCells", "[L")?),
            Walk::Links { first, size, nodes } => self
                .with_nodes(of(Way::Links, nodes.value.is_some()), first, "L", nodes, &[])?
                .set(Place::Size, self.int(size)?),
            Walk::Tree(nodes) => self
                .with_nodes(
                    of(Way::Tree, true),
                    "root",
                    "L",
                    nodes,
                    &[(Place::Left, "left"), (Place::Parent, "parent")],
                )?
                .set(Place::Size, self.int("size")?),
            Walk::Through { field, view } => Loads::new(Way::Through)
                .set(Place::Start, self.reference(field, "L")?)
                .set(Place::Choice, view as i64)
                .set(
                    Place::Reversed,
                    self.field("reversed").map_or(Some(0), |_| self.number("reversed", Primitive::Boolean))?,
                ),
            _ => return None,
        })
    }

    /// The nodes' class is the one that the field `start` is declared to hold, and each link must be declared so too.
    fn with_nodes(
        self,
        loads: Loads,
        start: &str,
        prefix: &str,
        nodes: Nodes,
        others: &[(Place, &str)],
    ) -> Option<Loads> {
        let Planner { env, catalog, .. } = self.0;
        let name = self.field(start)?.descriptor.strip_prefix(prefix)?.strip_suffix(';')?;
        let class = env.jdk_class(&CString::new(name).ok().filter(|_| name.starts_with("java/"))?)?.get();
        let (types, layout) = (catalog.inspector.supertypes(env, class), Layout::of(env, catalog.inspector, class));
        let (node, link) = (Named(Planner { env, catalog, types: &types }, layout.fields()), format!("L{name};"));
        let loads = loads
            .set(Place::Start, self.reference(start, prefix)?)
            .set(Place::Key, node.reference(nodes.key, "L")?)
            .set(Place::Value, nodes.value.map_or(Some(0), |name| node.reference(name, "L"))?)
            .set(Place::Next, node.reference(nodes.next, &link)?);
        others.iter().try_fold(loads, |loads, &(place, name)| {
            Some(
                loads.set(
                    place,
                    if matches!(place, Place::Hash) { node.int(name) } else { node.reference(name, &link) }?,
                ),
            )
        })
    }
}
