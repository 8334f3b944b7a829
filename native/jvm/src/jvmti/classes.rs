//! Classes, their fields, and changing them.

use std::ptr::{NonNull, null_mut};

use calltape_names::source_name;
use jni::sys::jfieldID;
use jvmti2_sys::{JVMTI_CLASS_STATUS_ERROR as ERROR, JVMTI_CLASS_STATUS_PREPARED as PREPARED};

use super::environment::{Jvmti, jvmti};
use crate::env::call;
use crate::field::Declared;
use crate::{Class, Env, Object};

impl Jvmti {
    pub fn identity_hash(self, object: Object<'_>) -> u32 {
        let mut hash = 0;
        // SAFETY: the reference is live.
        let _ = unsafe { jvmti!(self, GetObjectHashCode, object.raw(), &mut hash) };
        hash as u32
    }

    pub fn loaded_classes<'a>(self, env: Env<'a>) -> Vec<Class<'a>> {
        let (mut count, mut classes) = (0, null_mut());
        env.expect_locals(usize::MAX);
        // SAFETY: on success the JVM has allocated `count` local references.
        let classes = unsafe {
            let called = jvmti!(self, GetLoadedClasses, &mut count, &mut classes);
            called.map(|()| self.take_array(classes, count))
        };
        classes.into_iter().flatten().filter_map(|raw| env.local(raw).map(Class)).collect()
    }

    /// Those for which `is_wanted` holds, given the name and that of the loader's class, unless it is the boot loader.
    pub fn modifiable_classes<'a>(
        self,
        env: Env<'a>,
        is_wanted: impl Fn(&str, Option<&str>) -> bool,
    ) -> Vec<Class<'a>> {
        let choose = |class: Class<'a>| {
            let (raw, mut is_modifiable, mut loader) = (class.raw(), false, null_mut());
            // SAFETY: the class is live, and no reference is used once it is deleted. Under `-Xcheck:jni` the hook that
            // runs meanwhile would be blamed for those that are left.
            unsafe {
                jvmti!(self, IsModifiableClass, raw, &mut is_modifiable)?;
                jvmti!(self, GetClassLoader, raw, &mut loader)?;
                let loader_class = env.local(loader).map(|loader| env.class_of(loader));
                let loader_name = loader_class.and_then(|it| self.class_name(it));
                let is_chosen =
                    is_modifiable && self.class_name(class).is_some_and(|it| is_wanted(&it, loader_name.as_deref()));
                loader_class.inspect(|it| call!(env, DeleteLocalRef, it.raw()));
                call!(env, DeleteLocalRef, loader);
                (!is_chosen).then(|| call!(env, DeleteLocalRef, raw));
                is_chosen.then_some(class)
            }
        };
        self.loaded_classes(env).into_iter().filter_map(choose).collect()
    }

    /// The name of the class of its loader, or nothing for the boot loader.
    pub fn loader_class(self, env: Env<'_>, class: Class<'_>) -> Option<String> {
        env.in_frame_with(&[class], |env, classes| {
            let mut loader = null_mut();
            // SAFETY: the class is live.
            unsafe { jvmti!(self, GetClassLoader, classes[0].raw(), &mut loader) }?;
            self.class_name(env.class_of(env.local(loader)?))
        })?
    }

    /// And whether its initialiser has not failed: only such a class can run.
    pub fn is_linked(self, class: Class<'_>) -> bool {
        let mut status = 0;
        // SAFETY: the class is live.
        let _ = unsafe { jvmti!(self, GetClassStatus, class.raw(), &mut status) };
        status as u32 & (PREPARED | ERROR) == PREPARED
    }

    /// Passes the original class files through the hook again. Either all are replaced or none.
    pub fn retransform(self, classes: &[Class<'_>]) -> Option<()> {
        // SAFETY: a `Class` is a live reference, and as many are passed as the count says.
        unsafe { jvmti!(self, RetransformClasses, classes.len() as i32, classes.as_ptr().cast()) }
    }

    pub fn descriptor(self, class: Class<'_>) -> Option<String> {
        let mut signature = null_mut();
        // SAFETY: the class is live, and the generic signature may be left out.
        unsafe {
            jvmti!(self, GetClassSignature, class.raw(), &mut signature, null_mut())?;
            Some(self.take_string(signature))
        }
    }

    pub fn class_name(self, class: Class<'_>) -> Option<String> {
        self.descriptor(class).map(|descriptor| source_name(&descriptor))
    }

    pub fn interfaces<'a>(self, env: Env<'a>, class: Class<'a>) -> Vec<Class<'a>> {
        let (mut count, mut interfaces) = (0, null_mut());
        // SAFETY: the class is live. On success the JVM has allocated `count` local references.
        let interfaces = unsafe {
            let called = jvmti!(self, GetImplementedInterfaces, class.raw(), &mut count, &mut interfaces);
            called.map(|()| self.take_array(interfaces, count))
        };
        interfaces.into_iter().flatten().filter_map(move |interface| env.local(interface).map(Class)).collect()
    }

    pub fn fields(self, class: Class<'_>) -> Vec<Declared> {
        let (mut count, mut fields) = (0, null_mut());
        // SAFETY: the class is live. On success the JVM has allocated `count` ids.
        unsafe {
            let called = jvmti!(self, GetClassFields, class.raw(), &mut count, &mut fields);
            let ids = called.map_or_else(Vec::new, |()| self.take_array(fields, count));
            ids.into_iter().filter_map(|id| self.field(class, id)).collect()
        }
    }

    /// # Safety
    /// The field is one of the class's.
    unsafe fn field(self, class: Class<'_>, field: jfieldID) -> Option<Declared> {
        let (mut name, mut descriptor, mut modifiers) = (null_mut(), null_mut(), 0);
        // SAFETY: as the caller promises; the generic signature may be left out.
        unsafe {
            jvmti!(self, GetFieldModifiers, class.raw(), field, &mut modifiers)?;
            jvmti!(self, GetFieldName, class.raw(), field, &mut name, &mut descriptor, null_mut())?;
            Some(Declared {
                id: NonNull::new(field)?,
                name: self.take_string(name),
                descriptor: self.take_string(descriptor),
                modifiers,
            })
        }
    }
}
