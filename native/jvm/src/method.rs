//! Calls of Java methods. An exception in one is dropped, and the call returns nothing.

use std::ffi::CStr;

use jni::sys::{jmethodID, jvalue};

use crate::env::call;
use crate::{Env, GlobalClass, JavaString, Object};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Argument(jvalue);

impl Argument {
    pub const NULL: Self = Argument(jvalue { l: std::ptr::null_mut() });

    pub fn object(object: Object<'_>) -> Self {
        Argument(jvalue { l: object.raw() })
    }

    pub fn int(number: i32) -> Self {
        Argument(jvalue { i: number })
    }
}

#[derive(Clone, Copy)]
struct Target {
    class: GlobalClass,
    id: jmethodID,
    /// The first letter of the result's descriptor.
    result: u8,
}

// SAFETY: a method id is valid on every thread for as long as its class lives, and `class` keeps that alive.
unsafe impl Send for Target {}
// SAFETY: as above.
unsafe impl Sync for Target {}

impl Target {
    fn of(env: Env<'_>, class: GlobalClass, id: jmethodID, descriptor: &CStr) -> Option<Self> {
        let result = descriptor.to_bytes().rsplit(|&byte| byte == b')').next()?[0];
        env.checked(Target { class, id, result: if result == b'[' { b'L' } else { result } })
    }
}

#[derive(Clone, Copy)]
pub struct StaticMethod(Target);

/// Defines the call of a static method with one type of result. It returns nothing for a method with another.
macro_rules! static_call {
    ($name:ident, $letter:literal, $function:ident, $result:ty) => {
        /// # Safety
        /// The arguments are live, and of the types that the method takes.
        pub unsafe fn $name(self, env: Env<'_>, arguments: &[Argument]) -> Option<$result> {
            let Target { class, id, result } = self.0;
            (result == $letter).then_some(())?;
            // SAFETY: as the caller promises; the function is the one for the method's result.
            env.checked(unsafe { call!(env, $function, class.get().raw(), id, arguments.as_ptr().cast()) })
        }
    };
}

impl StaticMethod {
    pub fn find(env: Env<'_>, class: GlobalClass, name: &CStr, descriptor: &CStr) -> Option<Self> {
        // SAFETY: the class is live and the names are C strings.
        let id = unsafe { call!(env, GetStaticMethodID, class.get().raw(), name.as_ptr(), descriptor.as_ptr()) };
        Target::of(env, class, id, descriptor).map(StaticMethod)
    }

    static_call!(void, b'V', CallStaticVoidMethodA, ());
    static_call!(boolean, b'Z', CallStaticBooleanMethodA, bool);
    static_call!(long, b'J', CallStaticLongMethodA, i64);
    static_call!(raw_object, b'L', CallStaticObjectMethodA, jni::sys::jobject);

    /// Null is nothing too.
    ///
    /// # Safety
    /// As for the others.
    pub unsafe fn object<'a>(self, env: Env<'a>, arguments: &[Argument]) -> Option<Object<'a>> {
        // SAFETY: as the caller promises.
        env.local(unsafe { self.raw_object(env, arguments) }?)
    }
}

/// An instance method that takes nothing, or one int or long. A call returns nothing if the receiver does not have it.
#[derive(Clone, Copy)]
pub struct Method {
    target: Target,
    returns_string: bool,
    /// For a method that takes one. Any other ignores it, and an int lies in its low half.
    number: i64,
}

impl Method {
    pub fn find(env: Env<'_>, class: &CStr, name: &CStr, descriptor: &CStr) -> Option<Self> {
        let text = descriptor.to_bytes();
        assert!([&b"()"[..], b"(I)", b"(J)"].iter().any(|start| text.starts_with(start)));
        let class = env.jdk_class(class)?;
        // SAFETY: the class is live and the names are C strings.
        let id = unsafe { call!(env, GetMethodID, class.get().raw(), name.as_ptr(), descriptor.as_ptr()) };
        let returns_string = text.ends_with(b")Ljava/lang/String;");
        Some(Method { target: Target::of(env, class, id, descriptor)?, returns_string, number: 0 })
    }

    pub fn with(self, number: i64) -> Self {
        Method { number, ..self }
    }

    pub fn object<'a>(self, env: Env<'a>, receiver: Object<'a>) -> Option<Option<Object<'a>>> {
        let Target { class, id, result } = self.target;
        (result == b'L' && env.is_instance(receiver, class)).then_some(())?;
        // SAFETY: the receiver has the method, which takes a number at most and returns a reference.
        let result = unsafe { call!(env, CallObjectMethodA, receiver.raw(), id, &jvalue { j: self.number }) };
        env.checked(result).map(|result| env.local(result))
    }

    pub fn string<'a>(self, env: Env<'a>, receiver: Object<'a>) -> Option<JavaString<'a>> {
        let result = self.returns_string.then(|| self.object(env, receiver))???;
        // SAFETY: the method is declared to return a string.
        Some(unsafe { JavaString::new(env, result) })
    }

    /// For a method that returns an `int` or a `boolean`.
    pub fn number(self, env: Env<'_>, receiver: Object<'_>) -> Option<i32> {
        let (Target { class, id, result }, number) = (self.target, jvalue { j: self.number });
        env.is_instance(receiver, class).then_some(())?;
        // SAFETY: the receiver has the method, which takes a number at most and is called by the type of its result.
        env.checked(unsafe {
            match result {
                b'I' => call!(env, CallIntMethodA, receiver.raw(), id, &number),
                b'Z' => call!(env, CallBooleanMethodA, receiver.raw(), id, &number).into(),
                _ => return None,
            }
        })
    }
}
