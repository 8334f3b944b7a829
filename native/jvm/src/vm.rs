//! The JVM itself, for native threads that need it for a while.

use std::ffi::CStr;
use std::ptr::null_mut;

use jni::sys::{JNI_VERSION_1_6, JavaVM, JavaVMAttachArgs};

use crate::Env;

#[derive(Clone, Copy)]
pub struct Vm(*mut JavaVM);

// SAFETY: the invocation interface may be used from every thread.
unsafe impl Send for Vm {}
// SAFETY: as above.
unsafe impl Sync for Vm {}

impl Vm {
    /// # Safety
    /// It is the running JVM.
    pub unsafe fn new(raw: *mut JavaVM) -> Self {
        Vm(raw)
    }

    /// Nothing on a thread that is not Java's.
    pub fn with_own_env<T>(self, work: impl for<'a> FnOnce(Env<'a>) -> T) -> Option<T> {
        let mut env = null_mut();
        // SAFETY: the JVM is running. The environment is this thread's, and `work` cannot keep it.
        unsafe {
            (((**self.0).v1_2.GetEnv)(self.0, &mut env, JNI_VERSION_1_6) == 0).then(|| work(Env::from_raw(env.cast())))
        }
    }

    pub(crate) fn raw(self) -> *mut JavaVM {
        self.0
    }

    /// A thread that is not Java's is one for the length of `work`, as a daemon with this name.
    pub fn with_env<T>(self, name: &CStr, work: impl for<'a> FnOnce(Env<'a>) -> T) -> Option<T> {
        struct Detach(Vm);
        impl Drop for Detach {
            fn drop(&mut self) {
                // SAFETY: this thread was attached below, and has no Java frames.
                unsafe { ((**self.0.0).v1_2.DetachCurrentThread)(self.0.0) };
            }
        }
        if self.with_own_env(|_| ()).is_some() {
            return self.with_own_env(work);
        }
        let (mut env, mut arguments) = (
            null_mut(),
            JavaVMAttachArgs { version: JNI_VERSION_1_6, name: name.as_ptr().cast_mut(), group: null_mut() },
        );
        // SAFETY: the JVM is running. The environment is this thread's, and `work` cannot keep it.
        unsafe {
            let functions = (**self.0).v1_4;
            ((functions.AttachCurrentThreadAsDaemon)(self.0, &mut env, (&raw mut arguments).cast()) == 0)
                .then_some(())?;
            let _detach = Detach(self);
            Some(work(Env::from_raw(env.cast())))
        }
    }
}
