//! The load of one field. Its offset comes from the JVM, and its type is checked.

use calltape_jvm::{Class, Declarations, Env, Field, FieldValue};
use calltape_names::Primitive;
use calltape_values::{Form, Header, Slot};

use super::layout::{HIGH_SHIFT, LOW_SHIFT, Load, Loads, MIDDLE_SHIFT, OFFSET_SHIFT};
use crate::catalog::{Catalog, Part};

#[derive(Clone, Copy)]
pub struct Planner<'p, 'a> {
    pub env: Env<'a>,
    pub catalog: &'p Catalog,
    /// The class and its supertypes.
    pub types: &'p [(String, Class<'a>)],
}

/// The fields of a class, for which loads are asked by name.
#[derive(Clone, Copy)]
pub(super) struct Named<'p, 'a>(pub Planner<'p, 'a>, pub &'p [Field]);

impl Planner<'_, '_> {
    /// The load of an array of these, but for its offset. The JDK's constant is an `int` or a `long`.
    pub(super) fn memory(self, element: Primitive) -> Option<i64> {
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
    pub fn field(self, name: &str) -> Option<&'p Field> {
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
    pub fn reference(self, name: &str, descriptor: &str) -> Option<i64> {
        self.load(self.field(name).filter(|field| field.descriptor.starts_with(descriptor))?, Slot::Object, false)
    }

    pub fn number(self, name: &str, primitive: Primitive) -> Option<i64> {
        self.load(self.field(name).filter(|field| field.primitive == Some(primitive))?, Slot::Long, false)
    }

    pub fn int(self, name: &str) -> Option<i64> {
        self.number(name, Primitive::Int)
    }

    pub fn with_parts(self, mut loads: Loads, parts: &[Part], copies_arrays: bool) -> Option<Loads> {
        for group in parts.chunks(Header::SLOTS_IN_WORD) {
            loads.0.push(group.iter().rfold(0, |slots, part| slots << Slot::BITS | part.slot as i64));
            for part in group {
                loads.0.push(self.load(&self.1[part.index], part.slot, copies_arrays)?);
            }
        }
        Some(loads)
    }
}
