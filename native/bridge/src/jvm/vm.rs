//! The JVM itself: the probe's classes in it, and native threads that need it for a while.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;
use std::sync::OnceLock;

use jni_sys::{JNI_VERSION_1_6, JavaVM, JavaVMAttachArgs};

use super::env::jni;
use super::{Env, GlobalClass};

/// What the names of the probe's classes begin with: the agent's, and the runtime's.
const PREFIXES: [&str; 2] = ["java/lang/Calltape", "dev/calltape/runtime/Calltape"];
static PREFIX: OnceLock<Option<&str>> = OnceLock::new();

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

    pub(super) fn raw(self) -> *mut JavaVM {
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
        let (mut env, mut arguments) = (
            null_mut(),
            JavaVMAttachArgs { version: JNI_VERSION_1_6, name: name.as_ptr().cast_mut(), group: null_mut() },
        );
        // SAFETY: the JVM is running. The environment is this thread's, and `work` cannot keep it.
        unsafe {
            let functions = (**self.0).v1_4;
            if (functions.GetEnv)(self.0, &mut env, JNI_VERSION_1_6) == 0 {
                return Some(work(Env::from_raw(env.cast())));
            }
            ((functions.AttachCurrentThreadAsDaemon)(self.0, &mut env, (&raw mut arguments).cast()) == 0)
                .then_some(())?;
            let _detach = Detach(self);
            Some(work(Env::from_raw(env.cast())))
        }
    }
}

impl Env<'_> {
    /// Takes a name such as `Bridge`. Only a thread that has come from the probe finds the runtime's.
    pub fn probe_class(self, name: &str) -> Option<GlobalClass> {
        let find = |prefix: &str, name: &str| self.jdk_class(&CString::new(format!("{prefix}{name}")).ok()?);
        let prefix = PREFIX.get_or_init(|| PREFIXES.into_iter().find(|prefix| find(prefix, "Control").is_some()));
        find((*prefix)?, name)
    }

    pub fn is_ahead_of_time(self) -> bool {
        PREFIX.get() != Some(&Some(PREFIXES[0]))
    }

    /// Drops the local references that `work` makes.
    pub fn in_frame<T>(self, work: impl for<'b> FnOnce(Env<'b>) -> T) -> Option<T> {
        // SAFETY: the frame that is popped is the one pushed, and no reference made in it can leave `work`.
        unsafe {
            self.checked(jni!(self, PushLocalFrame, 16))?;
            let result = work(Env::from_raw(self.raw()));
            jni!(self, PopLocalFrame, null_mut());
            Some(result)
        }
    }
}
