//! Finds out about `-Xcheck:jni`, which no interface tells.

use std::ptr::null_mut;

use jni::sys::JNI_ABORT;

use crate::Env;
use crate::env::call;

impl Env<'_> {
    /// A JVM that checks JNI calls hands out a guarded copy of an array each time, where any other gives the array.
    pub fn checks_jni(self) -> bool {
        let Some(array) = self.try_byte_array(&[0]) else { return false };
        // SAFETY: the array is live. Critical regions may nest, and nothing else is called within them.
        unsafe {
            let views = [(); 2].map(|()| call!(self, GetPrimitiveArrayCritical, array.raw(), null_mut()));
            for view in views.into_iter().rev().filter(|view| !view.is_null()) {
                call!(self, ReleasePrimitiveArrayCritical, array.raw(), view, JNI_ABORT);
            }
            views[0] != views[1]
        }
    }
}
