//! The current thread's stack.

use std::marker::PhantomData;
use std::ptr::null_mut;

use jni::sys::jmethodID;
use jvmti2_sys::jvmtiFrameInfo;

use super::environment::{Jvmti, jvmti};
use crate::{Class, Env};

/// A frame of the current thread. Its method is running, and so its class stays loaded, until the native call returns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StackFrame<'a> {
    method: jmethodID,
    location: i64,
    call: PhantomData<&'a ()>,
}

impl Jvmti {
    /// Innermost first.
    pub fn stack(self, _: Env<'_>, most: usize) -> Vec<StackFrame<'_>> {
        let (mut frames, mut count) = (vec![jvmtiFrameInfo { method: null_mut(), location: 0 }; most], 0);
        // SAFETY: a null thread is the current one, and the buffer has room for `most` frames.
        let called =
            unsafe { jvmti!(self, GetStackTrace, null_mut(), 0, most as i32, frames.as_mut_ptr(), &mut count) };
        frames.truncate(called.map_or(0, |()| count as usize));
        frames.iter().map(|it| StackFrame { method: it.method, location: it.location, call: PhantomData }).collect()
    }

    pub fn declaring_class<'a>(self, env: Env<'a>, frame: StackFrame<'_>) -> Option<Class<'a>> {
        let mut class = null_mut();
        // SAFETY: the method's class is loaded.
        unsafe { jvmti!(self, GetMethodDeclaringClass, frame.method, &mut class) }?;
        env.local(class).map(Class)
    }

    pub fn method_name(self, frame: StackFrame<'_>) -> Option<String> {
        let mut name = null_mut();
        // SAFETY: the method's class is loaded, and its signatures may be left out.
        unsafe {
            jvmti!(self, GetMethodName, frame.method, &mut name, null_mut(), null_mut())
                .map(|()| self.take_string(name))
        }
    }

    pub fn source_file(self, class: Class<'_>) -> Option<String> {
        let mut file = null_mut();
        // SAFETY: the class is live.
        unsafe { jvmti!(self, GetSourceFileName, class.raw(), &mut file).map(|()| self.take_string(file)) }
    }

    pub fn line(self, frame: StackFrame<'_>) -> Option<u32> {
        let (mut count, mut table) = (0, null_mut());
        // SAFETY: the method's class is loaded. On success the JVM has allocated `count` entries.
        let table = unsafe {
            jvmti!(self, GetLineNumberTable, frame.method, &mut count, &mut table)?;
            self.take_array(table, count)
        };
        let before = table.into_iter().filter(|entry| entry.start_location <= frame.location);
        before.max_by_key(|entry| entry.start_location).map(|entry| entry.line_number as u32)
    }
}
