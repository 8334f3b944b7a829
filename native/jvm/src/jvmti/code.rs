//! The methods of a loaded class, and the code that they run.

use std::collections::HashMap;
use std::ptr::null_mut;

use jni::sys::jmethodID;

use super::environment::{Jvmti, jvmti};
use crate::Class;
use crate::field::{STATIC, SYNTHETIC};

const BRIDGE: i32 = 0x40;
const ABSTRACT: i32 = 0x400;

pub struct ClassCode {
    pub constant_count: u16,
    pub constants: Vec<u8>,
    /// By name and descriptor.
    pub methods: HashMap<String, Vec<u8>>,
}

pub struct DeclaredMethod {
    pub name: String,
    pub descriptor: String,
    modifiers: i32,
}

impl DeclaredMethod {
    /// A constructor's has not been made when it is entered.
    pub fn has_receiver(&self) -> bool {
        self.modifiers & STATIC == 0 && !self.name.starts_with('<')
    }

    pub fn is_abstract(&self) -> bool {
        self.modifiers & ABSTRACT != 0
    }

    /// A compiler has made it, to forward calls.
    pub fn is_synthetic(&self) -> bool {
        self.modifiers & (SYNTHETIC | BRIDGE) != 0
    }
}

impl Jvmti {
    /// Those with a wanted name. A class that has not been linked has none.
    pub fn methods(self, class: Class<'_>, is_wanted: impl Fn(&str) -> bool) -> Vec<DeclaredMethod> {
        let ids = self.method_ids(class).unwrap_or_default();
        // SAFETY: their class is live.
        ids.into_iter().filter_map(|id| unsafe { self.method(id) }).filter(|it| is_wanted(&it.name)).collect()
    }

    /// Nothing for a class that has not been linked.
    pub fn running_code(self, class: Class<'_>) -> Option<ClassCode> {
        let (mut constant_count, mut length, mut constants) = (0, 0, null_mut());
        // SAFETY: the class is live, and so are its methods. On success the JVM has allocated as much as it says.
        unsafe {
            let methods = self.method_ids(class)?.into_iter().filter_map(|it| self.method_code(it)).collect();
            jvmti!(self, GetConstantPool, class.raw(), &mut constant_count, &mut length, &mut constants)?;
            let constants = self.take_array(constants, length);
            Some(ClassCode { constant_count: constant_count as u16, constants, methods })
        }
    }

    fn method_ids(self, class: Class<'_>) -> Option<Vec<jmethodID>> {
        let (mut count, mut ids) = (0, null_mut());
        // SAFETY: the class is live. On success the JVM has allocated `count` ids.
        unsafe {
            jvmti!(self, GetClassMethods, class.raw(), &mut count, &mut ids)?;
            Some(self.take_array(ids, count))
        }
    }

    /// # Safety
    /// The method's class is live.
    unsafe fn method(self, id: jmethodID) -> Option<DeclaredMethod> {
        let (mut name, mut descriptor, mut modifiers) = (null_mut(), null_mut(), 0);
        // SAFETY: as the caller promises; the generic signature may be left out.
        unsafe {
            jvmti!(self, GetMethodModifiers, id, &mut modifiers)?;
            jvmti!(self, GetMethodName, id, &mut name, &mut descriptor, null_mut())?;
            Some(DeclaredMethod { name: self.take_string(name), descriptor: self.take_string(descriptor), modifiers })
        }
    }

    /// The name and descriptor, and the bytecode.
    ///
    /// # Safety
    /// The method's class is live.
    unsafe fn method_code(self, id: jmethodID) -> Option<(String, Vec<u8>)> {
        let (mut length, mut code) = (0, null_mut());
        // SAFETY: as the caller promises. On success the JVM has allocated `length` bytes.
        unsafe {
            jvmti!(self, GetBytecodes, id, &mut length, &mut code)?;
            let (code, method) = (self.take_array(code, length), self.method(id)?);
            Some((method.name + &method.descriptor, code))
        }
    }
}
