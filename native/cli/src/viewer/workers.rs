//! The threads that answer. A reader is for one thread, so each has its own; and questions that may read a whole tape
//! have a queue of their own, so the tree never waits for them.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak, mpsc};

use anyhow::{Result, anyhow};
use calltape_query::Reader;
use parking_lot::Mutex;

use super::trees::LastListing;
use super::{Library, Sources};

/// Each may hold some 40 MB of decoded chunks.
const QUICK_THREADS: usize = 2;
const SLOW_THREADS: usize = 3;
const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Quick,
    Slow,
    /// One at a time, since each may start a JVM.
    Source,
}

pub struct Shared {
    pub library: Arc<Library>,
    pub sources: Sources,
    pub listing: LastListing,
}

/// What a question is answered with.
pub struct Desk {
    pub shared: Arc<Shared>,
    /// The tape that was last read, with the library's version at that time.
    last: RefCell<Option<(usize, u64, Rc<Reader>)>>,
    progress: Rc<RefCell<Arc<Progress>>>,
}

#[derive(Default)]
struct Progress {
    request: String,
    read_chunks: AtomicU64,
    is_abandoned: AtomicBool,
}

/// Held for as long as the page waits. A closed connection drops it, and so stops the work.
struct Waiting(Arc<Progress>);

type Job = Box<dyn FnOnce(&Desk) + Send>;

pub struct Workers {
    queues: [mpsc::Sender<Job>; 3],
    running: Mutex<Vec<Weak<Progress>>>,
}

impl Workers {
    pub fn start(library: Library, sources: Sources) -> Result<Self> {
        let shared = Arc::new(Shared { library: Arc::new(library), sources, listing: LastListing::default() });
        let start = |pace, threads| -> Result<_> {
            let (sender, receiver) = mpsc::channel::<Job>();
            let receiver = Arc::new(Mutex::new(receiver));
            for _ in 0..threads {
                let (receiver, shared) = (Arc::clone(&receiver), Arc::clone(&shared));
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                    let desk = Desk { shared, last: RefCell::default(), progress: Rc::default() };
                    for job in std::iter::from_fn(|| receiver.lock().recv().ok()) {
                        if catch_unwind(AssertUnwindSafe(|| job(&desk))).is_err() || pace != Pace::Quick {
                            desk.last.take();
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
        question: impl FnOnce(&Desk) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<Vec<u8>> {
        let waiting = Waiting(Arc::new(Progress { request, ..Progress::default() }));
        let (progress, (sender, receiver)) = (Arc::clone(&waiting.0), tokio::sync::oneshot::channel());
        self.running.lock().retain(|progress| progress.strong_count() > 0);
        self.running.lock().push(Arc::downgrade(&progress));
        let _ = self.queues[pace as usize].send(Box::new(move |desk| {
            if !progress.is_abandoned.load(Relaxed) {
                desk.progress.replace(progress);
                let _ = sender.send(question(desk));
            }
        }));
        receiver.await.unwrap_or_else(|_| Err(anyhow!("calltape failed; the terminal that runs it has the details")))
    }

    /// How many chunks a request that is still running has read.
    pub fn progress(&self, request: &str) -> Option<u64> {
        let running = self.running.lock();
        let mut awaited = running.iter().filter_map(Weak::upgrade).filter(|it| !it.is_abandoned.load(Relaxed));
        awaited.find(|it| it.request == request).map(|it| it.read_chunks.load(Relaxed))
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.is_abandoned.store(true, Relaxed);
    }
}

impl Desk {
    pub fn reader(&self, tape: usize) -> Result<Rc<Reader>> {
        let version = self.shared.library.version();
        if let Some((.., reader)) = self.last.borrow().as_ref().filter(|last| (last.0, last.1) == (tape, version)) {
            return Ok(Rc::clone(reader));
        }
        let (mut reader, progress) = (self.shared.library.reader(tape)?, Rc::clone(&self.progress));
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
