//! A reference that does not keep its object alive.

use jni::sys::jweak;

use crate::env::call;
use crate::{Env, Object};

/// It leaks a slot of the JVM's unless it is given to [`Self::delete`].
pub struct Weak(jweak);

// SAFETY: a weak global reference is valid on every thread.
unsafe impl Send for Weak {}

impl Weak {
    pub fn to(env: Env<'_>, object: Object<'_>) -> Option<Self> {
        // SAFETY: the reference is live.
        env.checked(unsafe { call!(env, NewWeakGlobalRef, object.raw()) }).filter(|weak| !weak.is_null()).map(Weak)
    }

    pub fn is(&self, env: Env<'_>, object: Object<'_>) -> bool {
        // SAFETY: both references are valid; one whose object is gone equals null.
        unsafe { call!(env, IsSameObject, self.0, object.raw()) }
    }

    pub fn get<'a>(&self, env: Env<'a>) -> Option<Object<'a>> {
        // SAFETY: the reference is valid; one whose object is gone gives null.
        env.local(unsafe { call!(env, NewLocalRef, self.0) })
    }

    pub fn is_gone(&self, env: Env<'_>) -> bool {
        // SAFETY: the reference is valid.
        unsafe { call!(env, IsSameObject, self.0, std::ptr::null_mut()) }
    }

    pub fn delete(self, env: Env<'_>) {
        // SAFETY: the reference is valid, and is not used again.
        unsafe { call!(env, DeleteWeakGlobalRef, self.0) }
    }
}
