//! What the native methods are declared with.

use calltape_format::MethodId;
use calltape_jvm::Object;
use calltape_weaving::tables::MAY_START;

pub type Ref<'a> = Option<Object<'a>>;

/// The table that binds a class's native methods: for each its name in Java, its signature and its function.
macro_rules! natives {
    ($($name:literal ($($parameter:tt)*) -> $result:tt => $function:expr,)*) => {
        vec![$(jni::sys::JNINativeMethod {
            name: $name.as_ptr().cast_mut(),
            signature: const { jni::jni_sig_cstr!(($($parameter)*) -> $result) }.as_ptr().cast_mut(),
            fnPtr: $function as *mut std::ffi::c_void,
        }),*]
    };
}
pub(super) use natives;

/// An object with its description, or a primitive's bits, from two parameters of a native method.
macro_rules! operand {
    ($bits:ident, $object:ident) => {
        // SAFETY: the probe passes an object together with its description.
        unsafe { crate::read::Operand::new($bits, $object) }
    };
}
pub(super) use operand;

#[inline(always)]
pub fn method_id(id: i32) -> MethodId {
    MethodId(id as u32 & !MAY_START)
}
