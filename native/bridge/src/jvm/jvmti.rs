//! The JVMTI functions in use, called by their numbers in the specification.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use calltape_format::definition::Frame;
use jni_sys::{JNIEnv, JavaVM, jfieldID, jmethodID, jobject};

use super::stops::Stop;
use super::{Class, Env, Loader, Object, from_modified_utf8, source_name};

const VERSION_1_2: i32 = 0x3001_0200;
const CAN_SIGNAL_THREAD: u32 = 1 << 10;
const CAN_GET_SOURCE_FILE_NAME: u32 = 1 << 11;
const CAN_GET_LINE_NUMBERS: u32 = 1 << 12;
/// In the second word.
const CAN_RETRANSFORM_CLASSES: u32 = 1 << 5;
const FIRST_EVENT: usize = 50;
const VM_DEATH: usize = 51;
const THREAD_START: usize = 52;
const CLASS_FILE_LOAD: usize = 54;

/// Takes the class being redefined, the loader, the name, the protection domain, the class file, and room for a new one.
type ClassLoadHook = for<'a> unsafe extern "system" fn(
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

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Jvmti(*const *const *const c_void);

// SAFETY: a JVMTI environment may be used from every thread, and this one is never disposed of.
unsafe impl Send for Jvmti {}
// SAFETY: as above.
unsafe impl Sync for Jvmti {}

/// A frame of the current thread, valid while that frame is on the stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct RawFrame {
    method: jmethodID,
    location: i64,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct LineEntry {
    start: i64,
    line: i32,
}

impl Jvmti {
    /// # Safety
    /// `vm` is the running JVM, and this thread is attached to it.
    pub unsafe fn attach(vm: *mut JavaVM) -> Option<Self> {
        let mut raw = null_mut();
        // SAFETY: as the caller promises. The capabilities are 128 bits, of which the unknown ones must be zero.
        unsafe {
            (((**vm).v1_2.GetEnv)(vm, &mut raw, VERSION_1_2) == 0).then_some(())?;
            let jvmti = Jvmti(raw.cast());
            let capabilities = [CAN_SIGNAL_THREAD | CAN_GET_SOURCE_FILE_NAME | CAN_GET_LINE_NUMBERS, 0, 0, 0];
            // Recording can do without these.
            let _ = jvmti!(jvmti, 142, &capabilities => &[u32; 4]);
            // The hooks of such environments run last, so JaCoCo sees the original bytes in either order of agents.
            jvmti!(jvmti, 142, &[0, CAN_RETRANSFORM_CLASSES, 0, 0] => &[u32; 4])?;
            Some(jvmti)
        }
    }

    /// The JVM calls `on_vm_death` after the shutdown hooks, and on `Runtime.halt` too. `on_class_load` has to wait for
    /// [`Self::on_class_loads`].
    pub fn set_callbacks(
        self,
        on_vm_death: extern "system" fn(Jvmti, *mut JNIEnv),
        on_thread_start: for<'a> extern "system" fn(Jvmti, Env<'a>, Object<'a>),
        on_class_load: ClassLoadHook,
    ) -> Option<()> {
        let mut callbacks = [std::ptr::null::<c_void>(); CLASS_FILE_LOAD - FIRST_EVENT + 1];
        callbacks[VM_DEATH - FIRST_EVENT] = on_vm_death as *const c_void;
        callbacks[THREAD_START - FIRST_EVENT] = on_thread_start as *const c_void;
        callbacks[CLASS_FILE_LOAD - FIRST_EVENT] = on_class_load as *const c_void;
        // SAFETY: the JVM copies as many callbacks as the size says, and each has its event's signature.
        unsafe {
            jvmti!(self, 122, callbacks.as_ptr() => *const *const c_void, size_of_val(&callbacks) as i32 => i32)
        }?;
        self.enable(VM_DEATH)
    }

    pub fn on_class_loads(self) -> Option<()> {
        self.enable(CLASS_FILE_LOAD)
    }

    pub fn on_thread_starts(self) -> Option<()> {
        self.enable(THREAD_START)
    }

    /// As `System.identityHashCode` gives it.
    pub fn identity_hash(self, object: Object<'_>) -> u32 {
        let mut hash = 0;
        // SAFETY: the reference is live.
        let _ = unsafe { jvmti!(self, 58, object.raw() => jobject, &mut hash => &mut u32) };
        hash
    }

