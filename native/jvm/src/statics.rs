//! Static fields that are read again and again. Unlike a call, that takes no room on the stack.

use std::ffi::CStr;

use jni::sys::jfieldID;

use crate::env::call;
use crate::{Env, GlobalClass, Object};

#[derive(Clone, Copy)]
struct Static(GlobalClass, jfieldID);

// SAFETY: a field id is valid on every thread for as long as its class lives, and that is kept alive.
unsafe impl Send for Static {}
// SAFETY: as above.
unsafe impl Sync for Static {}

impl Static {
    fn find(env: Env<'_>, class: GlobalClass, name: &CStr, descriptor: &CStr) -> Option<Self> {
        // SAFETY: the class is live and the names are C strings.
        let id = unsafe { call!(env, GetStaticFieldID, class.get().raw(), name.as_ptr(), descriptor.as_ptr()) };
        env.checked(Static(class, id))
    }
}

#[derive(Clone, Copy)]
pub struct Flag(Static);

impl Flag {
    pub fn find(env: Env<'_>, class: GlobalClass, name: &CStr) -> Option<Self> {
        Static::find(env, class, name, c"Z").map(Flag)
    }

    pub fn is_set(self, env: Env<'_>) -> bool {
        let Flag(Static(class, id)) = self;
        // SAFETY: the id is that of a static boolean of this class.
        unsafe { call!(env, GetStaticBooleanField, class.get().raw(), id) }
    }
}

#[derive(Clone, Copy)]
pub struct StaticReference(Static);

impl StaticReference {
    pub fn find(env: Env<'_>, class: GlobalClass, name: &CStr, descriptor: &CStr) -> Option<Self> {
        descriptor
            .to_bytes()
            .starts_with(b"L")
            .then(|| Static::find(env, class, name, descriptor))?
            .map(StaticReference)
    }

    pub fn get(self, env: Env<'_>) -> Option<Object<'_>> {
        let StaticReference(Static(class, id)) = self;
        // SAFETY: the id is that of a static reference of this class.
        env.local(unsafe { call!(env, GetStaticObjectField, class.get().raw(), id) })
    }
}
