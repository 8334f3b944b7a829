//! Handles as the probe has them: numbers. Each belongs to one Java thread from [`publish`] until it is freed.

use std::cell::RefCell;

use calltape_recorder::Pen;
use parking_lot::MappedMutexGuard;

use super::contained;
use crate::capture::Capture;
use crate::handle::{Handle, Strand};
use crate::jvm::Env;
use crate::thread::{Carrier, Thread};

/// The recording is over, and the probe must release the handle.
pub const ENDED: i32 = -1;

thread_local! {
    pub static CARRIER: RefCell<Carrier> = const { RefCell::new(Carrier::new()) };
}

pub fn publish(handle: Handle) -> i64 {
    Box::into_raw(Box::new(RefCell::new(handle))) as i64
}

pub fn free(env: Env<'_>, handle: i64) {
    // SAFETY: the handle is forgotten. That follows only on what an event returns that has not interrupted another, so
    // no borrow is left.
    let handle = unsafe { Box::from_raw(handle as *mut RefCell<Handle>) };
    handle.into_inner().scope.into_iter().for_each(|scope| scope.delete(env));
}

/// Does nothing for zero, and during an event: woven code that a value recorder runs is not recorded.
#[inline(always)]
pub fn with_handle<T>(handle: i64, work: impl FnOnce(&mut Handle) -> T) -> Option<T> {
    // SAFETY: the probe passes zero, or a handle that this Java thread was given and has not released.
    let mut handle = unsafe { (handle as *const RefCell<Handle>).as_ref() }?.try_borrow_mut().ok()?;
    Some(work(&mut handle))
}

/// Runs one event of a recording, and gives [`ENDED`] if that was the last, or else zero.
#[inline(always)]
pub fn event<'a>(env: Env<'a>, handle: i64, work: impl FnOnce(&mut Thread<'a, '_>)) -> i32 {
    event_giving(env, handle, |thread| {
        work(thread);
        0
    })
}

#[inline(always)]
pub fn event_giving<'a>(env: Env<'a>, owner: i64, work: impl FnOnce(&mut Thread<'a, '_>) -> i32) -> i32 {
    let run = |handle: &mut Handle| {
        if !handle.may_record() {
            return ENDED;
        }
        let Handle { session, strand, tenancy, .. } = handle;
        let mut shared: Option<MappedMutexGuard<'_, Strand>> = None;
        let strand: &mut Strand = match tenancy.as_ref().map(|tenancy| tenancy.strand()) {
            None => strand,
            Some(Some(guard)) => shared.insert(guard),
            Some(None) => return 0,
        };
        let on_carrier = |carrier: &RefCell<Carrier>| {
            let Ok(mut carrier) = carrier.try_borrow_mut() else { return 0 };
            let (Carrier { lane, staged }, Strand { recording, state }) = (&mut *carrier, &mut *strand);
            let pen = Pen { recorder: session.recorder, lane, recording };
            let result = work(&mut Thread { pen, state, staged, capture: Capture::new(env, session), owner });
            env.resume_stop();
            if strand.is_over() { ENDED } else { result }
        };
        CARRIER.try_with(on_carrier).unwrap_or(0)
    };
    contained(ENDED, || with_handle(owner, run).unwrap_or(0))
}
