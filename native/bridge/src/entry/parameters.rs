//! Parameters of native methods whose types the JVM has checked.

use crate::jvm::{Env, JavaString, Object, ObjectArray, Primitive, PrimitiveArray};
use crate::links::Traceparent;

/// Declared as a `String`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct StringParameter<'a>(Option<Object<'a>>);

impl<'a> StringParameter<'a> {
    pub fn read(self, env: Env<'a>) -> String {
        self.start(env, usize::MAX)
    }

    pub fn start(self, env: Env<'a>, limit: usize) -> String {
        self.if_any(env, limit).unwrap_or_default()
    }

    pub fn if_any(self, env: Env<'a>, limit: usize) -> Option<String> {
        // SAFETY: the JVM has checked the parameter's type.
        self.0.map(|string| unsafe { JavaString::new(env, string) }.start(env, limit))
    }

    pub fn traceparent(self, env: Env<'a>) -> Option<Traceparent> {
        Traceparent::parse(&self.if_any(env, 2 * Traceparent::LENGTH)?)
    }
}

/// Declared as an `Object[]`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ObjectsParameter<'a>(Option<Object<'a>>);

impl<'a> ObjectsParameter<'a> {
    pub fn array(self, env: Env<'a>) -> Option<ObjectArray<'a>> {
        // SAFETY: the JVM has checked the parameter's type.
        self.0.map(|array| unsafe { ObjectArray::new(env, array) })
    }
}

/// Declared as a `String[]`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct StringsParameter<'a>(ObjectsParameter<'a>);

impl<'a> StringsParameter<'a> {
    /// Null gives an empty text.
    pub fn read(self, env: Env<'a>, most: usize, limit: usize) -> Vec<String> {
        let Some(array) = self.0.array(env) else { return Vec::new() };
        env.expect_locals(array.len().min(most));
        (0..array.len().min(most)).map(|index| StringParameter(array.get(index)).start(env, limit)).collect()
    }
}

/// Declared as an array of the primitive with this index in [`Primitive::ALL`].
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct PrimitivesParameter<'a, const ELEMENT: usize>(Option<Object<'a>>);

pub type Bytes<'a> = PrimitivesParameter<'a, { Primitive::Byte as usize }>;
pub type Ints<'a> = PrimitivesParameter<'a, { Primitive::Int as usize }>;
pub type Longs<'a> = PrimitivesParameter<'a, { Primitive::Long as usize }>;

impl<'a, const ELEMENT: usize> PrimitivesParameter<'a, ELEMENT> {
    pub fn array(self, env: Env<'a>) -> Option<PrimitiveArray<'a>> {
        // SAFETY: the JVM has checked the parameter's type.
        self.0.map(|array| unsafe { PrimitiveArray::new(env, array, Primitive::ALL[ELEMENT]) })
    }

    pub fn read(self, env: Env<'a>) -> Vec<i64> {
        self.array(env).map(|array| array.bits(0..array.len())).unwrap_or_default()
    }
}
