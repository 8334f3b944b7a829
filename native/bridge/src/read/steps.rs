//! Bounds the work that one value takes. A step is one JNI read or so.

use calltape_jvm::{FieldValue, Instance, Object, ObjectArray};

use super::Reader;
use super::reader::Array;
use crate::java::Salt;

pub struct Steps<'a> {
    pub reader: Reader<'a>,
    pub left: u32,
    /// How many collection wrappers are being looked through.
    pub wrappers: u8,
}

impl<'a> Steps<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Steps { reader, left: reader.catalog.limits.steps, wrappers: 0 }
    }

    pub fn salt(&self) -> Option<Salt> {
        Salt::of_jvm(self.reader.env, self.reader.catalog.inspector)
    }

    /// Takes one, or returns nothing if none is left.
    pub fn step(&mut self) -> Option<()> {
        self.left = self.left.checked_sub(1)?;
        Some(())
    }

    /// Takes a step to an inner part of a JDK object, such as a map's node, that was found in or through this field of
    /// `owner`. The layout may be that of a superclass.
    pub fn part(&mut self, owner: Instance<'a>, field: &str, object: Object<'a>) -> Option<Instance<'a>> {
        self.step()?;
        let usual = owner.layout().usual_target(field)?;
        usual.get().and_then(|layout| Instance::checked(self.reader.env, object, layout)).or_else(|| {
            let part = self.reader.describe(Some(object))?;
            let lasting = self.reader.catalog.types.lasting(part.description().reference().type_id);
            if let Some(plan) = lasting.filter(|plan| plan.layout.is_permanent()) {
                usual.get_or_init(|| &plan.layout);
            }
            self.reader.instance_of(part)
        })
    }

    /// Takes a step to an array that was found in another.
    pub fn objects(&mut self, array: Object<'a>) -> Option<ObjectArray<'a>> {
        self.step()?;
        if let Array::Objects(array) = self.reader.array_of(self.reader.describe(Some(array))?)? {
            Some(array)
        } else {
            None
        }
    }

    /// The part in a named field. Nothing stands for null, for no such field and for no steps left alike.
    pub fn follow(&mut self, from: Instance<'a>, name: &str) -> Option<Instance<'a>> {
        match from.field(name)?.1 {
            FieldValue::Reference(object) => self.part(from, name, object?),
            FieldValue::Primitive(..) => None,
        }
    }
}
