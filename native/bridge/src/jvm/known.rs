//! Every Java method that the library calls, and the JDK's marker objects.
//!
//! An exception in a method is dropped, and the call returns nothing.

use std::ffi::CStr;

use jni_sys::{jmethodID, jvalue};

use super::env::{GlobalObject, jni};
use super::{Class, Env, GlobalClass, JavaString, Object};

/// An instance method without parameters.
#[derive(Clone, Copy)]
pub struct Method {
    class: GlobalClass,
    id: jmethodID,
    /// The first letter of the result's descriptor.
    result: u8,
    returns_string: bool,
}

#[derive(Clone, Copy)]
struct StaticMethod(GlobalClass, jmethodID);

pub struct Known {
    describe: StaticMethod,
    /// Nothing on a JDK where the probe cannot load fields.
    field_offset: Option<StaticMethod>,
    class: GlobalClass,
    /// What `List.of` has for no second item, and what `EnumMap` and `IdentityHashMap` have for null.
    no_item: Option<GlobalObject>,
    null_masks: [Option<GlobalObject>; 2],
    /// Private, so no subclass can override it. It fills in the exception's `stackTrace`.
    pub materialise_stack_trace: Option<Method>,
    /// Called on exactly that class, whose text is computed on demand.
    pub null_pointer_message: Method,
    /// The rest run application code, and only for `print-types` and `record-collections=ALL`.
    pub to_string: Method,
    pub size: Method,
    pub iterator: Method,
    pub has_next: Method,
    pub next: Method,
    pub entry_set: Method,
    pub key: Method,
    pub value: Method,
}

// SAFETY: method ids of the JDK's classes are valid on every thread and for good.
unsafe impl Send for Known {}
// SAFETY: as above.
unsafe impl Sync for Known {}

impl Known {
    pub fn find(env: Env<'_>) -> Option<Self> {
        const OBJECT: &CStr = c"()Ljava/lang/Object;";
        const STRING: &CStr = c"()Ljava/lang/String;";
        env.expect_locals(64);
        let method = |class, name, descriptor| Method::find(env, class, name, descriptor);
        let loads = |name, descriptor| StaticMethod::find(env, c"java/lang/CalltapeFieldLoads", name, descriptor);
        let can_load_fields = loads(c"check", c"()V").is_some_and(|StaticMethod(class, id)| {
            // SAFETY: the method is static, void and takes no arguments.
            env.checked(unsafe { jni!(env, CallStaticVoidMethodA, class.get().raw(), id, [].as_ptr()) }).is_some()
        });
        Some(Known {
            describe: StaticMethod::find(env, c"java/lang/CalltapeValues", c"describe", c"(Ljava/lang/Object;)J")?,
            field_offset: can_load_fields
                .then(|| loads(c"offset", c"(Ljava/lang/Class;Ljava/lang/String;)J"))
                .flatten(),
            class: env.jdk_class(c"java/lang/Class")?,
            no_item: env.jdk_constant(c"java/util/ImmutableCollections", c"EMPTY"),
            null_masks: [
                env.jdk_constant(c"java/util/EnumMap", c"NULL"),
                env.jdk_constant(c"java/util/IdentityHashMap", c"NULL_KEY"),
            ],
            materialise_stack_trace: method(
                c"java/lang/Throwable",
                c"getOurStackTrace",
                c"()[Ljava/lang/StackTraceElement;",
            ),
            null_pointer_message: method(c"java/lang/NullPointerException", c"getMessage", STRING)?,
            to_string: method(c"java/lang/Object", c"toString", STRING)?,
            size: method(c"java/util/Collection", c"size", c"()I")?,
            iterator: method(c"java/util/Collection", c"iterator", c"()Ljava/util/Iterator;")?,
            has_next: method(c"java/util/Iterator", c"hasNext", c"()Z")?,
            next: method(c"java/util/Iterator", c"next", OBJECT)?,
            entry_set: method(c"java/util/Map", c"entrySet", c"()Ljava/util/Set;")?,
            key: method(c"java/util/Map$Entry", c"getKey", OBJECT)?,
            value: method(c"java/util/Map$Entry", c"getValue", OBJECT)?,
        })
    }

