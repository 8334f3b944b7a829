//! The objects that have been put on the application's own queues, and that nobody has taken yet.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use calltape_format::RecordingId;
use calltape_jvm::Env;

use super::weak_table::{Key, WeakTable};

#[derive(Default)]
pub struct Queues {
    last_serial: AtomicU64,
    /// With the serial of the put, and its trunk if it is recorded. A key's hash is mixed with that of the queue, since one object may wait in several.
    waiting: WeakTable<(u64, Option<RecordingId>)>,
    /// Objects that have waited twice at once in a queue. One may have left it unseen, so each later match might be wrong.
    doubtful: WeakTable<()>,
}

impl Queues {
    /// Returns nothing if the table is full.
    pub fn put(&self, env: Env<'_>, key: Key<'_>, trunk: Option<RecordingId>) -> Option<u64> {
        let serial = self.last_serial.fetch_add(1, Relaxed) + 1;
        let ticket = self.waiting.insert(env, key, (serial, trunk))?;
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

    pub fn take(&self, env: Env<'_>, key: Key<'_>) -> Option<(u64, Option<RecordingId>)> {
        self.waiting.take_oldest(env, key)
    }

    pub fn clear(&self, env: Env<'_>) {
        self.waiting.clear(env);
        self.doubtful.clear(env);
    }
}
