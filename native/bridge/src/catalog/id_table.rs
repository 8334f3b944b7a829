//! Entries by id, read without a lock, that go when their class is unloaded. No id is used twice, so pages go too.

use std::collections::HashMap;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use calltape_format::ring::MAX_SUBJECT;
use crossbeam_epoch::Guard;
use parking_lot::Mutex;

const PAGE_ENTRIES: usize = 1024;
const PAGES: usize = (MAX_SUBJECT as usize + 1) / PAGE_ENTRIES;

type Page<T> = [AtomicPtr<T>; PAGE_ENTRIES];

pub struct IdTable<T> {
    pages: [AtomicPtr<Page<T>>; PAGES],
    /// How many entries each page has. It is held for every change.
    counts: Mutex<Option<HashMap<usize, usize>>>,
}

impl<T: Send + Sync + 'static> IdTable<T> {
    pub const fn new() -> Self {
        IdTable { pages: [const { AtomicPtr::new(null_mut()) }; PAGES], counts: Mutex::new(None) }
    }

    /// The id is new, and no greater than [`MAX_SUBJECT`].
    pub fn insert(&self, id: u32, entry: T) {
        let (index, mut counts) = (id as usize / PAGE_ENTRIES, self.counts.lock());
        let count = counts.get_or_insert_default().entry(index).or_insert_with(|| {
            self.pages[index].store(Box::into_raw(Box::new([const { AtomicPtr::new(null_mut()) }; _])), Release);
            0
        });
        *count += 1;
        // SAFETY: a page is removed only under the lock.
        unsafe { self.slot(id) }.expect("its page is there").store(Box::into_raw(Box::new(entry)), Release);
    }

    /// # Safety
    /// The entry is not removed for as long as the result is used.
    #[inline(always)]
    pub unsafe fn get_unguarded(&self, id: u32) -> Option<&T> {
        // SAFETY: as the caller promises; a page stays while it has an entry.
        unsafe { self.slot(id)?.load(Acquire).as_ref() }
    }

    #[inline(always)]
    pub fn get<'g>(&'g self, id: u32, _: &'g Guard) -> Option<&'g T> {
        // SAFETY: what is removed is freed only after all guards that there were at the time have gone.
        unsafe { self.get_unguarded(id) }
    }

    /// By rising id.
    pub fn all<'g>(&'g self, guard: &'g Guard) -> impl Iterator<Item = &'g T> {
        let pages = (0..PAGES).filter(|&index| !self.pages[index].load(Relaxed).is_null());
        let ids = pages.flat_map(|index| index * PAGE_ENTRIES..(index + 1) * PAGE_ENTRIES);
        ids.filter_map(|id| self.get(id as u32, guard))
    }

    /// Shows each entry to `last_look`.
    pub fn remove(&self, ids: impl IntoIterator<Item = u32>, mut last_look: impl FnMut(u32, &T)) {
        let (mut counts, mut removed) = (self.counts.lock(), Removed::default());
        let counts = counts.get_or_insert_default();
        for id in ids {
            // SAFETY: a page is removed only under the lock.
            let entry = unsafe { self.slot(id) }.map_or(null_mut(), |slot| slot.swap(null_mut(), Release));
            // SAFETY: it came from a box, and is not freed before this function ends.
            let Some(found) = (unsafe { entry.as_ref() }) else { continue };
            last_look(id, found);
            removed.entries.push(entry);
            let index = id as usize / PAGE_ENTRIES;
            if *counts.entry(index).and_modify(|count| *count -= 1).or_default() == 0 {
                counts.remove(&index);
                removed.pages.push(self.pages[index].swap(null_mut(), Release));
            }
        }
        crossbeam_epoch::pin().defer(move || removed.free());
        // Garbage waits for two epochs, and little else moves them on.
        (0..3).for_each(|_| crossbeam_epoch::pin().flush());
    }

    /// # Safety
    /// The page is not freed for as long as the result is used.
    #[inline(always)]
    unsafe fn slot(&self, id: u32) -> Option<&AtomicPtr<T>> {
        let page = self.pages.get(id as usize / PAGE_ENTRIES)?.load(Acquire);
        // SAFETY: as the caller promises.
        Some(&unsafe { page.as_ref() }?[id as usize % PAGE_ENTRIES])
    }
}

/// Boxes that the table no longer leads to.
struct Removed<T> {
    entries: Vec<*mut T>,
    pages: Vec<*mut Page<T>>,
}

// SAFETY: it owns the boxes, and their contents may be sent.
unsafe impl<T: Send> Send for Removed<T> {}

impl<T> Default for Removed<T> {
    fn default() -> Self {
        Removed { entries: Vec::new(), pages: Vec::new() }
    }
}

impl<T> Removed<T> {
    fn free(self) {
        // SAFETY: each came from a box, was taken out of the table once, and has no reader left.
        unsafe {
            self.entries.into_iter().for_each(|entry| drop(Box::from_raw(entry)));
            self.pages.into_iter().for_each(|page| drop(Box::from_raw(page)));
        }
    }
}
