//! What producers and the writer both see.

mod counters;
mod definitions;
mod pool;
mod ring_ends;
mod stall;
mod writer_state;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use calltape_format::Ending;
use parking_lot::{Condvar, Mutex};

use self::counters::Counters;
pub(crate) use self::definitions::DefinitionQueue;
pub(crate) use self::pool::{LARGE_WORDS, Pool, RingKind, SMALL_WORDS};
pub(crate) use self::ring_ends::{ConsumerEnd, ProducerEnd, ring_over};
use self::stall::Stall;
pub(crate) use self::writer_state::{MarkedMoment, WriterState};
use crate::clock::Clock;
use crate::file::{Heartbeat, RingsHeader, TapeFile};
use crate::settings::Settings;

/// How many recorders this process has started.
static SERIALS: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Shared {
    pub settings: Settings,
    pub clock: Clock,
    /// Tells this recorder from the others of the process.
    pub serial: u64,
    pub counters: Counters,
    pub pool: Pool,
    pub definitions: DefinitionQueue,
    /// Those of failed tests, which no bound takes.
    pub kept_trunks: Mutex<BTreeSet<u64>>,
    pub writer: Mutex<WriterState>,
    pub writer_wanted: Condvar,
    pub pass_done: Condvar,
    pub heartbeat: Arc<Heartbeat>,
    pub stall: Stall,
    pub tape_path: Mutex<PathBuf>,
    /// Until the writer has ended.
    pub rings_header: Mutex<Option<RingsHeader>>,
    is_running: AtomicBool,
    has_failure: AtomicBool,
}

impl Shared {
    pub fn new(settings: Settings, clock: Clock, pool: Pool, tape: &TapeFile, rings_header: RingsHeader) -> Self {
        let serial = SERIALS.fetch_add(1, Relaxed) + 1;
        Shared {
            settings,
            clock,
            serial,
            counters: Counters::of_recorder(serial),
            pool,
            definitions: DefinitionQueue::default(),
            kept_trunks: Mutex::default(),
            writer: Mutex::default(),
            writer_wanted: Condvar::new(),
            pass_done: Condvar::new(),
            heartbeat: Arc::clone(&tape.heartbeat),
            stall: Stall::default(),
            tape_path: Mutex::new(tape.path().to_owned()),
            rings_header: Mutex::new(Some(rings_header)),
            is_running: AtomicBool::new(true),
            has_failure: AtomicBool::new(false),
        }
    }

    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.is_running.load(Relaxed)
    }

    pub fn wake_writer(&self, writer: &mut WriterState) {
        writer.work_wanted = true;
        self.writer_wanted.notify_one();
    }

    pub fn stop(&self) {
        let mut writer = self.writer.lock();
        self.is_running.store(false, Release);
        self.wake_writer(&mut writer);
        self.pass_done.notify_all();
    }

    /// Stops recording for good. The first reason is reported and kept; later ones are its echoes.
    pub fn fail(&self, reason: &str) {
        let line = format!("{reason}; recording stopped, the application continues");
        let mut writer = self.writer.lock();
        let is_first = writer.fault.is_none();
        writer.fault.get_or_insert_with(|| line.clone());
        drop(writer);
        if is_first {
            self.announce(line);
        }
        self.stop();
    }

    pub fn fault(&self) -> Option<String> {
        self.writer.lock().fault.clone()
    }

    pub fn has_fault(&self) -> bool {
        self.writer.lock().fault.is_some()
    }

    /// Puts a line in the rings file and on stderr. Both may be on a disk that has stalled, and then another thread waits.
    pub fn announce(&self, line: String) {
        let (header, report) = (self.rings_header.lock().clone(), self.settings.report);
        let announce = move || {
            header.iter().for_each(|header| header.store_fault(&line));
            report(&line);
        };
        if self.stall.is_on() {
            let _ = std::thread::Builder::new().name("calltape-stall".to_owned()).spawn(announce);
        } else {
            announce();
        }
    }

    /// A failure is the application's, and a fault the recorder's.
    pub fn note_failure(&self) {
        self.has_failure.store(true, Relaxed);
    }

    /// A run that was not recorded to its end may have failed.
    pub fn ending(&self) -> Ending {
        if self.has_failure.load(Relaxed) || self.has_fault() { Ending::Failed } else { Ending::Passed }
    }
}
