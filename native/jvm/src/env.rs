//! A thread's JNI environment, and references that live as long as the native call.
//!
//! Local references are not deleted one by one: callers bound their number, and the JVM drops them on return.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr::NonNull;

use jni::sys::{_jobject, JNIEnv, JNINativeMethod, jobject};

/// Calls a JNI function. All that are used exist in JNI 1.6.
macro_rules! call {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        ((**$env.raw()).v1_6.$function)($env.raw() $(, $argument)*)
    };
}
pub(crate) use call;

/// As the JVM passes it to a native method.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Env<'a>(*mut JNIEnv, PhantomData<&'a ()>);

/// Not null. A native method's nullable parameter is an `Option<Object>`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object<'a>(NonNull<_jobject>, PhantomData<&'a ()>);

/// An instance of `java.lang.Class`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Class<'a>(pub(crate) Object<'a>);

/// An instance of `java.lang.ClassLoader`, as the JVM passes it to a hook.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Loader<'a>(Object<'a>);

impl<'a> Loader<'a> {
    pub fn object(self) -> Object<'a> {
        self.0
    }
}

/// Keeps its object alive for good, so only the JDK's own get one.
#[derive(Clone, Copy)]
pub struct GlobalObject(Object<'static>);

// SAFETY: a global reference is valid on every thread, and this one is never deleted.
unsafe impl Send for GlobalObject {}
// SAFETY: as above.
unsafe impl Sync for GlobalObject {}

impl GlobalObject {
    pub fn get(self) -> Object<'static> {
        self.0
    }
}

#[derive(Clone, Copy)]
pub struct GlobalClass(GlobalObject);

impl GlobalClass {
    pub fn get(self) -> Class<'static> {
        Class(self.0.get())
    }
}

impl Object<'_> {
    #[inline(always)]
    pub(crate) fn raw(self) -> jobject {
        self.0.as_ptr()
    }
}

impl<'a> Class<'a> {
    /// # Safety
    /// The object is a class.
    pub unsafe fn from_object(object: Object<'a>) -> Self {
        Class(object)
    }

    pub fn object(self) -> Object<'a> {
        self.0
    }

    pub(crate) fn raw(self) -> jobject {
        self.0.raw()
    }
}

