//! Fills the cache from a thread of its own, so that a class that is being loaded does not wait for the disk.

use std::sync::OnceLock;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use super::Cache;
use crate::catalog::WeavingKey as Key;

/// With more waiting the disk is slow or stuck, and a class is only woven again by the next run.
const MAX_WAITING: usize = 2048;
/// At exit. What is not stored by then is only woven again.
const PATIENCE: Duration = Duration::from_secs(2);

enum Job {
    Store(Key, Vec<u8>),
    Report(SyncSender<()>),
}

/// The thread runs from the first class until [`Self::finish`].
#[derive(Default)]
pub struct CacheWriter(OnceLock<SyncSender<Job>>);

impl CacheWriter {
    pub fn store(&self, cache: &Cache, key: Key, weaving: &[u8]) {
        let jobs = self.0.get_or_init(|| spawn(cache.clone()));
        let _ = jobs.try_send(Job::Store(key, weaving.into()));
    }

    pub fn finish(&self) {
        let (report, done) = sync_channel(1);
        if self.0.get().is_some_and(|jobs| jobs.try_send(Job::Report(report)).is_ok()) {
            let _ = done.recv_timeout(PATIENCE);
        }
    }
}

fn spawn(cache: Cache) -> SyncSender<Job> {
    let (jobs, waiting) = sync_channel(MAX_WAITING);
    let work = move || {
        for job in waiting {
            match job {
                Job::Store(key, weaving) => cache.store(key, &weaving),
                Job::Report(done) => return done.send(()).unwrap_or_default(),
            }
        }
    };
    // Without a thread the channel is closed, and nothing is stored.
    let _ = std::thread::Builder::new().name("calltape-cache".to_owned()).spawn(work);
    jobs
}
