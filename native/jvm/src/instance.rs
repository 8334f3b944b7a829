//! Reading the fields of an object.

use calltape_names::Primitive;

use crate::env::call;
use crate::{Class, Env, Field, FieldValue, GlobalClass, JavaString, Layout, Object, ObjectArray, PrimitiveArray};

/// An object together with a layout that it is known to have.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub env: Env<'a>,
    object: Object<'a>,
    layout: &'a Layout,
}

impl<'a> Instance<'a> {
    /// # Safety
    /// The layout is that of the object's class or of a superclass.
    #[inline(always)]
    pub unsafe fn new(env: Env<'a>, object: Object<'a>, layout: &'a Layout) -> Self {
        Instance { env, object, layout }
    }

    /// Asks the JVM whether the object has the layout.
    pub fn checked(env: Env<'a>, object: Object<'a>, layout: &'a Layout) -> Option<Self> {
        env.is_instance(object, layout.class?).then_some(Instance { env, object, layout })
    }

    pub fn object(self) -> Object<'a> {
        self.object
    }

    pub fn layout(self) -> &'a Layout {
        self.layout
    }

    /// Reads the field with this index in the layout.
    #[inline]
    pub fn read(self, index: usize) -> FieldValue<'a> {
        let field = &self.layout.fields()[index];
        let (env, object, id) = (self.env, self.object.raw(), field.id.as_ptr());
        // SAFETY: the object has this instance field, and it is read with the function for its type.
        unsafe {
            match field.primitive {
                None => FieldValue::Reference(env.local(call!(env, GetObjectField, object, id))),
                Some(primitive) => FieldValue::Primitive(
                    primitive,
                    match primitive {
                        Primitive::Boolean => call!(env, GetBooleanField, object, id).into(),
                        Primitive::Byte => call!(env, GetByteField, object, id).into(),
                        Primitive::Short => call!(env, GetShortField, object, id).into(),
                        Primitive::Char => call!(env, GetCharField, object, id).into(),
                        Primitive::Int => call!(env, GetIntField, object, id).into(),
                        Primitive::Long => call!(env, GetLongField, object, id),
                        Primitive::Float => call!(env, GetFloatField, object, id).to_bits().into(),
                        Primitive::Double => call!(env, GetDoubleField, object, id).to_bits() as i64,
                    },
                ),
            }
        }
    }

    /// The accessors by name return nothing unless the field exists and has the type asked for. Where a subclass hides
    /// a field, they read the superclass's.
    pub fn field(self, name: &str) -> Option<(&'a Field, FieldValue<'a>)> {
        let index = self.layout.index_of(name)?;
        Some((&self.layout.fields()[index], self.read(index)))
    }

    /// Makes a bare `Throwable` with these values in the fields that this exception has for them.
    ///
    /// # Safety
    /// `class` is `Throwable`.
    pub unsafe fn throwable_with(self, class: GlobalClass, backtrace: Object<'a>, depth: i32) -> Option<Object<'a>> {
        let id = |name: &str, descriptor: &str| {
            let is_it = |field: &&Field| {
                (&*field.class, &*field.name, &*field.descriptor) == ("java.lang.Throwable", name, descriptor)
            };
            self.layout.fields().iter().find(is_it).map(|field| field.id.as_ptr())
        };
        let (env, backtrace_id, depth_id) = (self.env, id("backtrace", "Ljava/lang/Object;")?, id("depth", "I")?);
        // SAFETY: the new object is a `Throwable`, whose fields these are, and each is set by its type.
        unsafe {
            let copy = env.local(env.checked(call!(env, AllocObject, class.get().raw()))?)?;
            call!(env, SetObjectField, copy.raw(), backtrace_id, backtrace.raw());
            call!(env, SetIntField, copy.raw(), depth_id, depth);
            Some(copy)
        }
    }

    pub fn has(self, name: &str) -> bool {
        self.layout.index_of(name).is_some()
    }

    pub fn number(self, name: &str) -> Option<i64> {
        match self.field(name)?.1 {
            FieldValue::Primitive(_, bits) => Some(bits),
            FieldValue::Reference(_) => None,
        }
    }

    pub fn count(self, name: &str) -> Option<usize> {
        self.number(name)?.try_into().ok()
    }

    pub fn reference(self, name: &str) -> Option<Option<Object<'a>>> {
        self.declared(name, |_| true).map(|(_, object)| object)
    }

    /// Like the arrays below, nothing if it is null.
    pub fn string(self, name: &str) -> Option<JavaString<'a>> {
        let object = self.declared(name, |descriptor| descriptor == "Ljava/lang/String;")?.1?;
        // SAFETY: the field is declared as a string.
        Some(unsafe { JavaString::new(self.env, object) })
    }

    pub fn class(self, name: &str) -> Option<Class<'a>> {
        self.declared(name, |descriptor| descriptor == "Ljava/lang/Class;")?.1.map(Class)
    }

    pub fn objects(self, name: &str) -> Option<ObjectArray<'a>> {
        let object = self.declared(name, |descriptor| descriptor.starts_with("[L"))?.1?;
        // SAFETY: the field is declared as an array of references.
        Some(unsafe { ObjectArray::new(self.env, object) })
    }

    pub fn primitives(self, name: &str) -> Option<PrimitiveArray<'a>> {
        let (field, object) = self.declared(name, |_| true)?;
        let element = Primitive::of_descriptor(field.descriptor.strip_prefix('[')?)?;
        // SAFETY: the field is declared as an array of that type.
        Some(unsafe { PrimitiveArray::new(self.env, object?, element) })
    }

    fn declared(self, name: &str, fits: fn(&str) -> bool) -> Option<(&'a Field, Option<Object<'a>>)> {
        match self.field(name)? {
            (field, FieldValue::Reference(object)) if fits(&field.descriptor) => Some((field, object)),
            _ => None,
        }
    }
}
