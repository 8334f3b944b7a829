//! The fields of a class, and reading them from its instances.

use std::collections::{HashMap, HashSet};
use std::ptr::NonNull;
use std::sync::OnceLock;

use calltape_format::value::Scalar;
use jni_sys::{_jfieldID, jfieldID};

use super::env::jni;
use super::{Class, Env, GlobalClass, Inspector, JavaString, Object, ObjectArray, PrimitiveArray};

pub(super) const STATIC: i32 = 0x8;
pub(super) const SYNTHETIC: i32 = 0x1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub const ALL: [Primitive; 8] =
        [Self::Boolean, Self::Byte, Self::Short, Self::Char, Self::Int, Self::Long, Self::Float, Self::Double];

    pub fn of_descriptor(descriptor: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|primitive| primitive.descriptor() == descriptor)
    }

    pub fn descriptor(self) -> &'static str {
        ["Z", "B", "S", "C", "I", "J", "F", "D"][self as usize]
    }

    pub fn size(self) -> u8 {
        [1, 1, 2, 2, 4, 8, 4, 8][self as usize]
    }

    /// Floats come as their raw bits.
    #[inline(always)]
    pub fn scalar(self, bits: i64) -> Scalar {
        match self {
            Self::Boolean => Scalar::Boolean(bits & 1 != 0),
            Self::Byte => Scalar::Byte(bits as i8),
            Self::Short => Scalar::Short(bits as i16),
            Self::Char => Scalar::Char(bits as u16),
            Self::Int => Scalar::Int(bits as i32),
            Self::Long => Scalar::Long(bits),
            Self::Float => Scalar::Float(f32::from_bits(bits as u32)),
            Self::Double => Scalar::Double(f64::from_bits(bits as u64)),
        }
    }
}

pub struct Field {
    id: NonNull<_jfieldID>,
    pub class: String,
    pub name: String,
    pub descriptor: String,
    /// Nothing for a reference.
    pub primitive: Option<Primitive>,
    modifiers: i32,
    /// Another field has the same name and class name, as obfuscators and class loaders can arrange.
    pub has_namesake: bool,
    /// The permanent layout of an object that was found here before, which saves looking up the next one's.
    pub usual_target: OnceLock<&'static Layout>,
    /// As `Unsafe` gives it. It is looked up when a handle's field is first searched for.
    pub offset: OnceLock<i64>,
}

// SAFETY: a field id is an opaque token that is valid on every thread.
unsafe impl Send for Field {}
// SAFETY: as above.
unsafe impl Sync for Field {}

#[derive(Clone, Copy)]
pub enum FieldValue<'a> {
    Primitive(Primitive, i64),
    Reference(Option<Object<'a>>),
}

/// A field as its class declares it. The id is of a field of that type, static if the modifiers say so.
pub(super) struct Declared {
    pub id: jfieldID,
    pub name: String,
    pub descriptor: String,
    pub modifiers: i32,
}

impl Field {
    fn all_of(env: Env<'_>, inspector: Inspector, class: Class<'_>) -> Vec<Self> {
        let name = inspector.class_name(env, class).unwrap_or_default();
        inspector.fields(env, class, &name).into_iter().filter_map(|declared| Field::new(&name, declared)).collect()
    }

