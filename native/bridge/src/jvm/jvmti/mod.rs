//! The JVMTI functions in use, called by their numbers in the specification.

mod classes;
mod code;
mod stacks;

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::null_mut;

pub use code::DeclaredMethod;
use jni_sys::jobject;

use super::stops::Stop;
use super::{Class, Env, Loader, Object, Vm, from_modified_utf8};

const VERSION_1_2: i32 = 0x3001_0200;
const CAN_GET_BYTECODES: u32 = 1 << 3;
const CAN_SIGNAL_THREAD: u32 = 1 << 10;
const CAN_GET_SOURCE_FILE_NAME: u32 = 1 << 11;
const CAN_GET_LINE_NUMBERS: u32 = 1 << 12;
/// In the second word, like the next.
const CAN_GET_CONSTANT_POOL: u32 = 1 << 3;
const CAN_RETRANSFORM_CLASSES: u32 = 1 << 5;
const FIRST_EVENT: usize = 50;
const VM_DEATH: usize = 51;
const THREAD_START: usize = 52;
const CLASS_FILE_LOAD: usize = 54;

/// Takes the class being redefined, the loader, the name, the protection domain, the class file, and room for a new one.
pub type ClassLoadHook = for<'a> unsafe extern "system" fn(
    Jvmti,
    Env<'a>,
    Option<Class<'a>>,
    Option<Loader<'a>>,
    *const c_char,
    Option<Object<'a>>,
    i32,
    *const u8,
    &mut i32,
    &mut *mut u8,
);

/// Calls the function with this number, and gives `Some(())` if it reports no error.
macro_rules! jvmti {
    ($this:expr, $number:literal $(, $argument:expr => $type:ty)*) => {{
        let function = (*$this.0).add($number - 1).cast::<unsafe extern "system" fn(Jvmti $(, $type)*) -> i32>().read();
        (function($this $(, $argument)*) == 0).then_some(())
    }};
}
use jvmti;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Jvmti(*const *const *const c_void);

// SAFETY: a JVMTI environment may be used from every thread, and this one is never disposed of.
unsafe impl Send for Jvmti {}
// SAFETY: as above.
unsafe impl Sync for Jvmti {}

impl Jvmti {
    fn new(vm: Vm) -> Option<Self> {
        let (vm, mut raw) = (vm.raw(), null_mut());
        // SAFETY: the JVM is running.
        (unsafe { ((**vm).v1_2.GetEnv)(vm, &mut raw, VERSION_1_2) } == 0).then_some(Jvmti(raw.cast()))
    }

    pub fn attach(vm: Vm) -> Option<Self> {
        let jvmti = Self::new(vm)?;
        // SAFETY: the capabilities are 128 bits, of which the unknown ones must be zero.
        unsafe {
            let capabilities = [CAN_SIGNAL_THREAD | CAN_GET_SOURCE_FILE_NAME | CAN_GET_LINE_NUMBERS, 0, 0, 0];
            // Recording can do without these.
            let _ = jvmti!(jvmti, 142, &capabilities => &[u32; 4]);
            let _ = jvmti!(jvmti, 142, &[CAN_GET_BYTECODES, CAN_GET_CONSTANT_POOL, 0, 0] => &[u32; 4]);
            // The hooks of such environments run last, so JaCoCo sees the original bytes in either order of agents.
            jvmti!(jvmti, 142, &[0, CAN_RETRANSFORM_CLASSES, 0, 0] => &[u32; 4])?;
            Some(jvmti)
        }
    }

