//! A field of a class.

use std::ptr::NonNull;

use calltape_names::Primitive;
use jni::strings::JNIString;
use jni::sys::_jfieldID;
use once_cell::sync::OnceCell;

use crate::env::call;
use crate::{Class, Env, Object};

pub(crate) const STATIC: i32 = 0x8;
const FINAL: i32 = 0x10;
const TRANSIENT: i32 = 0x80;
pub(crate) const SYNTHETIC: i32 = 0x1000;

/// A field as its class declares it. The id is of a field of that type, static if the modifiers say so.
pub struct Declared {
    pub(crate) id: NonNull<_jfieldID>,
    pub(crate) name: String,
    pub(crate) descriptor: String,
    pub(crate) modifiers: i32,
}

impl Declared {
    pub fn descriptor(&self) -> &str {
        &self.descriptor
    }

    /// Nothing if the class has no such field.
    pub fn look_up(env: Env<'_>, class: Class<'_>, name: String, descriptor: String, modifiers: i32) -> Option<Self> {
        let [c_name, c_descriptor] = [&name, &descriptor].map(JNIString::new);
        // SAFETY: the class is live and the names are C strings. The JVM checks the type, and whether the field is static.
        let id = env.checked(unsafe {
            match modifiers & STATIC {
                0 => call!(env, GetFieldID, class.raw(), c_name.as_ptr(), c_descriptor.as_ptr()),
                _ => call!(env, GetStaticFieldID, class.raw(), c_name.as_ptr(), c_descriptor.as_ptr()),
            }
        })?;
        Some(Declared { id: NonNull::new(id)?, name, descriptor, modifiers })
    }
}

pub struct Field {
    pub(crate) id: NonNull<_jfieldID>,
    pub class: String,
    pub name: String,
    pub descriptor: String,
    /// Nothing for a reference.
    pub primitive: Option<Primitive>,
    modifiers: i32,
    /// Another field has the same name and class name, as obfuscators and class loaders can arrange.
    pub has_namesake: bool,
    /// As `Unsafe` gives it, once someone has looked it up.
    pub offset: OnceCell<i64>,
}

// SAFETY: a field id is an opaque token that is valid on every thread.
unsafe impl Send for Field {}
// SAFETY: as above.
unsafe impl Sync for Field {}

#[derive(Clone, Copy)]
pub enum FieldValue<'a> {
    /// A float comes as its raw bits.
    Primitive(Primitive, i64),
    Reference(Option<Object<'a>>),
}

impl Field {
    pub(crate) fn new(class: &str, Declared { id, name, descriptor, modifiers }: Declared) -> Self {
        let (class, primitive) = (class.to_owned(), Primitive::of_descriptor(&descriptor));
        Field { id, class, name, descriptor, primitive, modifiers, has_namesake: false, offset: OnceCell::new() }
    }

    pub fn is_static(&self) -> bool {
        self.modifiers & STATIC != 0
    }

    pub fn is_final(&self) -> bool {
        self.modifiers & FINAL != 0
    }

    pub fn is_transient(&self) -> bool {
        self.modifiers & TRANSIENT != 0
    }

    pub fn is_synthetic(&self) -> bool {
        self.modifiers & SYNTHETIC != 0
    }

    /// Equal for the same field of classes that are laid out alike.
    pub fn address(&self) -> usize {
        self.id.addr().get()
    }

    /// That JDK finds an offset only by reflection, which loads classes. It is in the id, above two flags.
    pub fn offset_on_jdk_8(&self) -> Option<i64> {
        (!self.is_static()).then(|| (self.address() >> 2) as i64)
    }

    /// # Safety
    /// It is a static field of this class.
    pub(crate) unsafe fn read_static<'a>(&self, env: Env<'a>, class: Class<'a>) -> FieldValue<'a> {
        let (class, id) = (class.raw(), self.id.as_ptr());
        // SAFETY: as the caller promises; it is read with the function for its type.
        unsafe {
            match self.primitive {
                None => FieldValue::Reference(env.local(call!(env, GetStaticObjectField, class, id))),
                Some(primitive) => FieldValue::Primitive(
                    primitive,
                    match primitive {
                        Primitive::Boolean => call!(env, GetStaticBooleanField, class, id).into(),
                        Primitive::Byte => call!(env, GetStaticByteField, class, id).into(),
                        Primitive::Short => call!(env, GetStaticShortField, class, id).into(),
                        Primitive::Char => call!(env, GetStaticCharField, class, id).into(),
                        Primitive::Int => call!(env, GetStaticIntField, class, id).into(),
                        Primitive::Long => call!(env, GetStaticLongField, class, id),
                        Primitive::Float => call!(env, GetStaticFloatField, class, id).to_bits().into(),
                        Primitive::Double => call!(env, GetStaticDoubleField, class, id).to_bits() as i64,
                    },
                ),
            }
        }
    }
}
