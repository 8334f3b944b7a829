//! The prepared statements that have a parameter for the column of a secret.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use lru::LruCache;
use parking_lot::Mutex;

use crate::read::Operand;

const REMEMBERED: usize = 10_000;

/// A statement's type and identity.
type Key = (u32, u32);

pub struct Statements {
    /// The numbers of those parameters.
    secrets: Mutex<LruCache<Key, Box<[u32]>>>,
    /// Most programs have none, and then take no lock.
    has_any: AtomicBool,
}

impl Statements {
    pub fn new() -> Self {
        Statements { secrets: Mutex::new(LruCache::unbounded()), has_any: AtomicBool::new(false) }
    }

    pub fn has_any(&self) -> bool {
        self.has_any.load(Relaxed)
    }

    /// A pool may use one object for statement after statement. Without identities, all of a class look alike.
    pub fn prepared(&self, statement: Operand<'_>, numbers: Box<[u32]>) {
        let (key, mut secrets) = (key_of(statement), self.secrets.lock());
        let earlier = secrets.pop(&key).filter(|_| key.1 == 0).unwrap_or_default();
        let numbers: Box<[u32]> = earlier.iter().filter(|it| !numbers.contains(it)).chain(&numbers).copied().collect();
        if !numbers.is_empty() {
            secrets.put(key, numbers);
            self.has_any.store(true, Relaxed);
        }
        if secrets.len() > REMEMBERED {
            secrets.pop_lru();
        }
    }

    pub fn is_secret(&self, statement: Operand<'_>, number: u32) -> bool {
        self.has_any() && self.secrets.lock().get(&key_of(statement)).is_some_and(|numbers| numbers.contains(&number))
    }
}

fn key_of(statement: Operand<'_>) -> Key {
    let reference = statement.description().reference();
    (reference.type_id.0, reference.identity)
}
