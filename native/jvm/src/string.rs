//! Java strings. They are copied by region: that never stalls the collector, and keeps NUL and lone surrogates.

use jni::strings::JNIString;

use crate::env::call;
use crate::{Env, Object};

/// An instance of `java.lang.String`.
#[derive(Clone, Copy)]
pub struct JavaString<'a> {
    object: Object<'a>,
    length: usize,
}

impl<'a> JavaString<'a> {
    /// # Safety
    /// The object is a string.
    pub unsafe fn new(env: Env<'a>, object: Object<'a>) -> Self {
        // SAFETY: as the caller promises.
        JavaString { object, length: unsafe { call!(env, GetStringLength, object.raw()) } as usize }
    }

    pub fn object(self) -> Object<'a> {
        self.object
    }

    pub fn length(self) -> usize {
        self.length
    }

    /// Fills `units` with its first ones, if it has that many.
    pub fn copy_start(self, env: Env<'_>, units: &mut [u16]) {
        let count = units.len().min(self.length) as i32;
        // SAFETY: the region lies within the string, so the call cannot throw, and within the buffer.
        unsafe { call!(env, GetStringRegion, self.object.raw(), 0, count, units.as_mut_ptr()) }
    }

    pub fn start(self, env: Env<'_>, limit: usize) -> String {
        let mut units = vec![0; self.length.min(limit)];
        self.copy_start(env, &mut units);
        String::from_utf16_lossy(&units)
    }
}

impl<'a> Env<'a> {
    pub fn new_string(self, text: &str) -> Option<Object<'a>> {
        let text = JNIString::new(text);
        // SAFETY: the text is a C string in modified UTF-8.
        self.local(self.checked(unsafe { call!(self, NewStringUTF, text.as_ptr()) })?)
    }
}
