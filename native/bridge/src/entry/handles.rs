//! Handles as the probe has them: numbers, which here are pointers. Each belongs to one Java thread at a time.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;

use calltape_jvm::Env;
use calltape_recorder::Place;

use super::sessions::contained;
use crate::events::{Handle, Thread};
use crate::threads::Token;

/// From an event: the recording is over, and the probe must release the handle.
pub const ENDED: i32 = -1;
/// In place of a new handle: this method will never start a recording.
pub const NEVER: i64 = 1;
/// The same for a task that its executor runs while it is still being given tasks.
pub const AT_ONCE: i64 = 1;
/// The same for a request that this thread's recording serves already, and for one that no recording has seen.
pub const SERVED_HERE: i64 = 1;
pub const UNKNOWN_REQUEST: i64 = 2;

/// Of that word, from the handle's address.
#[cfg(test)]
pub const PLACE_OFFSET: usize = std::mem::offset_of!(Published, place);

const _: () = assert!(size_of::<Lent<'_>>() == size_of::<i64>());

#[repr(C)]
struct Published {
    /// The probe reads this word, and fills its snapshots from that address on unless it is zero.
    memory: Cell<usize>,
    /// The same for the sheet that it counts in.
    sheet: Cell<usize>,
    /// The probe writes this one: the token of a call, and below it the instruction that this has come to. Else it is zero.
    place: Cell<u64>,
    handle: RefCell<Handle>,
}

/// A handle that passes to the probe, or back for good. The probe gives one back only on what an event returns that has
/// not interrupted another, so it is not lent then.
#[repr(transparent)]
#[derive(Default)]
pub struct Owned(Option<Box<Published>>);

/// One that the probe has been given and has not released, or zero.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Lent<'h>(Option<&'h Published>);

impl Published {
    #[inline(always)]
    fn show(&self, handle: &Handle) {
        self.memory.set(handle.memory.as_ref().map_or(0, |memory| memory.address()));
        self.sheet.set(handle.counting.as_ref().map_or(0, |counting| counting.sheet.address()));
    }
}

impl Owned {
    pub fn new(handle: Handle) -> Self {
        let (memory, sheet, place) = Default::default();
        let published = Box::new(Published { memory, sheet, place, handle: RefCell::new(handle) });
        published.show(&published.handle.borrow());
        Owned(Some(published))
    }

    pub fn lend(&self) -> Lent<'_> {
        Lent(self.0.as_deref())
    }

    /// For a native method that may return other numbers too.
    pub fn into_number(self) -> i64 {
        self.0.map_or(0, |published| Box::into_raw(published).expose_provenance() as i64)
    }

    pub fn free(self, env: Env<'_>) {
        if let Some(Handle { scope, givings, .. }) = self.0.map(|published| published.handle.into_inner()) {
            scope.into_iter().for_each(|scope| scope.delete(env));
            givings.into_iter().for_each(|mut givings| givings.end_all(env));
        }
    }
}

impl Lent<'_> {
    pub fn number(self) -> i64 {
        self.0.map_or(0, |published| std::ptr::from_ref(published).expose_provenance() as i64)
    }

    /// Does nothing for zero, and during an event: woven code that a reader runs is not recorded. `work` runs no Java code.
    #[inline(always)]
    pub fn with<T>(self, work: impl FnOnce(&mut Handle) -> T) -> Option<T> {
        let published = self.0?;
        let mut handle = published.handle.try_borrow_mut().ok()?;
        if let word @ 1.. = published.place.get() {
            published.place.set(0);
            let depth = NonZeroU32::new(Token((word >> 32) as i32).depth());
            handle.own.recording.place = depth.map(|depth| Place { depth, instruction: word as u16 });
        }
        Some(work(&mut handle))
    }

    /// For a probe that cannot write the word by itself.
    pub fn set_place(self, word: u64) {
        self.0.into_iter().for_each(|published| published.place.set(word));
    }

    /// The same for an event that may be left to the general way.
    #[inline(always)]
    pub fn quickly<T>(self, event: impl FnOnce(&mut Handle) -> Option<T>) -> Option<T> {
        contained(None, || self.with(event)?)
    }

    /// The same for work that may run woven code. That finds no memory to fill or count in meanwhile.
    #[inline(always)]
    pub fn with_memory_hidden<T>(self, work: impl FnOnce(&mut Handle) -> T) -> Option<T> {
        let published = self.0?;
        self.with(|handle| {
            published.memory.set(0);
            published.sheet.set(0);
            let result = work(handle);
            published.show(handle);
            result
        })
    }

    /// Runs one event of a recording, and gives [`ENDED`] if that was the last, or else zero.
    #[inline(always)]
    pub fn event<'a>(self, env: Env<'a>, work: impl FnOnce(&mut Thread<'a, '_>)) -> i32 {
        self.event_giving(env, |thread| {
            work(thread);
            0
        })
    }

    #[inline(always)]
    pub fn event_giving<'a>(self, env: Env<'a>, work: impl FnOnce(&mut Thread<'a, '_>) -> i32) -> i32 {
        self.possible_event_giving(env, |thread| {
            thread.catch_up();
            work(thread)
        })
    }

    /// The same for work that may leave no event. If it does leave one, it calls [`Thread::catch_up`] first.
    #[inline(always)]
    pub fn possible_event<'a>(self, env: Env<'a>, work: impl FnOnce(&mut Thread<'a, '_>)) -> i32 {
        self.possible_event_giving(env, |thread| {
            work(thread);
            0
        })
    }

    #[inline(always)]
    pub fn possible_event_giving<'a>(self, env: Env<'a>, work: impl FnOnce(&mut Thread<'a, '_>) -> i32) -> i32 {
        contained(ENDED, || self.with_memory_hidden(|handle| handle.event(env, work).unwrap_or(ENDED)).unwrap_or(0))
    }
}
