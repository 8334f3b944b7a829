//! A static `boolean` field. Unlike a call, reading it takes no room on the stack.

use std::ffi::CStr;

use jni::sys::jfieldID;

use crate::env::call;
use crate::{Env, GlobalClass};

#[derive(Clone, Copy)]
pub struct Flag(GlobalClass, jfieldID);

// SAFETY: a field id is valid on every thread for as long as its class lives, and that is kept alive.
unsafe impl Send for Flag {}
// SAFETY: as above.
unsafe impl Sync for Flag {}

impl Flag {
    pub fn find(env: Env<'_>, class: GlobalClass, name: &CStr) -> Option<Self> {
        // SAFETY: the class is live and the names are C strings.
        env.checked(Flag(class, unsafe {
            call!(env, GetStaticFieldID, class.get().raw(), name.as_ptr(), c"Z".as_ptr())
        }))
    }

    pub fn is_set(self, env: Env<'_>) -> bool {
        // SAFETY: the id is that of a static boolean of this class.
        unsafe { call!(env, GetStaticBooleanField, self.0.get().raw(), self.1) }
    }
}
