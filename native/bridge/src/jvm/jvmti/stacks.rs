//! The current thread's stack.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use calltape_format::definition::Frame;
use jni_sys::{jmethodID, jobject};

use super::{Jvmti, jvmti};
use crate::jvm::{Class, Env};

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
        self.class_name(self.declaring_class(env, frame)?)
    }

    /// Likewise.
    pub fn declaring_class<'a>(self, env: Env<'a>, frame: RawFrame) -> Option<Class<'a>> {
        let mut class = null_mut();
        // SAFETY: the method is running, so its class is loaded.
        unsafe { jvmti!(self, 65, frame.method => jmethodID, &mut class => &mut jobject) }?;
        env.local(class).map(Class)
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
}
