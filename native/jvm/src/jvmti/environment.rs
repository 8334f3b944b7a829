//! A JVMTI environment: its capabilities, its hooks and its memory.

use std::ffi::{CStr, CString, c_char};
use std::mem::transmute;
use std::ptr::null_mut;

use calltape_names::from_modified_utf8;
use jvmti2_sys::jvmtiEvent::{JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, JVMTI_EVENT_THREAD_START, JVMTI_EVENT_VM_DEATH};
use jvmti2_sys::jvmtiEventMode::{JVMTI_DISABLE, JVMTI_ENABLE};
use jvmti2_sys::{
    JVMTI_VERSION_1_2, JVMTI_VERSION_MASK_MAJOR, JVMTI_VERSION_SHIFT_MAJOR, jvmtiCapabilities as Can, jvmtiEnv,
    jvmtiEvent, jvmtiEventCallbacks, jvmtiEventClassFileLoadHook, jvmtiEventThreadStart, jvmtiEventVMDeath,
};

use crate::stops::Stop;
use crate::{Class, Env, Loader, Object, Vm};

type DeathHook = for<'a> extern "system" fn(Jvmti, Env<'a>);
type ThreadHook = for<'a> extern "system" fn(Jvmti, Env<'a>, Object<'a>);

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

/// Calls a function, and gives `Some(())` if it reports no error.
macro_rules! jvmti {
    ($this:expr, $function:ident $(, $argument:expr)*) => {
        (((**$this.0).v1_2.$function)($this.0 $(, $argument)*) == jvmti2_sys::jvmtiError::JVMTI_ERROR_NONE).then_some(())
    };
}
pub(super) use jvmti;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Jvmti(pub(super) *mut jvmtiEnv);

// SAFETY: a JVMTI environment may be used from every thread, and this one is never disposed of.
unsafe impl Send for Jvmti {}
// SAFETY: as above.
unsafe impl Sync for Jvmti {}

impl Jvmti {
    fn new(vm: Vm) -> Option<Self> {
        let (vm, mut raw) = (vm.raw(), null_mut());
        // SAFETY: the JVM is running.
        (unsafe { ((**vm).v1_2.GetEnv)(vm, &mut raw, JVMTI_VERSION_1_2) } == 0).then_some(Jvmti(raw.cast()))
    }

    pub fn attach(vm: Vm) -> Option<Self> {
        let jvmti = Self::new(vm)?;
        // SAFETY: the function only reads the capabilities.
        let add = |capabilities: Can| unsafe { jvmti!(jvmti, AddCapabilities, &capabilities) };
        // The rest works without these.
        add(Can::CAN_SIGNAL_THREAD | Can::CAN_GET_SOURCE_FILE_NAME | Can::CAN_GET_LINE_NUMBERS);
        add(Can::CAN_GET_BYTECODES | Can::CAN_GET_CONSTANT_POOL);
        // The hooks of such environments run last, so JaCoCo sees the original bytes in either order of agents.
        add(Can::CAN_RETRANSFORM_CLASSES).map(|()| jvmti)
    }