    /// With those of its superclasses first.
    fn inherited<'a>(env: Env<'a>, inspector: Inspector, class: Class<'a>) -> Vec<Self> {
        let hierarchy: Vec<_> = std::iter::successors(Some(class), |&class| env.superclass(class)).collect();
        hierarchy.into_iter().rev().flat_map(|it| Field::all_of(env, inspector, it)).collect()
    }

    fn new(class_name: &str, Declared { id, name, descriptor, modifiers }: Declared) -> Option<Self> {
        let (class, primitive) = (class_name.to_owned(), Primitive::of_descriptor(&descriptor));
        Some(Field {
            id: NonNull::new(id)?,
            class,
            name,
            descriptor,
            primitive,
            modifiers,
            has_namesake: false,
            usual_target: OnceLock::new(),
            offset: OnceLock::new(),
        })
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
        (self.modifiers & STATIC == 0).then(|| (self.address() >> 2) as i64)
    }

    /// Those that the class declares.
    pub fn statics_of(env: Env<'_>, inspector: Inspector, class: Class<'_>) -> Vec<Self> {
        Self::only(STATIC, Self::all_of(env, inspector, class))
    }

    /// Keeps the static fields, or with zero the others.
    fn only(staticness: i32, mut fields: Vec<Self>) -> Vec<Self> {
        let mut counts = HashMap::<_, u32>::new();
        fields.iter().for_each(|field| *counts.entry((field.class.clone(), field.name.clone())).or_default() += 1);
        fields.retain(|field| field.modifiers & STATIC == staticness);
        fields.iter_mut().for_each(|field| field.has_namesake = counts[&(field.class.clone(), field.name.clone())] > 1);
        fields
    }

    /// Finds a static field among those that an initialised class declares, and reads it.
    pub fn read_static<'a>(
        env: Env<'a>,
        inspector: Inspector,
        class: Class<'a>,
        name: &str,
    ) -> Option<(Field, FieldValue<'a>)> {
        let mut fields = Field::all_of(env, inspector, class).into_iter();
        let field = fields.find(|field| field.name == name && field.modifiers & STATIC != 0)?;
        let (class, id) = (class.raw(), field.id.as_ptr());
        // SAFETY: the field is a static one of this class, and is read with the function for its type.
        let value = unsafe {
            match field.primitive {
                None => FieldValue::Reference(env.local(jni!(env, GetStaticObjectField, class, id))),
                Some(primitive) => FieldValue::Primitive(
                    primitive,
                    match primitive {
                        Primitive::Boolean => jni!(env, GetStaticBooleanField, class, id).into(),
                        Primitive::Byte => jni!(env, GetStaticByteField, class, id).into(),
                        Primitive::Short => jni!(env, GetStaticShortField, class, id).into(),
                        Primitive::Char => jni!(env, GetStaticCharField, class, id).into(),
                        Primitive::Int => jni!(env, GetStaticIntField, class, id).into(),
                        Primitive::Long => jni!(env, GetStaticLongField, class, id),
                        Primitive::Float => jni!(env, GetStaticFloatField, class, id).to_bits().into(),
                        Primitive::Double => jni!(env, GetStaticDoubleField, class, id).to_bits() as i64,
                    },
                ),
            }
        };
        Some((field, value))
    }
}

/// A class's instance fields, those of its superclasses first. Unlike reflection, finding them loads no class.
#[derive(Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// The static fields that hide a superclass's field, each as its class, a dot and its name.
    pub hiding_statics: Vec<String>,
    /// Only for a class in `java.*`.
    class: Option<GlobalClass>,
}

impl Layout {
    pub fn of<'a>(env: Env<'a>, inspector: Inspector, class: Class<'a>) -> Self {
        let all = Field::inherited(env, inspector, class);
        let mut names = HashSet::new();
        let hiding = all.iter().filter(|field| !names.insert(&field.name) && field.modifiers & STATIC != 0);
        let hiding_statics = hiding.map(|field| format!("{}.{}", field.class, field.name)).collect();
        let fields = Field::only(0, all);
        let is_permanent =
            inspector.class_name(env, class).is_some_and(|name| name.starts_with("java.") && !name.contains("$$"));
        Layout { fields, hiding_statics, class: is_permanent.then(|| env.keep_forever(class)).flatten() }
    }

    pub fn fields_of<'a>(env: Env<'a>, inspector: Inspector, class: Class<'a>) -> Vec<Field> {
        Field::only(0, Field::inherited(env, inspector, class))
    }

    /// Whether its class is never unloaded.
    pub fn is_permanent(&self) -> bool {
        self.class.is_some()
    }
}

/// An object together with a layout that it is known to have.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub env: Env<'a>,
    pub object: Object<'a>,
    pub layout: &'static Layout,
}

