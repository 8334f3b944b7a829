//! The code that a loaded class runs.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use calltape_weaving::RunningCode;
use jni_sys::{jmethodID, jobject};

use super::{Jvmti, jvmti};
use crate::jvm::Class;

impl Jvmti {
    /// Nothing for a class that has not been linked.
    pub fn running_code(self, class: Class<'_>) -> Option<RunningCode> {
        let (mut constant_count, mut length, mut constants) = (0, 0, null_mut());
        let (mut method_count, mut methods) = (0, null_mut());
        // SAFETY: the class is live, and so are its methods. On success the JVM has allocated as much as it says.
        unsafe {
            jvmti!(self, 52, class.raw() => jobject, &mut method_count => &mut i32,
                &mut methods => &mut *mut jmethodID)?;
            let methods = self.take_array(methods, method_count).into_iter().filter_map(|it| self.method_code(it));
            let methods = methods.collect();
            jvmti!(self, 146, class.raw() => jobject, &mut constant_count => &mut i32, &mut length => &mut i32,
                &mut constants => &mut *mut u8)?;
            let constants = self.take_array(constants, length);
            Some(RunningCode { constant_count: constant_count as u16, constants, methods })
        }
    }

    /// The name and descriptor, and the bytecode.
    ///
    /// # Safety
    /// The method's class is live.
    unsafe fn method_code(self, method: jmethodID) -> Option<(String, Vec<u8>)> {
        let (mut name, mut descriptor, mut length, mut code) = (null_mut(), null_mut(), 0, null_mut());
        // SAFETY: as the caller promises; the generic signature may be left out.
        unsafe {
            jvmti!(self, 75, method => jmethodID, &mut length => &mut i32, &mut code => &mut *mut u8)?;
            let code = self.take_array(code, length);
            jvmti!(self, 64, method => jmethodID, &mut name => &mut *mut c_char, &mut descriptor => &mut *mut c_char,
                null_mut() => *mut c_void)?;
            Some((self.take_string(name) + &self.take_string(descriptor), code))
        }
    }
}
