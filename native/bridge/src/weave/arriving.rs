//! A class as the JVM offers it to a hook.

use std::cell::Cell;
use std::thread::LocalKey;

use calltape_jvm::{Loader, Object};

#[derive(Clone, Copy)]
pub struct LoadedClass<'a, 'b> {
    /// With slashes. A loader need not say it.
    pub name: Option<&'b str>,
    /// Nothing for the boot loader.
    pub loader: Option<Loader<'a>>,
    pub domain: Option<Object<'a>>,
    pub class_file: &'b [u8],
}

/// Sets a flag that tells the hook why classes are offered meanwhile.
pub fn during<T>(state: &'static LocalKey<Cell<bool>>, work: impl FnOnce() -> T) -> T {
    state.set(true);
    let result = work();
    state.set(false);
    result
}
