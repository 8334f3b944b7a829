//! JVMTI's hook for classes that are loaded or retransformed.
//!
//! It stands in for a `ClassFileTransformer`. That would cost each class a call into Java even when the cache has it,
//! and where the stack has no room for that call, the JVM prints failed assertions and tells the agent nothing.

use std::ffi::{CStr, c_char};

use calltape_jvm::{Class, Env, Jvmti, Loader, Object};
use calltape_names::from_modified_utf8;
use once_cell::sync::OnceCell;

use super::sessions::{contained, in_session};
use crate::java::Loading;
use crate::weave::{self, Arrival, LoadedClass};

pub static LOADING: OnceCell<Loading> = OnceCell::new();

/// The hook of the library's first environment, or with `WEAVES` that of the later ones.
pub unsafe extern "system" fn on_class_load<'a, const WEAVES: bool>(
    jvmti: Jvmti,
    env: Env<'a>,
    redefined: Option<Class<'a>>,
    loader: Option<Loader<'a>>,
    name: *const c_char,
    domain: Option<Object<'a>>,
    length: i32,
    class_file: *const u8,
    new_length: &mut i32,
    new_class_file: &mut *mut u8,
) {
    let Some(loading) = LOADING.get() else { return };
    contained((), || {
        // SAFETY: the JVM lends `length` bytes and a C string or null, for the length of this call.
        let (class_file, name) = unsafe {
            (std::slice::from_raw_parts(class_file, length as usize), (!name.is_null()).then(|| CStr::from_ptr(name)))
        };
        let name = name.map(|name| from_modified_utf8(name.to_bytes()));
        let class = LoadedClass { name: name.as_deref(), loader, domain, class_file };
        let changed = if WEAVES {
            let transform = || {
                let mut woven = None;
                in_session((), |session| woven = weave::transform(env, &session.weaver, loading, class));
                woven
            };
            weave::take_over(jvmti).and_then(|arrival| arrival.transform((env, jvmti), redefined, &class, transform))
        } else {
            let (arrival, newest) = match jvmti.undoes_swaps() {
                true => weave::keep_swaps((env, jvmti, loading), redefined, &class),
                false => (Arrival::default(), None),
            };
            weave::hand_on(arrival);
            newest.map(|newest| newest.to_vec())
        };
        if let Some((length, copy)) = changed.and_then(|file| Some((file.len(), jvmti.copy_for_jvm(&file)?))) {
            (*new_length, *new_class_file) = (length as i32, copy);
        }
        // The JVM drops an exception that a hook throws.
        env.take_stop().map(|death| jvmti.stop_this_thread(death));
    });
}

pub extern "system" fn on_load_or_swap<'a>(
    _: Jvmti,
    _: Env<'a>,
    swapped: Option<Class<'a>>,
    _: Option<Loader<'a>>,
    _: *const c_char,
    _: Option<Object<'a>>,
    _: i32,
    _: *const u8,
    _: &mut i32,
    _: &mut *mut u8,
) {
    if swapped.is_some() {
        weave::swap_begins();
    }
}
