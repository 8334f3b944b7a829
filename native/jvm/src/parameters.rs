//! Parameters of native methods whose types the JVM has checked.

use calltape_names::Primitive;

use crate::{Env, JavaString, Object, ObjectArray, PrimitiveArray};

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
        env.expect_locals(array.length().min(most));
        (0..array.length().min(most)).map(|index| StringParameter(array.get(index)).start(env, limit)).collect()
    }
}

/// Declared as an array of the primitive with this index in [`Primitive::ALL`], whose items are `T`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct PrimitivesParameter<'a, T, const ELEMENT: usize>(Option<Object<'a>>, std::marker::PhantomData<T>);

pub type Bytes<'a> = PrimitivesParameter<'a, u8, { Primitive::Byte as usize }>;
pub type Ints<'a> = PrimitivesParameter<'a, i32, { Primitive::Int as usize }>;
pub type Longs<'a> = PrimitivesParameter<'a, i64, { Primitive::Long as usize }>;

impl<'a, T: bytemuck::Pod, const ELEMENT: usize> PrimitivesParameter<'a, T, ELEMENT> {
    pub fn read(self, env: Env<'a>) -> Option<Vec<T>> {
        // SAFETY: the JVM has checked the parameter's type.
        unsafe { PrimitiveArray::new(env, self.0?, Primitive::ALL[ELEMENT]) }.start(usize::MAX)
    }
}
