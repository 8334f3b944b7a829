//! The objects that have been put on the application's own queues, and that nobody has taken yet.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use calltape_format::RecordingId;
use calltape_jvm::Env;

use super::doubts::Doubts;
use super::weak_table::{Key, WeakTable};

#[derive(Default)]
pub struct Queues {
    last_serial: AtomicU64,
    /// With the serial of the put, and its trunk if it is recorded. A key's hash is mixed with that of the queue, since one object may wait in several.
    waiting: WeakTable<(u64, Option<RecordingId>)>,
    doubts: Doubts,
}

impl Queues {
    /// Returns nothing if the table is full.
    pub fn put(&self, env: Env<'_>, key: Key<'_>, trunk: Option<RecordingId>) -> Option<u64> {
        let serial = self.last_serial.fetch_add(1, Relaxed) + 1;
        self.waiting.insert(env, key, (serial, trunk))?;
        self.doubts.settle(env, &self.waiting, key);
        Some(serial)
    }

    /// The queue has refused it.
    pub fn withdraw(&self, env: Env<'_>, key: Key<'_>) {
        self.waiting.newest(env, key).and_then(|(ticket, _)| self.waiting.remove(env, ticket));
    }

    pub fn take(&self, env: Env<'_>, key: Key<'_>) -> Option<(u64, Option<RecordingId>)> {
        std::iter::from_fn(|| self.waiting.oldest(env, key)).find_map(|(ticket, _)| self.waiting.remove(env, ticket))
    }

    pub fn clear(&self, env: Env<'_>) {
        self.waiting.clear(env);
        self.doubts.clear(env);
    }
}
