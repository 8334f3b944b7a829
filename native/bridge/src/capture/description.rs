//! The probe's description of an object, and what it lets the recorders assume.
//!
//! ```text
//! 63   61  60       59         58             57               56       55      32 31                             0
//! | 0    | copied | uncopied | has contents | takes identity | string | type id  | identity, or a string's length |
//! ```

use calltape_format::TypeId;
use calltape_format::value::{Reference, Scalar};

use super::Capture;
use super::types::{Plan, Reader};
use crate::jvm::{Field, FieldValue, Instance, JavaString, Object, ObjectArray, Primitive, PrimitiveArray};

const STRING: i64 = 1 << 56;
const TAKES_IDENTITY: i64 = 1 << 57;
const HAS_CONTENTS: i64 = 1 << 58;
/// Some of its contents take JNI to read. An object that was copied in part has both flags.
const UNCOPIED: i64 = 1 << 59;
const COPIED: i64 = 1 << 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Description(pub i64);

impl Description {
    /// Of a class that could not be looked up. It is not zero, which is null's.
    pub const UNKNOWN: Description = Description(HAS_CONTENTS | UNCOPIED);
    /// The probe adds a string's length to it.
    pub const OF_STRINGS: Description = Description(STRING | UNCOPIED);
    /// An object with one of these flags is more than its type and identity.
    pub const CONTENTS: i64 = STRING | HAS_CONTENTS;

    /// A class's, which the probe adds an object's identity to.
    pub fn of_class(id: TypeId, takes_identity: bool, has_contents: bool) -> Self {
        let flags = [(takes_identity, TAKES_IDENTITY), (has_contents, HAS_CONTENTS | UNCOPIED)];
        Description(
            flags.into_iter().filter(|(is_set, _)| *is_set).fold(i64::from(id.0) << 32, |bits, (_, flag)| bits | flag),
        )
    }

    #[inline(always)]
    pub fn reference(self) -> Reference {
        Reference { type_id: TypeId((self.0 >> 32) as u32 & TypeId::MAX.0), identity: self.0 as u32 }
    }

    #[inline(always)]
    pub fn is_copied(self) -> bool {
        self.0 & COPIED != 0
    }

    #[inline(always)]
    pub fn string_length(self) -> Option<usize> {
        (self.0 & STRING != 0).then_some(self.0 as u32 as usize)
    }

    /// The whole value, if it is null or an object with nothing to read.
    #[inline(always)]
    pub fn opaque(self) -> Option<Scalar> {
        match self.0 {
            0 => Some(Scalar::Null),
            bits => (bits & Self::CONTENTS == 0).then(|| Scalar::Reference(self.reference())),
        }
    }
}

/// A value as the probe passes it: a primitive's bits, or an object with its description.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    bits: i64,
    object: Option<Object<'a>>,
}

impl From<Operand<'_>> for Description {
    fn from(value: Operand<'_>) -> Self {
        value.description()
    }
}

pub enum Array<'a> {
    Objects(ObjectArray<'a>),
    Primitives(PrimitiveArray<'a>),
}

impl<'a> Operand<'a> {
    pub const NULL: Self = Operand { bits: 0, object: None };

    /// # Safety
    /// If there is an object, the bits are the probe's description of it.
    #[inline(always)]
    pub unsafe fn new(bits: i64, object: Option<Object<'a>>) -> Self {
        Operand { bits, object }
    }

    #[inline(always)]
    pub fn bits(self) -> i64 {
        self.bits
    }

    #[inline(always)]
    pub fn object(self) -> Option<Object<'a>> {
        self.object
    }

    #[inline(always)]
    pub fn description(self) -> Description {
        Description(self.bits)
    }

    /// The value by type and identity alone, if it is an object other than a string.
    pub fn identity(self) -> Option<Scalar> {
        (self.object.is_some() && self.bits & STRING == 0).then(|| Scalar::Reference(self.description().reference()))
    }

    #[inline(always)]
    pub fn string(self) -> Option<JavaString<'a>> {
        // SAFETY: the description says that it is a string of this length.
        Some(unsafe { JavaString::with_length(self.object?, self.description().string_length()?) })
    }
}

impl<'a> Capture<'a> {
    /// Asks the probe about an object that was found inside another.
    pub fn describe(&self, object: Option<Object<'a>>) -> Option<Operand<'a>> {
        let Some(object) = object else { return Some(Operand::NULL) };
        Some(Operand { bits: self.session.known.describe(self.env, object)?, object: Some(object) })
    }

    pub(super) fn operand_of(&self, value: FieldValue<'a>) -> Option<Operand<'a>> {
        match value {
            FieldValue::Primitive(_, bits) => Some(Operand { bits, object: None }),
            FieldValue::Reference(object) => self.describe(object),
        }
    }

    /// Nothing for null and for a string.
    #[inline]
    pub fn plan_of(&self, value: Operand<'_>) -> Option<&'static Plan> {
        (value.object.is_some() && value.bits & STRING == 0)
            .then(|| self.session.types.of_live_object(value.description().reference().type_id))
    }

    pub fn exception_types(&self, exception: Operand<'_>) -> &'static [String] {
        self.plan_of(exception).map_or(&[], |plan| &plan.exception_types)
    }

    #[inline]
    pub fn instance_of(&self, value: Operand<'a>) -> Option<Instance<'a>> {
        // SAFETY: the description names the plan of the object's class, and a plan's layout is that class's or empty.
        Some(unsafe { Instance::new(self.env, value.object?, &self.plan_of(value)?.layout) })
    }

    pub fn instance(&self, object: Object<'a>) -> Option<Instance<'a>> {
        self.instance_of(self.describe(Some(object))?)
    }

    /// A primitive, or the one in a box.
    pub fn unboxed(&self, value: FieldValue<'a>) -> Option<(Primitive, i64)> {
        if let FieldValue::Primitive(primitive, bits) = value {
            return Some((primitive, bits));
        }
        let value = self.operand_of(value)?;
        let Reader::Boxed(primitive) = self.plan_of(value)?.reader else { return None };
        Some((primitive, self.instance_of(value)?.number("value")?))
    }

    pub(super) fn array_of(&self, value: Operand<'a>) -> Option<Array<'a>> {
        let Reader::Array(element) = self.plan_of(value)?.reader else { return None };
        // SAFETY: the plan of the object's class says that it is an array of this type.
        Some(unsafe {
            match element {
                Some(primitive) => Array::Primitives(PrimitiveArray::new(self.env, value.object?, primitive)),
                None => Array::Objects(ObjectArray::new(self.env, value.object?)),
            }
        })
    }

    /// Takes a step to an inner part of a JDK object, such as a map's node, that was found in or through `field`. The
    /// layout may be that of a superclass.
    pub(super) fn part(&mut self, field: &Field, object: Object<'a>) -> Option<Instance<'a>> {
        self.step()?;
        field.usual_target.get().and_then(|layout| Instance::checked(self.env, object, layout)).or_else(|| {
            let part = self.instance(object)?;
            if part.layout.is_permanent() {
                field.usual_target.get_or_init(|| part.layout);
            }
            Some(part)
        })
    }

    /// The part in a named field. Nothing stands for null, for no such field and for no steps left alike.
    pub(super) fn follow(&mut self, from: Instance<'a>, name: &str) -> Option<Instance<'a>> {
        match from.field(name)? {
            (field, FieldValue::Reference(object)) => self.part(field, object?),
            (_, FieldValue::Primitive(..)) => None,
        }
    }
}