    /// The JVM calls `on_vm_death` after the shutdown hooks, and on `Runtime.halt` too. The other two have to wait for
    /// [`Self::watch_loads_and_threads`].
    pub fn set_callbacks(
        self,
        on_vm_death: for<'a> extern "system" fn(Jvmti, Env<'a>),
        on_thread_start: for<'a> extern "system" fn(Jvmti, Env<'a>, Object<'a>),
        on_class_load: ClassLoadHook,
    ) -> Option<()> {
        let callbacks = [
            (VM_DEATH, on_vm_death as *const c_void),
            (THREAD_START, on_thread_start as *const c_void),
            (CLASS_FILE_LOAD, on_class_load as *const c_void),
        ];
        // SAFETY: each has its event's signature.
        unsafe { self.bind(&callbacks) }?;
        self.enable(VM_DEATH, true)
    }

    /// Installs a hook in an environment that cannot retransform. It runs first, and for no retransformation.
    pub fn watch_loads_and_swaps(vm: Vm, hook: ClassLoadHook) -> Option<()> {
        Self::new(vm)?.watch_loads(hook)
    }

    /// Installs a hook in a new environment that can retransform. It runs after all that there are now.
    pub fn watch_loads_last(vm: Vm, hook: ClassLoadHook) -> Option<Self> {
        Self::attach(vm).filter(|jvmti| jvmti.watch_loads(hook).is_some())
    }

    pub fn stop_watching_loads(self) {
        self.enable(CLASS_FILE_LOAD, false);
    }

    fn watch_loads(self, hook: ClassLoadHook) -> Option<()> {
        // SAFETY: it has the event's signature.
        unsafe { self.bind(&[(CLASS_FILE_LOAD, hook as *const c_void)]) }?;
        self.enable(CLASS_FILE_LOAD, true)
    }

    /// # Safety
    /// Each function has the signature of its event.
    unsafe fn bind(self, functions: &[(usize, *const c_void)]) -> Option<()> {
        let mut callbacks = [std::ptr::null::<c_void>(); CLASS_FILE_LOAD - FIRST_EVENT + 1];
        functions.iter().for_each(|&(event, function)| callbacks[event - FIRST_EVENT] = function);
        // SAFETY: as the caller promises; the JVM copies as many callbacks as the size says.
        unsafe { jvmti!(self, 122, callbacks.as_ptr() => *const *const c_void, size_of_val(&callbacks) as i32 => i32) }
    }

    /// Where retransforming undoes swaps, the hook stays for good.
    pub fn watch_loads_and_threads(self, is_on: bool) -> Option<()> {
        self.enable(CLASS_FILE_LOAD, is_on || self.undoes_swaps()).and(self.enable(THREAD_START, is_on))
    }

    /// Whether a retransformation starts from a class file that a hot swap has not replaced, as until JDK 20.
    pub fn undoes_swaps(self) -> bool {
        let mut version = 0;
        // SAFETY: the function has no preconditions.
        let _ = unsafe { jvmti!(self, 88, &mut version => &mut i32) };
        let major = (version >> 16) & 0xfff;
        major < 20
    }

    fn enable(self, event: usize, is_on: bool) -> Option<()> {
        // SAFETY: `SetEventNotificationMode` is the second function, and variadic. A null thread means all.
        unsafe {
            let enable = (*self.0).add(1).cast::<unsafe extern "C" fn(Jvmti, i32, i32, jobject, ...) -> i32>().read();
            (enable(self, is_on.into(), event as i32, null_mut()) == 0).then_some(())
        }
    }

    /// The JVM throws it when the thread next runs Java code.
    pub fn stop_this_thread(self, Stop(death): Stop) -> Option<()> {
        let mut thread = null_mut();
        // SAFETY: the first call gives a live reference to a thread, and the exception is a `Throwable`.
        unsafe {
            jvmti!(self, 18, &mut thread => &mut jobject)?;
            jvmti!(self, 7, thread => jobject, death.get().raw() => jobject)
        }
    }

    /// A system property as the command line had it, before the locale was applied.
    pub fn given_property(self, name: &str) -> Option<String> {
        let (name, mut value) = (CString::new(name).ok()?, null_mut());
        // SAFETY: the name is a C string, and on success the JVM has allocated another.
        unsafe {
            jvmti!(self, 131, name.as_ptr() => *const c_char, &mut value => &mut *mut c_char)?;
            (!value.is_null()).then(|| self.take_string(value))
        }
    }

    /// A copy that the JVM will free.
    pub fn copy_for_jvm(self, bytes: &[u8]) -> Option<*mut u8> {
        let mut copy = null_mut();
        // SAFETY: on success the JVM has allocated as many bytes as are copied. Callers never pass none.
        unsafe {
            jvmti!(self, 46, bytes.len() as i64 => i64, &mut copy => &mut *mut u8)?;
            copy.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        Some(copy)
    }

    /// # Safety
    /// JVMTI has allocated this C string, and it is not used again.
    unsafe fn take_string(self, text: *mut c_char) -> String {
        // SAFETY: as the caller promises.
        unsafe {
            let string = from_modified_utf8(CStr::from_ptr(text).to_bytes());
            let _ = jvmti!(self, 47, text.cast() => *mut c_void);
            string
        }
    }

    /// # Safety
    /// JVMTI has allocated `count` items here, or none if it is zero, and they are not used again.
    unsafe fn take_array<T: Copy>(self, items: *mut T, count: i32) -> Vec<T> {
        // SAFETY: as the caller promises.
        unsafe {
            let copy = (0..count as usize).map(|index| items.add(index).read()).collect();
            let _ = jvmti!(self, 47, items.cast() => *mut c_void);
            copy
        }
    }
}
