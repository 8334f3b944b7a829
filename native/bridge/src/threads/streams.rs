//! The parts of reactive streams that requests have made.
//!
//! A signal for a request's subscriber is that request's work, whoever emits it. That ends with the answer, since a
//! subscriber which outlives that may be a listener for everybody. An operator that somebody else has made or fed may
//! hold anybody's items, so what it catches up on is of unknown origin.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calltape_jvm::Env;
use parking_lot::Mutex;

use super::weak_table::{Key, WeakTable};
use super::{Exchange, Link};

#[derive(Default)]
pub struct Streams(WeakTable<Arc<Owner>>);

pub struct Owner {
    exchange: Arc<Exchange>,
    /// For a subscriber's next signal.
    link: Mutex<Option<Link>>,
    /// The operator's own queue orders this before the item.
    is_shared: AtomicBool,
}

impl Owner {
    pub fn share(&self) {
        self.is_shared.store(true, Relaxed);
    }

    fn is_only_for(&self, served: &Arc<Exchange>) -> bool {
        Arc::ptr_eq(&self.exchange, served) && !self.is_shared.load(Relaxed)
    }

    pub fn take_link(&self) -> Option<Link> {
        self.link.lock().take().filter(|_| !self.exchange.is_answered())
    }
}

impl Streams {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns nothing if the table is full.
    pub fn own(&self, env: Env<'_>, part: Key<'_>, exchange: Arc<Exchange>, link: Option<Link>) -> Option<()> {
        // Another thread may be asking, so an entry stays in place.
        if let Some((_, owner)) = self.0.oldest(env, part).filter(|(_, it)| Arc::ptr_eq(&it.exchange, &exchange)) {
            link.into_iter().for_each(|link| *owner.link.lock() = Some(link));
            return Some(());
        }
        let is_shared = self.0.take_oldest(env, part).is_some();
        self.0.insert(env, part, Arc::new(Owner { exchange, link: link.into(), is_shared: is_shared.into() })).map(drop)
    }

    pub fn is_only_for(&self, env: Env<'_>, part: Key<'_>, served: &Arc<Exchange>) -> bool {
        self.0.oldest(env, part).is_some_and(|(_, owner)| owner.is_only_for(served))
    }

    /// Nothing if it is the request that is being served.
    pub fn other_owner(&self, env: Env<'_>, part: Key<'_>, served: Option<&Arc<Exchange>>) -> Option<Arc<Owner>> {
        Some(self.0.oldest(env, part)?.1).filter(|owner| served.is_none_or(|it| !Arc::ptr_eq(&owner.exchange, it)))
    }

    pub fn clear(&self, env: Env<'_>) {
        self.0.clear(env);
    }
}
