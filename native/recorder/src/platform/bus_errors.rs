//! Keeps the process alive when a file that it has mapped is cut short.
//!
//! Touching a page that the file has lost raises `SIGBUS`. For one of our mappings the handler puts zero pages in its
//! place, and the instruction runs again. Any other fault goes on to the handler that was there before: the JVM's.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::pages::Pages;

/// Each is zero, or the [`Pages`] of a mapping. The handler only reads them, which takes no lock.
static GUARDED: boxcar::Vec<AtomicU64> = boxcar::Vec::new();
static EARLIER: OnceLock<libc::sigaction> = OnceLock::new();

/// It must be dropped before its pages are unmapped.
pub(crate) struct Guard(&'static AtomicU64);

impl Guard {
    pub fn over(pages: Pages) -> Self {
        static INSTALLED: std::sync::Once = std::sync::Once::new();
        INSTALLED.call_once(install);
        let take = |slot: &&AtomicU64| slot.compare_exchange(0, pages.to_word(), Release, Relaxed).is_ok();
        let reused = GUARDED.iter().map(|(_, slot)| slot).find(take);
        Guard(reused.unwrap_or_else(|| &GUARDED[GUARDED.push(AtomicU64::new(pages.to_word()))]))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.store(0, Release);
    }
}

fn install() {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for. It runs with
    // the mask and on the stack that the earlier one would have had.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGBUS, null_mut(), &mut action);
        EARLIER.get_or_init(|| action);
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = action.sa_flags & !libc::SA_RESETHAND | libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, null_mut());
    }
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes a valid `siginfo_t`. It has an address if its code says that a fault raised the signal.
    let address = unsafe { ((*info).si_code > 0).then(|| (*info).si_addr().addr()) };
    let mut guarded = GUARDED.iter().map(|(_, slot)| Pages::from_word(slot.load(Acquire)));
    let ours = address.and_then(|address| guarded.find(|pages| pages.contain(address)));
    // SAFETY: the thread that faulted is using that mapping, so it cannot be unmapped meanwhile.
    if ours.is_some_and(|pages| unsafe { pages.blank() }) {
        return;
    }
    let Some(earlier) = EARLIER.get() else { return };
    // SAFETY: the earlier handler has the signature that its flags say. Without one, the signal is raised again as if
    // this one had never been there.
    unsafe {
        match earlier.sa_sigaction {
            libc::SIG_IGN if address.is_none() => {}
            libc::SIG_DFL | libc::SIG_IGN => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            handler if earlier.sa_flags & libc::SA_SIGINFO != 0 => {
                type WithInfo = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
                std::mem::transmute::<usize, WithInfo>(handler)(signal, info, context);
            }
            handler => std::mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
        }
    }
}
