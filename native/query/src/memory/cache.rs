//! Keeps what was decoded lately. All the caches of one kind on a thread share a budget, however many tapes are open.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::LocalKey;

use lru::LruCache;
use rustc_hash::FxBuildHasher;

/// About what an entry and its allocations take besides their contents.
const ENTRY_BYTES: usize = 128;

/// By cache and key, each with its bytes.
type Entries<K, V> = LruCache<(u64, K), (Rc<V>, usize), FxBuildHasher>;

pub(crate) struct Pool<K, V: ?Sized> {
    entries: RefCell<Entries<K, V>>,
    bytes: Cell<usize>,
    budget: usize,
    /// So many entries stay, whatever their size.
    least: usize,
}

impl<K: Hash + Eq, V: ?Sized> Pool<K, V> {
    pub fn new(budget: usize, least: usize) -> Self {
        Pool { entries: LruCache::unbounded_with_hasher(FxBuildHasher).into(), bytes: Cell::new(0), budget, least }
    }
}

/// One owner's part of a pool.
pub(crate) struct Cache<K: Copy + Hash + Eq + 'static, V: ?Sized + 'static> {
    id: u64,
    pool: &'static LocalKey<Pool<K, V>>,
}

impl<K: Copy + Hash + Eq, V: ?Sized> Cache<K, V> {
    pub fn new(pool: &'static LocalKey<Pool<K, V>>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Cache { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), pool }
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<Rc<V>> {
        self.pool.with(|pool| pool.entries.borrow_mut().get(&(self.id, key)).map(|(value, _)| Rc::clone(value)))
    }

    /// Gives the value back.
    pub fn put(&self, key: K, bytes: usize, value: Rc<V>) -> Rc<V> {
        self.pool.with(|pool| {
            let (mut entries, bytes) = (pool.entries.borrow_mut(), bytes + ENTRY_BYTES);
            let replaced = entries.put((self.id, key), (Rc::clone(&value), bytes));
            pool.bytes.set(pool.bytes.get() + bytes - replaced.map_or(0, |(_, bytes)| bytes));
            while pool.bytes.get() > pool.budget
                && entries.len() > pool.least
                && let Some((_, (_, bytes))) = entries.pop_lru()
            {
                pool.bytes.set(pool.bytes.get() - bytes);
            }
        });
        value
    }

    /// On this thread. What it has on others gives way in time.
    pub fn clear(&self) {
        // The pool is gone if the thread is ending.
        _ = self.pool.try_with(|pool| {
            let mut entries = pool.entries.borrow_mut();
            let own: Vec<_> = entries.iter().map(|(key, _)| *key).filter(|(id, _)| *id == self.id).collect();
            let freed: usize = own.iter().filter_map(|key| entries.pop(key)).map(|(_, bytes)| bytes).sum();
            pool.bytes.set(pool.bytes.get() - freed);
        });
    }
}

impl<K: Copy + Hash + Eq, V: ?Sized> Drop for Cache<K, V> {
    fn drop(&mut self) {
        self.clear();
    }
}
