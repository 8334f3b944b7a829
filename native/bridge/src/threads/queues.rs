//! The objects that have been put on the application's own queues, and that nobody has taken yet.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use calltape_format::RecordingId;
use calltape_jvm::Env;

use super::weak_table::{Key, WeakTable};

#[derive(Default)]
pub struct Queues {
    last_serial: AtomicU64,
    /// A key's hash is mixed with that of the queue, since one object may wait in several.
    waiting: WeakTable<Put>,
    /// Objects that have waited twice at once in a queue. One may have left it unseen, so each later match might be wrong.
    doubtful: WeakTable<()>,
}

#[derive(Clone, Copy)]
pub struct Put {
    pub serial: u64,
    /// If it is recorded.
    pub trunk: Option<RecordingId>,
    /// The queue is a pool, and the object is no work.
    pub is_return: bool,
}

#[derive(Clone, Copy)]
pub enum Dealing {
    Put,
    /// And no put.
    Take,
}

/// The identity hashes of the queues that a request has last dealt with.
#[derive(Default)]
pub struct Dealings {
    asked: [Option<u32>; 4],
    fed: Option<u32>,
}

impl Dealings {
    /// Returns whether it gives back what it has borrowed.
    pub fn put_on(&mut self, queue: u32) -> bool {
        let is_return = self.fed != Some(queue) && self.asked.contains(&Some(queue));
        self.fed = if is_return { self.fed } else { Some(queue) };
        is_return
    }

    /// Returns whether it has put work there itself.
    pub fn take_from(&mut self, queue: u32) -> bool {
        if !self.asked.contains(&Some(queue)) {
            self.asked.rotate_right(1);
            self.asked[0] = Some(queue);
        }
        self.fed == Some(queue)
    }
}

impl Queues {
    /// Returns nothing if the table is full.
    pub fn put(&self, env: Env<'_>, key: Key<'_>, trunk: Option<RecordingId>, is_return: bool) -> Option<u64> {
        let serial = self.last_serial.fetch_add(1, Relaxed) + 1;
        let ticket = self.waiting.insert(env, key, Put { serial, trunk, is_return })?;
        let was_doubtful = !self.doubtful.is_empty() && self.doubtful.oldest(env, key).is_some();
        if was_doubtful || self.waiting.oldest(env, key).is_some_and(|(oldest, _)| oldest != ticket) {
            (!was_doubtful).then(|| self.doubtful.insert(env, key, ()));
            while self.take(env, key).is_some() {}
        }
        Some(serial)
    }

    /// The queue has refused it.
    pub fn withdraw(&self, env: Env<'_>, key: Key<'_>) {
        self.waiting.newest(env, key).and_then(|(ticket, _)| self.waiting.remove(env, ticket));
    }

    pub fn take(&self, env: Env<'_>, key: Key<'_>) -> Option<Put> {
        self.waiting.take_oldest(env, key)
    }

    pub fn clear(&self, env: Env<'_>) {
        self.waiting.clear(env);
        self.doubtful.clear(env);
    }
}