impl<'a> Env<'a> {
    /// # Safety
    /// `raw` is this thread's environment, and the result does not outlive the native call or callback.
    pub unsafe fn from_raw(raw: *mut JNIEnv) -> Self {
        Env(raw, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn raw(self) -> *mut JNIEnv {
        self.0
    }

    /// Takes a local reference that a JNI or JVMTI function has just returned.
    #[inline(always)]
    pub(crate) fn local(self, raw: jobject) -> Option<Object<'a>> {
        NonNull::new(raw).map(|object| Object(object, PhantomData))
    }

    /// Drops any exception that the last call threw, and gives its result only if there was none.
    pub(crate) fn checked<T>(self, result: T) -> Option<T> {
        // SAFETY: these functions may be called with an exception pending, and the local reference is not used again.
        unsafe {
            if call!(self, ExceptionCheck) {
                let thrown = call!(self, ExceptionOccurred);
                call!(self, ExceptionClear);
                self.put_aside_if_stop(self.local(thrown)?);
                call!(self, DeleteLocalRef, thrown);
                return None;
            }
        }
        Some(result)
    }

    pub fn is_throwing(self) -> bool {
        // SAFETY: the function may be called with an exception pending.
        unsafe { call!(self, ExceptionCheck) }
    }

    /// HotSpot makes room by itself, but `-Xcheck:jni` warns on stdout unless it is asked first.
    pub fn expect_locals(self, count: usize) {
        // SAFETY: the function has no preconditions.
        if unsafe { call!(self, EnsureLocalCapacity, count.min(1 << 16) as i32) } != 0 {
            self.checked(());
        }
    }

    /// Loads and initialises a class of the JDK, given as `java/lang/String`.
    pub fn jdk_class(self, name: &CStr) -> Option<GlobalClass> {
        // SAFETY: the name is a C string.
        let class = self.checked(unsafe { call!(self, FindClass, name.as_ptr()) })?;
        let kept = self.keep_forever(Class(self.local(class)?));
        // SAFETY: the local reference is not used again.
        unsafe { call!(self, DeleteLocalRef, class) };
        kept
    }

    /// The value of a static field of type `Object`.
    pub fn jdk_constant(self, class: &CStr, name: &CStr) -> Option<GlobalObject> {
        let class = self.jdk_class(class)?.get().raw();
        // SAFETY: the class is live, the names are C strings, and the id is that of one of its static object fields.
        let constant = unsafe {
            let field =
                self.checked(call!(self, GetStaticFieldID, class, name.as_ptr(), c"Ljava/lang/Object;".as_ptr()))?;
            call!(self, GetStaticObjectField, class, field)
        };
        self.global(self.local(constant)?)
    }

    pub fn keep_forever(self, class: Class<'_>) -> Option<GlobalClass> {
        self.global(class.0).map(GlobalClass)
    }

    pub fn global(self, object: Object<'_>) -> Option<GlobalObject> {
        // SAFETY: the reference is live.
        let global = NonNull::new(unsafe { call!(self, NewGlobalRef, object.raw()) })?;
        Some(GlobalObject(Object(global, PhantomData)))
    }

    pub fn class_of(self, object: Object<'a>) -> Class<'a> {
        // SAFETY: the reference is live.
        Class(self.local(unsafe { call!(self, GetObjectClass, object.raw()) }).expect("every object has a class"))
    }

    pub fn superclass(self, class: Class<'a>) -> Option<Class<'a>> {
        // SAFETY: the reference is a live class.
        self.local(unsafe { call!(self, GetSuperclass, class.raw()) }).map(Class)
    }

    /// Drops the local references that `work` makes. It must be `Send` so that it cannot hold this environment, whose
    /// references would seem to outlast the frame.
    pub fn in_frame<T>(self, work: impl for<'b> FnOnce(Env<'b>) -> T + Send) -> Option<T> {
        self.in_frame_with(&[], |env, _| work(env))
    }

    /// The same for work on classes from outside the frame.
    pub fn in_frame_with<T>(
        self,
        classes: &[Class<'a>],
        work: impl for<'b> FnOnce(Env<'b>, &[Class<'b>]) -> T + Send,
    ) -> Option<T> {
        // SAFETY: the frame that is popped is the one pushed, and no reference made in it can leave `work`.
        unsafe {
            self.checked(call!(self, PushLocalFrame, 16))?;
            let result = work(self, classes);
            call!(self, PopLocalFrame, std::ptr::null_mut());
            Some(result)
        }
    }

    /// Binds the native methods of a class.
    ///
    /// # Safety
    /// Each function has the calling convention and the parameters that its descriptor says.
    pub unsafe fn bind(self, class: GlobalClass, methods: &[JNINativeMethod]) -> Option<()> {
        let class = class.get().raw();
        // SAFETY: as the caller promises.
        self.checked(unsafe { call!(self, RegisterNatives, class, methods.as_ptr(), methods.len() as i32) }).map(drop)
    }

    pub fn is_instance(self, object: Object<'_>, class: GlobalClass) -> bool {
        // SAFETY: both references are live, and the second is a class.
        unsafe { call!(self, IsInstanceOf, object.raw(), class.get().raw()) }
    }

    /// Or the same class.
    pub fn is_subtype(self, class: Class<'_>, supertype: Class<'_>) -> bool {
        // SAFETY: both are live references to classes.
        unsafe { call!(self, IsAssignableFrom, class.raw(), supertype.raw()) }
    }

    pub fn is_same(self, a: Object<'_>, b: Object<'_>) -> bool {
        // SAFETY: both references are live.
        unsafe { call!(self, IsSameObject, a.raw(), b.raw()) }
    }
}
