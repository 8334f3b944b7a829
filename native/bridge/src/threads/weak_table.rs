//! A bounded table whose keys are Java objects, by identity. It keeps none alive, and a key may stand several times.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use calltape_jvm::{Env, Object, Weak};
use parking_lot::Mutex;

const SHARDS: usize = 16;
/// A little over a million in all.
const MAX_IN_SHARD: usize = 80_000;
/// So that one object leaves room for the others in its shard.
const MAX_OF_HASH: usize = MAX_IN_SHARD / 2;
const FIRST_SWEEP: usize = 256;

/// An object with its identity hash.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub object: Object<'a>,
    pub hash: u32,
}

/// Names one entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ticket {
    hash: u32,
    serial: u32,
}

struct Entry<T> {
    key: Weak,
    serial: u32,
    value: T,
}

struct Shard<T> {
    by_hash: HashMap<u32, VecDeque<Entry<T>>>,
    length: usize,
    inserts: u32,
    /// Entries whose key is gone are looked for after this many more inserts.
    inserts_to_sweep: usize,
}

pub struct WeakTable<T> {
    shards: [Mutex<Shard<T>>; SHARDS],
    length: AtomicUsize,
}

impl<T> Default for WeakTable<T> {
    fn default() -> Self {
        let shard = |_| Shard { by_hash: HashMap::new(), length: 0, inserts: 0, inserts_to_sweep: FIRST_SWEEP }.into();
        WeakTable { shards: std::array::from_fn(shard), length: AtomicUsize::new(0) }
    }
}

impl<T: Clone> WeakTable<T> {
    /// A thread that is handed a task sees its entry here, since the executor orders the two.
    pub fn is_empty(&self) -> bool {
        self.length.load(Relaxed) == 0
    }

    /// Returns nothing if the table is full.
    pub fn insert(&self, env: Env<'_>, Key { object, hash }: Key<'_>, value: T) -> Option<Ticket> {
        let mut shard = self.shard(hash).lock();
        shard.inserts_to_sweep -= 1;
        if shard.inserts_to_sweep == 0 {
            self.retain(env, &mut shard, |key| !key.is_gone(env));
            shard.inserts_to_sweep = shard.length.max(FIRST_SWEEP);
        }
        let has_room = shard.length < MAX_IN_SHARD && shard.by_hash.get(&hash).is_none_or(|it| it.len() < MAX_OF_HASH);
        let key = has_room.then(|| Weak::to(env, object))??;
        (shard.length, shard.inserts) = (shard.length + 1, shard.inserts.wrapping_add(1));
        let serial = shard.inserts;
        shard.by_hash.entry(hash).or_insert_with(|| VecDeque::with_capacity(1)).push_back(Entry { key, serial, value });
        self.length.fetch_add(1, Relaxed);
        Some(Ticket { hash, serial })
    }

    pub fn oldest(&self, env: Env<'_>, key: Key<'_>) -> Option<(Ticket, T)> {
        self.oldest_if(env, key, |_| true)
    }

    pub fn newest(&self, env: Env<'_>, key: Key<'_>) -> Option<(Ticket, T)> {
        self.newest_if(env, key, |_| true)
    }

    pub fn oldest_if(&self, env: Env<'_>, key: Key<'_>, is_wanted: impl Fn(&T) -> bool) -> Option<(Ticket, T)> {
        let shard = self.shard(key.hash).lock();
        shard.by_hash.get(&key.hash)?.iter().filter(|it| is_wanted(&it.value)).find_map(|it| it.found_by(env, key))
    }

    pub fn newest_if(&self, env: Env<'_>, key: Key<'_>, is_wanted: impl Fn(&T) -> bool) -> Option<(Ticket, T)> {
        let shard = self.shard(key.hash).lock();
        shard
            .by_hash
            .get(&key.hash)?
            .iter()
            .rev()
            .filter(|it| is_wanted(&it.value))
            .find_map(|it| it.found_by(env, key))
    }

    /// Those whose keys are not gone.
    pub fn entries(&self, env: Env<'_>, is_wanted: impl Fn(&T) -> bool) -> Vec<(Ticket, T)> {
        let mut found = Vec::new();
        for shard in self.shards.iter().map(Mutex::lock) {
            for (&hash, entries) in &shard.by_hash {
                let wanted = entries.iter().filter(|entry| is_wanted(&entry.value) && !entry.key.is_gone(env));
                found.extend(wanted.map(|entry| (Ticket { hash, serial: entry.serial }, entry.value.clone())));
            }
        }
        found
    }

    pub fn get<'a>(&self, env: Env<'a>, Ticket { hash, serial }: Ticket) -> Option<(Key<'a>, T)> {
        let shard = self.shard(hash).lock();
        let entry = shard.by_hash.get(&hash)?.iter().rfind(|entry| entry.serial == serial)?;
        Some((Key { object: entry.key.get(env)?, hash }, entry.value.clone()))
    }

    /// Of several threads that try, one succeeds.
    pub fn remove(&self, env: Env<'_>, Ticket { hash, serial }: Ticket) -> Option<T> {
        let mut shard = self.shard(hash).lock();
        let entries = shard.by_hash.get_mut(&hash)?;
        let entry = entries.remove(entries.iter().position(|entry| entry.serial == serial)?)?;
        if entries.is_empty() {
            shard.by_hash.remove(&hash);
        }
        shard.length -= 1;
        self.length.fetch_sub(1, Relaxed);
        entry.key.delete(env);
        Some(entry.value)
    }

    pub fn take_oldest(&self, env: Env<'_>, key: Key<'_>) -> Option<T> {
        std::iter::from_fn(|| self.oldest(env, key)).find_map(|(ticket, _)| self.remove(env, ticket))
    }

    pub fn clear(&self, env: Env<'_>) {
        for mut shard in self.shards.iter().map(Mutex::lock) {
            self.retain(env, &mut shard, |_| false);
            shard.by_hash.shrink_to_fit();
        }
    }

    fn retain(&self, env: Env<'_>, shard: &mut Shard<T>, is_kept: impl Fn(&Weak) -> bool) {
        let mut removed = 0;
        shard.by_hash.retain(|_, entries| {
            for _ in 0..entries.len() {
                match entries.pop_front() {
                    Some(entry) if is_kept(&entry.key) => entries.push_back(entry),
                    Some(entry) => {
                        removed += 1;
                        entry.key.delete(env);
                    }
                    None => {}
                }
            }
            !entries.is_empty()
        });
        shard.length -= removed;
        self.length.fetch_sub(removed, Relaxed);
    }

    fn shard(&self, hash: u32) -> &Mutex<Shard<T>> {
        &self.shards[hash as usize % SHARDS]
    }
}

impl<T: Clone> Entry<T> {
    fn found_by(&self, env: Env<'_>, key: Key<'_>) -> Option<(Ticket, T)> {
        self.key.is(env, key.object).then(|| (Ticket { hash: key.hash, serial: self.serial }, self.value.clone()))
    }
}