    /// The JVM calls `on_vm_death` after the shutdown hooks, and on `Runtime.halt` too. The other two have to wait for
    /// [`Self::watch_loads_and_threads`].
    pub fn set_callbacks(
        self,
        on_vm_death: DeathHook,
        on_thread_start: ThreadHook,
        on_class_load: ClassLoadHook,
    ) -> Option<()> {
        self.bind(Some((on_vm_death, on_thread_start)), on_class_load)?;
        self.enable(JVMTI_EVENT_VM_DEATH, true)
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
        self.enable(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
    }

    fn watch_loads(self, hook: ClassLoadHook) -> Option<()> {
        self.bind(None, hook)?;
        self.enable(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true)
    }

    fn bind(self, others: Option<(DeathHook, ThreadHook)>, on_class_load: ClassLoadHook) -> Option<()> {
        // SAFETY: each hook takes transparent wrappers of its event's parameters. Zeros stand for no hook, and the JVM
        // copies no more than the size says.
        unsafe {
            let mut callbacks: jvmtiEventCallbacks = std::mem::zeroed();
            callbacks.v1_1.ClassFileLoadHook =
                Some(transmute::<ClassLoadHook, jvmtiEventClassFileLoadHook>(on_class_load));
            callbacks.v1_1.VMDeath = others.map(|(hook, _)| transmute::<DeathHook, jvmtiEventVMDeath>(hook));
            callbacks.v1_1.ThreadStart = others.map(|(_, hook)| transmute::<ThreadHook, jvmtiEventThreadStart>(hook));
            jvmti!(self, SetEventCallbacks, &callbacks, size_of_val(&callbacks.v1_1) as i32)
        }
    }

    /// Where retransforming undoes swaps, the hook stays for good.
    pub fn watch_loads_and_threads(self, is_on: bool) -> Option<()> {
        self.enable(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, is_on || self.undoes_swaps())
            .and(self.enable(JVMTI_EVENT_THREAD_START, is_on))
    }

    /// Whether a retransformation starts from a class file that a hot swap has not replaced, as until JDK 20.
    pub fn undoes_swaps(self) -> bool {
        let mut version = 0;
        // SAFETY: the function has no preconditions.
        let _ = unsafe { jvmti!(self, GetVersionNumber, &mut version) };
        let major = (version as u32 & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
        major < 20
    }

    fn enable(self, event: jvmtiEvent, is_on: bool) -> Option<()> {
        let mode = if is_on { JVMTI_ENABLE } else { JVMTI_DISABLE };
        // SAFETY: a null thread means all.
        unsafe { jvmti!(self, SetEventNotificationMode, mode, event, null_mut()) }
    }

    /// The JVM throws it when the thread next runs Java code.
    pub fn stop_this_thread(self, Stop(death): Stop) -> Option<()> {
        let mut thread = null_mut();
        // SAFETY: the first call gives a live reference to a thread, and the exception is a `Throwable`.
        unsafe {
            jvmti!(self, GetCurrentThread, &mut thread)?;
            jvmti!(self, StopThread, thread, death.get().raw())
        }
    }

    /// A system property as the command line had it, before the locale was applied.
    pub fn given_property(self, name: &str) -> Option<String> {
        let (name, mut value) = (CString::new(name).ok()?, null_mut());
        // SAFETY: the name is a C string, and on success the JVM has allocated another.
        unsafe {
            jvmti!(self, GetSystemProperty, name.as_ptr(), &mut value)?;
            (!value.is_null()).then(|| self.take_string(value))
        }
    }

    /// A copy that the JVM will free.
    pub fn copy_for_jvm(self, bytes: &[u8]) -> Option<*mut u8> {
        let mut copy = null_mut();
        // SAFETY: on success the JVM has allocated as many bytes as are copied. Callers never pass none.
        unsafe {
            jvmti!(self, Allocate, bytes.len() as i64, &mut copy)?;
            copy.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        Some(copy)
    }

    /// # Safety
    /// JVMTI has allocated this C string, and it is not used again.
    pub(super) unsafe fn take_string(self, text: *mut c_char) -> String {
        // SAFETY: as the caller promises.
        unsafe {
            let string = from_modified_utf8(CStr::from_ptr(text).to_bytes());
            let _ = jvmti!(self, Deallocate, text.cast());
            string
        }
    }

    /// # Safety
    /// JVMTI has allocated `count` items here, or none if it is zero, and they are not used again.
    pub(super) unsafe fn take_array<T: Copy>(self, items: *mut T, count: i32) -> Vec<T> {
        // SAFETY: as the caller promises.
        unsafe {
            let copy = (0..count as usize).map(|index| items.add(index).read()).collect();
            let _ = jvmti!(self, Deallocate, items.cast());
            copy
        }
    }
}
