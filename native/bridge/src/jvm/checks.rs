//! Finds out about `-Xcheck:jni`, which no interface tells.

use std::ptr::null_mut;

use jni_sys::JNI_ABORT;

use super::Env;
use super::env::jni;

impl Env<'_> {
    /// A JVM that checks JNI calls hands out a guarded copy of an array each time, where any other gives the array.
    pub fn checks_jni(self) -> bool {
        let Some(array) = self.checked(self.new_byte_array(&[0])).flatten() else { return false };
        // SAFETY: the array is live. Critical regions may nest, and nothing else is called within them.
        unsafe {
            let views = [(); 2].map(|()| jni!(self, GetPrimitiveArrayCritical, array.raw(), null_mut()));
            for view in views.into_iter().rev().filter(|view| !view.is_null()) {
                jni!(self, ReleasePrimitiveArrayCritical, array.raw(), view, JNI_ABORT);
            }
            views[0] != views[1]
        }
    }
}