    /// Each is a local reference.
    pub fn loaded_classes<'a>(self, env: Env<'a>) -> Vec<Class<'a>> {
        let (mut count, mut classes) = (0, null_mut());
        env.expect_locals(usize::MAX);
        // SAFETY: on success the JVM has allocated `count` local references.
        let classes = unsafe {
            let called = jvmti!(self, 78, &mut count => &mut i32, &mut classes => &mut *mut jobject);
            called.map(|()| self.take_array(classes, count))
        };

        classes.into_iter().flatten().filter_map(|class| env.local(class).map(Class)).collect()
    }

    /// Passes the original class files through the hook again. Either all are replaced or none.
    pub fn retransform(self, classes: &[Class<'_>]) -> Option<()> {
        // SAFETY: a `Class` is a live reference, and as many are passed as the count says.
        unsafe { jvmti!(self, 152, classes.len() as i32 => i32, classes.as_ptr() => *const Class<'_>) }
    }

    fn enable(self, event: usize) -> Option<()> {
        // SAFETY: `SetEventNotificationMode` is the second function, and variadic. A null thread means all.
        unsafe {
            let enable = (*self.0).add(1).cast::<unsafe extern "C" fn(Jvmti, i32, i32, jobject, ...) -> i32>().read();
            (enable(self, 1, event as i32, null_mut()) == 0).then_some(())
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

    /// Such as `[I` or `Ljava/lang/String;`.
    pub fn descriptor(self, class: Class<'_>) -> Option<String> {
        let mut signature = null_mut();
        // SAFETY: the class is live, and the generic signature may be left out.
        unsafe {
            jvmti!(self, 48, class.raw() => jobject, &mut signature => &mut *mut c_char, null_mut() => *mut c_void)?;
            Some(self.take_string(signature))
        }
    }

    pub fn class_name(self, class: Class<'_>) -> Option<String> {
        self.descriptor(class).map(|descriptor| source_name(&descriptor))
    }

    /// The names of a class and of all that it extends or implements, its own first.
    pub fn supertypes<'a>(self, env: Env<'a>, class: Class<'a>) -> Vec<(String, Class<'a>)> {
        let mut found: Vec<(String, Class<'a>)> = Vec::new();
        let mut pending = vec![class];
        while let Some(class) = pending.pop() {
            let name = self.class_name(class).unwrap_or_default();
            if found.iter().all(|(known, _)| *known != name) {
                found.push((name, class));
                env.expect_locals(64);
                pending.extend(self.interfaces(env, class).chain(env.superclass(class)));
            }
        }
        found
    }

    fn interfaces<'a>(self, env: Env<'a>, class: Class<'a>) -> impl Iterator<Item = Class<'a>> {
        let (mut count, mut interfaces) = (0, null_mut());
        // SAFETY: the class is live. On success the JVM has allocated `count` local references.
        let interfaces = unsafe {
            let called =
                jvmti!(self, 54, class.raw() => jobject, &mut count => &mut i32, &mut interfaces => &mut *mut jobject);
            called.map(|()| self.take_array(interfaces, count))
        };
        interfaces.into_iter().flatten().filter_map(move |interface| env.local(interface).map(Class))
    }

    /// Those that the class itself declares.
    pub(super) fn fields(self, class: Class<'_>) -> Vec<jfieldID> {
        let (mut count, mut fields) = (0, null_mut());
        // SAFETY: the class is live. On success the JVM has allocated `count` ids.
        unsafe {
            let called =
                jvmti!(self, 53, class.raw() => jobject, &mut count => &mut i32, &mut fields => &mut *mut jfieldID);
            called.map_or_else(Vec::new, |()| self.take_array(fields, count))
        }
    }

    /// Name, descriptor and modifiers.
    ///
    /// # Safety
    /// The field is one of the class's.
    pub(super) unsafe fn field(self, class: Class<'_>, field: jfieldID) -> Option<(String, String, i32)> {
        let (mut name, mut descriptor, mut modifiers) = (null_mut(), null_mut(), 0);
        // SAFETY: as the caller promises; the generic signature may be left out.
        unsafe {
            jvmti!(self, 62, class.raw() => jobject, field => jfieldID, &mut modifiers => &mut i32)?;
            jvmti!(self, 60, class.raw() => jobject, field => jfieldID, &mut name => &mut *mut c_char,
                &mut descriptor => &mut *mut c_char, null_mut() => *mut c_void)?;
            Some((self.take_string(name), self.take_string(descriptor), modifiers))
        }
    }

    /// The current thread's frames, innermost first.
    pub fn stack(self, most: usize) -> Vec<RawFrame> {
        let mut frames = vec![RawFrame { method: null_mut(), location: 0 }; most];
        let mut count = 0;
        // SAFETY: a null thread is the current one, and the buffer has room for `most` frames.
        let called = unsafe {
            jvmti!(self, 104, null_mut() => jobject, 0 => i32, most as i32 => i32, frames.as_mut_ptr() => *mut RawFrame,
                &mut count => &mut i32)
        };
        frames.truncate(called.map_or(0, |()| count as usize));
        frames
    }

    /// Takes a frame that [`Self::stack`] has returned in this native call.
    pub fn class_of_frame(self, env: Env<'_>, frame: RawFrame) -> Option<String> {
        let mut class = null_mut();
        // SAFETY: the method is running, so its class is loaded.
        unsafe { jvmti!(self, 65, frame.method => jmethodID, &mut class => &mut jobject) }?;
        self.class_name(Class(env.local(class)?))
    }

    /// Likewise.
    pub fn describe_frame(self, env: Env<'_>, frame: RawFrame) -> Option<Frame> {
        let (mut name, mut class, mut file) = (null_mut(), null_mut(), null_mut());
        // SAFETY: the method is running, so its class is loaded; its signatures may be left out.
        unsafe {
            jvmti!(self, 65, frame.method => jmethodID, &mut class => &mut jobject)?;
            jvmti!(self, 64, frame.method => jmethodID, &mut name => &mut *mut c_char, null_mut() => *mut c_void,
                null_mut() => *mut c_void)?;
            let method = self.take_string(name);
            let has_file = jvmti!(self, 50, class => jobject, &mut file => &mut *mut c_char);
            let source_file = has_file.map_or_else(String::new, |()| self.take_string(file));
            let line = self.line(frame).unwrap_or(0);
            Some(Frame { class: self.class_name(Class(env.local(class)?))?, method, source_file, line })
        }
    }

    fn line(self, frame: RawFrame) -> Option<u32> {
        let (mut count, mut table) = (0, null_mut());
        // SAFETY: the method is running. On success the JVM has allocated `count` entries.
        let table = unsafe {
            jvmti!(self, 70, frame.method => jmethodID, &mut count => &mut i32, &mut table => &mut *mut LineEntry)?;
            self.take_array(table, count)
        };
        let before = table.into_iter().filter(|entry| entry.start <= frame.location);
        before.max_by_key(|entry| entry.start).map(|entry| entry.line as u32)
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
