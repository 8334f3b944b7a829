//! Probes make a method's frame larger, so a recursion that fits the stack without them may not with them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::say::say;

/// Once for each JVM, since some programs overflow on purpose.
pub fn tell_of_overflow() {
    static HAS_TOLD: AtomicBool = AtomicBool::new(false);
    if !HAS_TOLD.swap(true, Relaxed) {
        say("the stack overflowed in woven code, whose frames are larger; if it does not without Calltape, raise -Xss");
    }
}
