//! Java strings. They are copied by region: that never stalls the collector, and keeps NUL and lone surrogates.

use std::ffi::CString;
use std::mem::MaybeUninit;

use super::env::jni;
use super::{Env, Object};

/// An instance of `java.lang.String`.
#[derive(Clone, Copy)]
pub struct JavaString<'a> {
    object: Object<'a>,
    length: usize,
}

impl<'a> JavaString<'a> {
    /// # Safety
    /// The object is a string of this length.
    #[inline(always)]
    pub unsafe fn with_length(object: Object<'a>, length: usize) -> Self {
        JavaString { object, length }
    }

    /// # Safety
    /// The object is a string.
    pub unsafe fn new(env: Env<'a>, object: Object<'a>) -> Self {
        // SAFETY: as the caller promises.
        JavaString { object, length: unsafe { jni!(env, GetStringLength, object.raw()) } as usize }
    }

    pub fn len(self) -> usize {
        self.length
    }

    /// Lends the first `limit` UTF-16 units.
    #[inline]
    pub fn with_units<T>(self, env: Env<'_>, limit: usize, use_units: impl FnOnce(&[u16]) -> T) -> T {
        let count = self.length.min(limit);
        let (mut small, mut large) = ([const { MaybeUninit::<u16>::uninit() }; 256], Vec::new());
        let buffer = if count <= small.len() {
            small.as_mut_ptr()
        } else {
            large.reserve_exact(count);
            large.spare_capacity_mut().as_mut_ptr()
        };
        // SAFETY: the region lies within the string, so the call cannot throw, and it fills `count` units of a buffer
        // that has room for them.
        use_units(unsafe {
            jni!(env, GetStringRegion, self.object.raw(), 0, count as i32, buffer.cast());
            std::slice::from_raw_parts(buffer.cast(), count)
        })
    }

    pub fn start(self, env: Env<'_>, limit: usize) -> String {
        self.with_units(env, limit, String::from_utf16_lossy)
    }
}

impl<'a> Env<'a> {
    pub fn new_string(self, text: &str) -> Option<Object<'a>> {
        let text = CString::new(cesu8::to_java_cesu8(text)).ok()?;
        // SAFETY: the text is a C string in modified UTF-8.
        self.local(self.checked(unsafe { jni!(self, NewStringUTF, text.as_ptr()) })?)
    }
}