    /// The probe's description of an object. It fails when the stack is all but used up.
    pub fn describe(&self, env: Env<'_>, object: Object<'_>) -> Option<i64> {
        let StaticMethod(class, id) = self.describe;
        // SAFETY: the method is static, takes one object and returns a long.
        env.checked(unsafe { jni!(env, CallStaticLongMethodA, class.get().raw(), id, &jvalue { l: object.raw() }) })
    }

    pub fn field_offset(&self, env: Env<'_>, declaring: Class<'_>, name: &str) -> Option<i64> {
        let StaticMethod(class, id) = self.field_offset?;
        let arguments = [jvalue { l: declaring.raw() }, jvalue { l: env.new_string(name)?.raw() }];
        // SAFETY: the method is static, takes a class and a string, and returns a long.
        env.checked(unsafe { jni!(env, CallStaticLongMethodA, class.get().raw(), id, arguments.as_ptr()) })
    }

    pub fn is_no_item(&self, env: Env<'_>, item: Object<'_>) -> bool {
        self.no_item.is_some_and(|marker| env.is_same(marker.get(), item))
    }

    /// Returns nothing for an object that stands for null.
    pub fn unmask<'a>(&self, env: Env<'a>, object: Object<'a>) -> Option<Object<'a>> {
        (!self.null_masks.iter().flatten().any(|mask| env.is_same(mask.get(), object))).then_some(object)
    }

    pub fn as_class<'a>(&self, env: Env<'a>, object: Object<'a>) -> Option<Class<'a>> {
        env.is_instance(object, self.class).then_some(Class(object))
    }
}

impl StaticMethod {
    fn find(env: Env<'_>, class: &CStr, name: &CStr, descriptor: &CStr) -> Option<Self> {
        let class = env.jdk_class(class)?;
        // SAFETY: the class is live and the names are C strings.
        let id = unsafe { jni!(env, GetStaticMethodID, class.get().raw(), name.as_ptr(), descriptor.as_ptr()) };
        env.checked(StaticMethod(class, id))
    }
}

impl Method {
    fn find(env: Env<'_>, class: &CStr, name: &CStr, descriptor: &CStr) -> Option<Self> {
        let class = env.jdk_class(class)?;
        // SAFETY: the class is live and the names are C strings.
        let id = unsafe { jni!(env, GetMethodID, class.get().raw(), name.as_ptr(), descriptor.as_ptr()) };
        let result = descriptor.to_bytes().strip_prefix(b"()").expect("a method without parameters");
        env.checked(Method { class, id, result: result[0], returns_string: result == b"Ljava/lang/String;" })
    }

    /// The calls return nothing, too, if the receiver does not have the method.
    pub fn object<'a>(self, env: Env<'a>, receiver: Object<'a>) -> Option<Option<Object<'a>>> {
        (matches!(self.result, b'L' | b'[') && env.is_instance(receiver, self.class)).then_some(())?;
        // SAFETY: the receiver has the method, which takes nothing and returns a reference.
        let result = unsafe { jni!(env, CallObjectMethodA, receiver.raw(), self.id, [].as_ptr()) };
        env.checked(result).map(|result| env.local(result))
    }

    pub fn string<'a>(self, env: Env<'a>, receiver: Object<'a>) -> Option<JavaString<'a>> {
        let result = self.returns_string.then(|| self.object(env, receiver))???;
        // SAFETY: the method is declared to return a string.
        Some(unsafe { JavaString::new(env, result) })
    }

    /// For a method that returns an `int` or a `boolean`.
    pub fn number(self, env: Env<'_>, receiver: Object<'_>) -> Option<i32> {
        env.is_instance(receiver, self.class).then_some(())?;
        // SAFETY: the receiver has the method, which takes nothing and is called by the type of its result.
        env.checked(unsafe {
            match self.result {
                b'I' => jni!(env, CallIntMethodA, receiver.raw(), self.id, [].as_ptr()),
                b'Z' => jni!(env, CallBooleanMethodA, receiver.raw(), self.id, [].as_ptr()).into(),
                _ => return None,
            }
        })
    }
}
