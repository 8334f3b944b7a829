//! The threads that answer. A reader is for one thread, so each has its own; and questions that may read a whole tape
//! have a queue of their own, so the tree never waits for them.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak, mpsc};

use anyhow::{Result, anyhow};
use lru::LruCache;
use parking_lot::Mutex;

use super::context::{Context, Progress, Shared};
use super::{Sources, WatchedTapes};

/// Each may hold some 40 MB of decoded chunks.
const QUICK_THREADS: usize = 2;
const SLOW_THREADS: usize = 3;
const STACK_BYTES: usize = 16 << 20;
/// The one on show, and that of the failures.
const LISTINGS: NonZeroUsize = NonZeroUsize::new(2).unwrap();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Quick,
    Slow,
    /// One at a time, since each may start a JVM.
    Source,
}

/// Held for as long as the page waits. A closed connection drops it, and so stops the work.
struct Waiting(Arc<Progress>);

type Job = Box<dyn FnOnce(&Context) + Send>;

pub struct Workers {
    queues: [mpsc::Sender<Job>; 3],
    running: Mutex<Vec<Weak<Progress>>>,
}

impl Workers {
    pub fn start(tapes: WatchedTapes, sources: Sources) -> Result<Self> {
        let shared =
            Arc::new(Shared { tapes: Arc::new(tapes), sources, listings: Mutex::new(LruCache::new(LISTINGS)) });
        let start = |pace, threads| -> Result<_> {
            let (sender, receiver) = mpsc::channel::<Job>();
            let receiver = Arc::new(Mutex::new(receiver));
            for _ in 0..threads {
                let (receiver, shared) = (Arc::clone(&receiver), Arc::clone(&shared));
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                    let context = Context::new(shared);
                    for job in std::iter::from_fn(|| receiver.lock().recv().ok()) {
                        if catch_unwind(AssertUnwindSafe(|| job(&context))).is_err() || pace != Pace::Quick {
                            context.drop_reader();
                        }
                    }
                })?;
            }
            Ok(sender)
        };
        let queues = [start(Pace::Quick, QUICK_THREADS)?, start(Pace::Slow, SLOW_THREADS)?, start(Pace::Source, 1)?];
        Ok(Workers { queues, running: Mutex::default() })
    }

    pub async fn run(
        &self,
        pace: Pace,
        request: String,
        question: impl FnOnce(&Context) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<Vec<u8>> {
        let waiting = Waiting(Arc::new(Progress { request, ..Progress::default() }));
        let (progress, (sender, receiver)) = (Arc::clone(&waiting.0), tokio::sync::oneshot::channel());
        self.running.lock().retain(|progress| progress.strong_count() > 0);
        self.running.lock().push(Arc::downgrade(&progress));
        let _ = self.queues[pace as usize].send(Box::new(move |context| {
            if !progress.is_abandoned.load(Relaxed) {
                context.report_to(progress);
                let _ = sender.send(question(context));
            }
        }));
        receiver.await.unwrap_or_else(|_| Err(anyhow!("calltape failed; the terminal that runs it has the details")))
    }

    /// Of a request that is still running.
    pub fn progress(&self, request: &str) -> Option<Arc<Progress>> {
        let running = self.running.lock();
        let mut awaited = running.iter().filter_map(Weak::upgrade).filter(|it| !it.is_abandoned.load(Relaxed));
        awaited.find(|it| it.request == request)
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.is_abandoned.store(true, Relaxed);
    }
}
