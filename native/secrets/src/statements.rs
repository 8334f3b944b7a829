//! The prepared statements that have a parameter for the column of a secret.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use lru::LruCache;
use parking_lot::Mutex;

const REMEMBERED: usize = 10_000;

/// A statement's type and identity.
type Key = (u32, u32);

pub struct Statements {
    /// The numbers of those parameters.
    secrets: Mutex<LruCache<Key, Box<[u32]>>>,
    /// Most programs have none, and then take no lock.
    has_any: AtomicBool,
}

impl Default for Statements {
    fn default() -> Self {
        Statements { secrets: Mutex::new(LruCache::unbounded()), has_any: AtomicBool::new(false) }
    }
}

impl Statements {
    pub fn has_any(&self) -> bool {
        self.has_any.load(Relaxed)
    }

    /// A pool may use one object for statement after statement. Without identities, all of a class look alike.
    pub fn prepared(&self, statement @ (_, identity): Key, numbers: &[u32]) {
        let mut secrets = self.secrets.lock();
        let earlier = secrets.pop(&statement).filter(|_| identity == 0).unwrap_or_default();
        let numbers: Box<[u32]> = earlier.iter().filter(|it| !numbers.contains(it)).chain(numbers).copied().collect();
        if !numbers.is_empty() {
            secrets.put(statement, numbers);
            self.has_any.store(true, Relaxed);
        }
        if secrets.len() > REMEMBERED {
            secrets.pop_lru();
        }
    }

    pub fn is_secret(&self, statement: Key, number: u32) -> bool {
        self.has_any() && self.secrets.lock().get(&statement).is_some_and(|numbers| numbers.contains(&number))
    }
}
