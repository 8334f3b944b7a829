//! What a question is answered with: the tapes and sources that all threads share, and a reader for its own thread.

use std::cell::RefCell;
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use anyhow::Result;
use calltape_query::Reader;
use calltape_query::browse::flames::Flame;
use calltape_query::browse::listing::{Listing, Only, Order};
use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;

use super::{Sources, WatchedTapes};

/// By their order and filter, each with the tapes' version that it was made for.
type Listings = Mutex<LruCache<(Order, Only, Option<String>), (u64, Arc<Listing>)>>;

pub struct Shared {
    pub tapes: Arc<WatchedTapes>,
    pub sources: Sources,
    pub listings: Listings,
}

pub struct Context {
    pub shared: Arc<Shared>,
    /// The tape that was last read, with the tapes' version at that time.
    last: RefCell<Option<(usize, u64, Rc<Reader>)>>,
    progress: Rc<RefCell<Arc<Progress>>>,
}

#[derive(Default)]
pub struct Progress {
    pub request: String,
    pub read_chunks: AtomicU64,
    pub is_abandoned: AtomicBool,
    /// Of a flame graph: what has been read so far, until the page takes it.
    pub draft: Mutex<Option<Vec<Flame>>>,
}

impl Context {
    pub fn new(shared: Arc<Shared>) -> Self {
        Context { shared, last: RefCell::default(), progress: Rc::default() }
    }

    /// For the question that comes next.
    pub fn report_to(&self, progress: Arc<Progress>) {
        self.progress.replace(progress);
    }

    pub fn publish_draft(&self, flames: Vec<Flame>) {
        *self.progress.borrow().draft.lock() = Some(flames);
    }

    pub fn drop_reader(&self) {
        self.last.take();
    }

    pub fn reader(&self, tape: usize) -> Result<Rc<Reader>> {
        let version = self.shared.tapes.version();
        if let Some((.., reader)) = self.last.borrow().as_ref().filter(|last| (last.0, last.1) == (tape, version)) {
            return Ok(Rc::clone(reader));
        }
        let (mut reader, progress) = (self.shared.tapes.reader(tape)?, Rc::clone(&self.progress));
        reader.on_chunk = Box::new(move || {
            progress.borrow().read_chunks.fetch_add(1, Relaxed);
            if progress.borrow().is_abandoned.load(Relaxed) {
                // Unlike a panic this prints nothing, and no question needs a way out of its own.
                resume_unwind(Box::new(()));
            }
        });
        let reader = Rc::new(reader);
        self.last.replace(Some((tape, version, Rc::clone(&reader))));
        Ok(reader)
    }
}

pub fn json(answer: &impl Serialize) -> Result<Vec<u8>> {
    Ok(serde_json::to_vec(answer)?)
}