impl<'a> Instance<'a> {
    /// # Safety
    /// The layout is that of the object's class or of a superclass.
    #[inline(always)]
    pub unsafe fn new(env: Env<'a>, object: Object<'a>, layout: &'static Layout) -> Self {
        Instance { env, object, layout }
    }

    /// Asks the JVM whether the object has the layout.
    pub fn checked(env: Env<'a>, object: Object<'a>, layout: &'static Layout) -> Option<Self> {
        env.is_instance(object, layout.class?).then_some(Instance { env, object, layout })
    }

    /// Reads the field with this index in the layout.
    #[inline]
    pub fn read(self, index: usize) -> FieldValue<'a> {
        let field = &self.layout.fields[index];
        let (env, object, id) = (self.env, self.object.raw(), field.id.as_ptr());
        // SAFETY: the object has this instance field, and it is read with the function for its type.
        unsafe {
            match field.primitive {
                None => FieldValue::Reference(env.local(jni!(env, GetObjectField, object, id))),
                Some(primitive) => FieldValue::Primitive(
                    primitive,
                    match primitive {
                        Primitive::Boolean => jni!(env, GetBooleanField, object, id).into(),
                        Primitive::Byte => jni!(env, GetByteField, object, id).into(),
                        Primitive::Short => jni!(env, GetShortField, object, id).into(),
                        Primitive::Char => jni!(env, GetCharField, object, id).into(),
                        Primitive::Int => jni!(env, GetIntField, object, id).into(),
                        Primitive::Long => jni!(env, GetLongField, object, id),
                        Primitive::Float => jni!(env, GetFloatField, object, id).to_bits().into(),
                        Primitive::Double => jni!(env, GetDoubleField, object, id).to_bits() as i64,
                    },
                ),
            }
        }
    }

    /// The accessors by name return nothing unless the field exists and has the type asked for. Where a subclass hides
    /// a field, they read the superclass's.
    pub fn field(self, name: &str) -> Option<(&'static Field, FieldValue<'a>)> {
        let index = self.layout.fields.iter().position(|field| field.name == name)?;
        Some((&self.layout.fields[index], self.read(index)))
    }

    /// Makes a bare `Throwable`, which `class` is, with these values in the fields that this exception has for them.
    pub(super) fn throwable_with(self, class: GlobalClass, backtrace: Object<'a>, depth: i32) -> Option<Object<'a>> {
        let id = |name: &str, descriptor: &str| {
            let is_it = |field: &&Field| {
                (&*field.class, &*field.name, &*field.descriptor) == ("java.lang.Throwable", name, descriptor)
            };
            self.layout.fields.iter().find(is_it).map(|field| field.id.as_ptr())
        };
        let (env, backtrace_id, depth_id) = (self.env, id("backtrace", "Ljava/lang/Object;")?, id("depth", "I")?);
        // SAFETY: the new object is a `Throwable`, whose fields these are, and each is set by its type.
        unsafe {
            let copy = env.local(env.checked(jni!(env, AllocObject, class.get().raw()))?)?;
            jni!(env, SetObjectField, copy.raw(), backtrace_id, backtrace.raw());
            jni!(env, SetIntField, copy.raw(), depth_id, depth);
            Some(copy)
        }
    }

    pub fn has(self, name: &str) -> bool {
        self.layout.fields.iter().any(|field| field.name == name)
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

    pub fn classes(self, name: &str) -> Option<impl Iterator<Item = Class<'a>>> {
        self.declared(name, |descriptor| descriptor == "[Ljava/lang/Class;")?;
        let array = self.objects(name)?;
        Some((0..array.len()).filter_map(move |index| array.get(index).map(Class)))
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

    fn declared(self, name: &str, fits: fn(&str) -> bool) -> Option<(&'static Field, Option<Object<'a>>)> {
        match self.field(name)? {
            (field, FieldValue::Reference(object)) if fits(&field.descriptor) => Some((field, object)),
            _ => None,
        }
    }
}
