//! Objects together with the probe's descriptions of them, and what those let a reader assume.

use calltape_format::value::Scalar;
use calltape_jvm::{Env, FieldValue, Instance, JavaString, Object, ObjectArray, PrimitiveArray};
use calltape_names::Primitive;
use calltape_values::{Description, Encoder, Form};

use crate::catalog::{Catalog, CoroutineRole, Kind, TypePlan};

/// A value as the probe passes it: a primitive's bits, or an object with its description.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    bits: i64,
    object: Option<Object<'a>>,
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

    /// Of an object: its type and identity.
    pub fn key(self) -> (u32, u32) {
        let reference = self.description().reference();
        (reference.type_id.0, reference.identity)
    }

    /// The value by type and identity alone, if it is an object other than a string.
    pub fn identity(self) -> Option<Scalar> {
        let description = self.object.map(|_| self.description()).filter(|it| !it.is_string())?;
        Some(Scalar::Reference(description.reference()))
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub env: Env<'a>,
    pub catalog: &'static Catalog,
    pub encoder: &'static Encoder<'static>,
}

impl<'a> Reader<'a> {
    /// Asks the probe about an object that was found inside another. It fails when the stack is all but used up.
    pub fn describe(self, object: Option<Object<'a>>) -> Option<Operand<'a>> {
        let Some(object) = object else { return Some(Operand::NULL) };
        Some(Operand { bits: self.catalog.probe.describe(self.env, object)?, object: Some(object) })
    }

    pub fn operand_of(self, value: FieldValue<'a>) -> Option<Operand<'a>> {
        match value {
            FieldValue::Primitive(_, bits) => Some(Operand { bits, object: None }),
            FieldValue::Reference(object) => self.describe(object),
        }
    }

    /// Nothing for null and for a string.
    #[inline]
    pub fn plan_of(self, value: Operand<'a>) -> Option<&'a TypePlan> {
        let description = value.object.map(|_| value.description()).filter(|it| !it.is_string())?;
        // SAFETY: the reference to the object lasts as long as the result.
        Some(unsafe { self.catalog.types.of_live_object(description.reference().type_id) })
    }

    pub fn exception_types(self, exception: Operand<'a>) -> &'a [String] {
        self.plan_of(exception).map_or(&[], |plan| &plan.exception_types)
    }

    #[inline]
    pub fn instance_of(self, value: Operand<'a>) -> Option<Instance<'a>> {
        // SAFETY: the description names the plan of the object's class, and a plan's layout is that class's or empty.
        Some(unsafe { Instance::new(self.env, value.object?, &self.plan_of(value)?.layout) })
    }

    pub fn instance(self, object: Object<'a>) -> Option<Instance<'a>> {
        self.instance_of(self.describe(Some(object))?)
    }

    pub(super) fn string_of(self, value: Operand<'a>) -> Option<JavaString<'a>> {
        // SAFETY: the description says that it is a string.
        value.object.filter(|_| value.description().is_string()).map(|it| unsafe { JavaString::new(self.env, it) })
    }

    pub(super) fn array_of(self, value: Operand<'a>) -> Option<Array<'a>> {
        let Kind::Array(element) = self.plan_of(value)?.kind else { return None };
        // SAFETY: the plan of the object's class says that it is an array of this type.
        Some(unsafe {
            match element {
                Some(primitive) => Array::Primitives(PrimitiveArray::new(self.env, value.object?, primitive)),
                None => Array::Objects(ObjectArray::new(self.env, value.object?)),
            }
        })
    }

    /// A primitive, or the one in a box.
    pub fn unboxed(self, value: FieldValue<'a>) -> Option<(Primitive, i64)> {
        if let FieldValue::Primitive(primitive, bits) = value {
            return Some((primitive, bits));
        }
        let value = self.operand_of(value)?;
        match &self.plan_of(value)?.kind {
            Kind::Parts(parts) if parts.form == Form::Boxed => self.unboxed(self.instance_of(value)?.field("value")?.1),
            _ => None,
        }
    }

    pub fn coroutine_role(self, value: Operand<'a>) -> Option<CoroutineRole> {
        self.plan_of(value)?.coroutine_role
    }

    pub fn state_machine(self, object: Object<'a>) -> Option<Instance<'a>> {
        let operand = self.describe(Some(object))?;
        self.instance_of(operand).filter(|_| self.coroutine_role(operand) == Some(CoroutineRole::StateMachine))
    }

    pub fn failure_in(self, result: Operand<'a>) -> Option<Operand<'a>> {
        let failure =
            self.instance_of(result).filter(|_| self.coroutine_role(result) == Some(CoroutineRole::Failure))?;
        self.describe(failure.reference("exception")?)
    }
}
