//! Handles as the probe has them: numbers. Each belongs to one Java thread from [`publish`] until it is freed.

use std::cell::{Cell, RefCell};

use calltape_recorder::{Lane, Pen};
use parking_lot::MappedMutexGuard;

use super::contained;
use crate::capture::{Capture, Slate};
use crate::handle::{Handle, Strand};
use crate::jvm::Env;
use crate::thread::Thread;

/// The recording is over, and the probe must release the handle.
pub const ENDED: i32 = -1;

thread_local! {
    /// It belongs to the OS thread, whichever virtual thread that carries.
    pub static LANE: RefCell<Lane> = const { RefCell::new(Lane::new()) };
}

/// What a handle's number points to.
#[repr(C)]
struct Published {
    /// The probe reads this word, and copies values to that address unless it is zero.
    slate: Cell<Option<Slate>>,
    handle: RefCell<Handle>,
}

pub fn publish(handle: Handle) -> i64 {
    Box::into_raw(Box::new(Published { slate: Cell::new(None), handle: RefCell::new(handle) })) as i64
}

pub fn free(env: Env<'_>, handle: i64) {
    // SAFETY: the handle is forgotten. That follows only on what an event returns that has not interrupted another, so
    // no borrow is left.
    let Published { slate, handle } = *unsafe { Box::from_raw(handle as *mut Published) };
    slate.into_inner().into_iter().for_each(Slate::give_back);
    handle.into_inner().scope.into_iter().for_each(|scope| scope.delete(env));
}

/// Does nothing for zero, and during an event: woven code that a value recorder runs is not recorded.
#[inline(always)]
fn with_published<T>(handle: i64, work: impl FnOnce(&mut Handle, &Cell<Option<Slate>>) -> T) -> Option<T> {
    // SAFETY: the probe passes zero, or a handle that this Java thread was given and has not released.
    let published = unsafe { (handle as *const Published).as_ref() }?;
    Some(work(&mut *published.handle.try_borrow_mut().ok()?, &published.slate))
}

#[inline(always)]
pub fn with_handle<T>(handle: i64, work: impl FnOnce(&mut Handle) -> T) -> Option<T> {
    with_published(handle, |handle, _| work(handle))
}

/// Hides the slate meanwhile, so that woven code that a value recorder runs copies nothing to it.
#[inline(always)]
pub fn with_slate<T>(handle: i64, work: impl FnOnce(&mut Handle, &mut Option<Slate>) -> T) -> Option<T> {
    with_published(handle, |handle, published| {
        let mut slate = published.take();
        let result = work(handle, &mut slate);
        published.set(slate);
        result
    })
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
pub fn event_giving<'a>(env: Env<'a>, handle: i64, work: impl FnOnce(&mut Thread<'a, '_>) -> i32) -> i32 {
    let run = |handle: &mut Handle, slate: &mut Option<Slate>| {
        if !handle.may_record() {
            return ENDED;
        }
        let Handle { session, strand, tenancy, .. } = handle;
        let mut shared: Option<MappedMutexGuard<'_, Strand>> = None;
        let strand: &mut Strand = match tenancy.as_ref().map(|tenancy| tenancy.strand(strand)) {
            Some(Some(guard)) => shared.insert(guard),
            Some(None) if strand.is_over() => return 0,
            _ => strand,
        };
        let Some(result) = in_lane(Capture::new(env, session), strand, slate.as_ref(), work) else { return 0 };
        env.resume_stop();
        if slate.is_none() && strand.recording.depth() > 0 {
            *slate = Slate::borrow();
        }
        if strand.is_over() { ENDED } else { result }
    };
    contained(ENDED, || with_slate(handle, run).unwrap_or(0))
}

/// Does nothing if this thread is within an event already.
#[inline(always)]
pub fn in_lane<'a, T>(
    capture: Capture<'a>,
    Strand { recording, state }: &mut Strand,
    slate: Option<&Slate>,
    work: impl FnOnce(&mut Thread<'a, '_>) -> T,
) -> Option<T> {
    let run = |lane: &RefCell<Lane>| {
        let pen = Pen { recorder: capture.session.recorder, lane: &mut *lane.try_borrow_mut().ok()?, recording };
        Some(work(&mut Thread { pen, state, slate, capture }))
    };
    LANE.try_with(run).ok()?
}
