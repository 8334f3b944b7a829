//! The parts of reactive streams that requests have made.
//!
//! A signal for a request's subscriber is that request's work, whoever emits it. That ends with the answer, since a
//! subscriber which outlives that may be a listener for everybody. An operator that somebody else has made may hold
//! anybody's items, so what it catches up on is of unknown origin.

use std::sync::Arc;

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
}

impl Owner {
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
        self.0.take_oldest(env, part);
        self.0.insert(env, part, Arc::new(Owner { exchange, link: link.into() })).map(drop)
    }

    pub fn is_owned_by(&self, env: Env<'_>, part: Key<'_>, served: &Arc<Exchange>) -> bool {
        self.0.oldest(env, part).is_some_and(|(_, owner)| Arc::ptr_eq(&owner.exchange, served))
    }

    /// Nothing if it is the request that is being served.
    pub fn other_owner(&self, env: Env<'_>, part: Key<'_>, served: Option<&Arc<Exchange>>) -> Option<Arc<Owner>> {
        Some(self.0.oldest(env, part)?.1).filter(|owner| served.is_none_or(|it| !Arc::ptr_eq(&owner.exchange, it)))
    }

    pub fn clear(&self, env: Env<'_>) {
        self.0.clear(env);
    }
}
