//! Which field an updater or a handle stands for. It is read from the JDK's private fields, so it is also found for one
//! that was made before the agent came.

use crate::capture::{Capture, Operand};
use crate::jvm::{Class, Field, Instance, Layout};

use super::{MAX_FIELD_NAME, STATIC};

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
    pub fn of_handle(capture: &Capture<'a>, handle: Instance<'a>) -> Option<Self> {
        let at =
            |class, is_static, offset| Some(Target { class, is_static, place: Place::Offset(handle.number(offset)?) });
        let named = |member: Instance<'a>, is_static| {
            let place = Place::Name(member.string("name")?.start(capture.env, MAX_FIELD_NAME));
            Some(Target { class: member.class("clazz")?, is_static, place })
        };
        if let Some(class) = handle.class("tclass") {
            at(class, false, "offset")
        } else if let Some(class) = handle.class("receiverType") {
            at(class, false, "fieldOffset")
        } else if handle.has("base") {
            at(capture.session.known.as_class(capture.env, handle.reference("base")??)?, true, "fieldOffset")
        } else if handle.has("fieldType") {
            named(capture.instance(handle.reference("member")??)?, handle.has("staticBase"))
        } else if handle.has("refc") {
            // Since JDK 22, the handle of a static field whose class was not initialised yet.
            Self::of_handle(capture, capture.instance(handle.reference("target")??)?)
        } else {
            let is_static = handle.number("modifiers")? & STATIC != 0;
            named(handle, is_static)
        }
    }

    /// HotSpot keeps a class's static fields in its `Class`.
    pub fn of_unsafe(capture: &Capture<'a>, owner: Operand<'a>, offset: i64) -> Option<Self> {
        let (env, owner) = (capture.env, owner.object()?);
        let statics = capture.session.known.as_class(env, owner);
        let class = statics.unwrap_or_else(|| env.class_of(owner));
        Some(Target { class, is_static: statics.is_some(), place: Place::Offset(offset) })
    }

    /// Those among which the field is.
    pub fn candidates(&self, capture: &Capture<'a>) -> Vec<Field> {
        let (env, inspector) = (capture.env, capture.session.inspector);
        match self.is_static {
            true => Field::statics_of(env, inspector, self.class),
            false => Layout::fields_of(env, inspector, self.class),
        }
    }

    /// The field's index among these, which may also be those of a subclass.
    pub fn find(&self, capture: &Capture<'a>, fields: &[Field]) -> Option<usize> {
        match &self.place {
            Place::Offset(offset) => {
                capture.env.expect_locals(16 * fields.len());
                fields.iter().position(|field| self.offset_of(capture, field).is_some_and(|it| it == *offset))
            }
            Place::Name(name) => {
                let class = capture.session.inspector.class_name(capture.env, self.class)?;
                fields.iter().position(|field| field.name == *name && field.class == class && !field.has_namesake)
            }
        }
    }

    /// The class and its superclasses, with their names.
    pub fn lineage(&self, capture: &Capture<'a>) -> impl Iterator<Item = (String, Class<'a>)> {
        let (env, inspector) = (capture.env, capture.session.inspector);
        env.expect_locals(64);
        let classes = std::iter::successors(Some(self.class), move |&class| env.superclass(class));
        classes.filter_map(move |class| Some((inspector.class_name(env, class)?, class)))
    }

    fn offset_of(&self, capture: &Capture<'a>, field: &Field) -> Option<i64> {
        if let Some(&offset) = field.offset.get() {
            return Some(offset);
        }
        let (env, session) = (capture.env, capture.session);
        session.inspector.jvmti().filter(|_| !field.has_namesake)?;
        let offset = match session.known.finds_offsets() {
            true => {
                let (_, declaring) = self.lineage(capture).find(|(name, _)| *name == field.class)?;
                session.known.field_offset(env, declaring, &field.name)?
            }
            false => field.offset_on_jdk_8()?,
        };
        Some(*field.offset.get_or_init(|| offset))
    }
}
