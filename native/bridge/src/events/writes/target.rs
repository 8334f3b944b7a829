//! Which field an updater or a handle stands for. It is read from the JDK's private fields, so it is also found for one
//! that was made before the agent came.

use calltape_jvm::{Class, Declarations, Field, Instance};

use crate::read::{Operand, Reader};

pub const STATIC: i64 = 0x8;
pub const MAX_FIELD_NAME: usize = 1000;

pub struct Target<'a> {
    /// It declares the field, or inherits an instance field.
    pub class: Class<'a>,
    pub is_static: bool,
    place: Place,
}

enum Place {
    Offset(i64),
    Name(String),
}

impl<'a> Target<'a> {
    /// Takes an updater, a `VarHandle`, a direct `MethodHandle` of a field, or a `Field`.
    pub fn of_handle(reader: Reader<'a>, handle: Instance<'a>) -> Option<Self> {
        let at =
            |class, is_static, offset| Some(Target { class, is_static, place: Place::Offset(handle.number(offset)?) });
        let named = |member: Instance<'a>, is_static| {
            let place = Place::Name(member.string("name")?.start(reader.env, MAX_FIELD_NAME));
            Some(Target { class: member.class("clazz")?, is_static, place })
        };
        if let Some(class) = handle.class("tclass") {
            at(class, false, "offset")
        } else if let Some(class) = handle.class("receiverType") {
            at(class, false, "fieldOffset")
        } else if handle.has("base") {
            at(reader.catalog.jdk.as_class(reader.env, handle.reference("base")??)?, true, "fieldOffset")
        } else if handle.has("fieldType") {
            named(reader.instance(handle.reference("member")??)?, handle.has("staticBase"))
        } else if handle.has("refc") {
            // Since JDK 22, the handle of a static field whose class was not initialised yet.
            Self::of_handle(reader, reader.instance(handle.reference("target")??)?)
        } else {
            let is_static = handle.number("modifiers")? & STATIC != 0;
            named(handle, is_static)
        }
    }

    /// HotSpot keeps a class's static fields in its `Class`.
    pub fn of_unsafe(reader: Reader<'a>, owner: Operand<'a>, offset: i64) -> Option<Self> {
        let (env, owner) = (reader.env, owner.object()?);
        let statics = reader.catalog.jdk.as_class(env, owner);
        let class = statics.unwrap_or_else(|| env.class_of(owner));
        Some(Target { class, is_static: statics.is_some(), place: Place::Offset(offset) })
    }

    /// Those among which the field is.
    pub fn candidates(&self, reader: Reader<'a>) -> Vec<Field> {
        let (env, inspector) = (reader.env, reader.catalog.inspector);
        match self.is_static {
            true => inspector.static_fields(env, self.class),
            false => inspector.instance_fields(env, self.class),
        }
    }

    /// The field's index among these, which may also be those of a subclass.
    pub fn find(&self, reader: Reader<'a>, fields: &[Field]) -> Option<usize> {
        match &self.place {
            Place::Offset(offset) => {
                reader.env.expect_locals(16 * fields.len());
                fields.iter().position(|field| self.offset_of(reader, field).is_some_and(|it| it == *offset))
            }
            Place::Name(name) => {
                let class = reader.catalog.inspector.class_name(reader.env, self.class)?;
                fields.iter().position(|field| field.name == *name && field.class == class && !field.has_namesake)
            }
        }
    }

    /// The class and its superclasses, with their names.
    pub fn lineage(&self, reader: Reader<'a>) -> impl Iterator<Item = (String, Class<'a>)> {
        let (env, inspector) = (reader.env, reader.catalog.inspector);
        env.expect_locals(64);
        let classes = std::iter::successors(Some(self.class), move |&class| env.superclass(class));
        classes.filter_map(move |class| Some((inspector.class_name(env, class)?, class)))
    }

    fn offset_of(&self, reader: Reader<'a>, field: &Field) -> Option<i64> {
        let Reader { env, catalog, .. } = reader;
        let look_up = || {
            catalog.inspector.jvmti().filter(|_| !field.has_namesake)?;
            if !catalog.probe.finds_offsets() {
                return field.offset_on_jdk_8();
            }
            let (_, declaring) = self.lineage(reader).find(|(name, _)| *name == field.class)?;
            catalog.probe.field_offset(env, declaring, &field.name)
        };
        field.offset.get_or_try_init(|| look_up().ok_or(())).ok().copied()
    }
}
