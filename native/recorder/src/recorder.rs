//! What all threads that record to one tape share.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::Duration;

use calltape_format::RecordingId;
use calltape_format::definition::{Batch, Note, NoteKind, Process};
use calltape_format::event::LossReason;
use calltape_format::ring::Draft;
use parking_lot::{Condvar, Mutex};

use crate::TapeFile;
use crate::clock::Clock;
use crate::pool::{Feed, LARGE_WORDS, Pool, SMALL_WORDS};
use crate::rings_file::RingsFile;
use crate::writer::Writer;

/// How long an exiting JVM waits for the writer. If that is stuck, the rings file keeps the rest.
const CLOSE_PATIENCE: Duration = Duration::from_secs(10);

pub struct Settings {
    pub timestamps: bool,
    pub max_depth: u32,
    /// For each recording.
    pub max_calls: u64,
    pub max_file_bytes: u64,
    /// Past this, the oldest recordings are dropped.
    pub max_bytes: u64,
    /// Gets the one line that says why recording stopped.
    pub report: fn(&str),
    pub sabotage: Option<Sabotage>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            timestamps: true,
            max_depth: u32::MAX,
            max_calls: u64::MAX,
            max_file_bytes: u64::MAX,
            max_bytes: u64::MAX,
            report: |_| {},
            sabotage: None,
        }
    }
}

/// A fault that a test asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sabotage {
    WriterPanics,
    WriterIsSlow,
}

/// What producers, the writer and the closing thread wait for.
#[derive(Default)]
pub(crate) struct Signals {
    pub work_wanted: bool,
    /// Why recording stopped early.
    pub fault: Option<String>,
    pub writer_done: bool,
}

pub struct Recorder {
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    pub(crate) pool: Pool,
    pub(crate) signals: Mutex<Signals>,
    pub(crate) writer_wanted: Condvar,
    pub(crate) pass_done: Condvar,
    pub(crate) kept: Mutex<BTreeSet<u64>>,
    path: PathBuf,
    running: AtomicBool,
    limits_noted: AtomicU32,
    definitions: Mutex<Feed>,
    shared_feed: Mutex<Option<Feed>>,
    counters: Counters,
}

/// Apart from the fields that every event reads, since all threads write these.
#[repr(align(128))]
struct Counters {
    next_ticket: AtomicU64,
    recordings: AtomicU64,
}

impl Recorder {
    /// Starts the writer thread. The recorder is never freed: a daemon thread may record until the process ends.
    pub fn start(mut tape: TapeFile, settings: Settings, mut process: Process) -> io::Result<&'static Recorder> {
        let clock = if settings.timestamps { Clock::calibrated() } else { Clock::off() };
        let tape_id = fastrand::u64(..);
        (process.started_unix_ns, process.untimed) = (clock.wall_offset_ns(), !settings.timestamps);
        tape.begin(tape_id, process)?;

        let pool = Pool::new(RingsFile::create(tape.path(), tape_id, clock.rate)?);
        pool.file.commit(tape.length(), clock.wall_offset_ns());
        let definitions = Mutex::new(pool.make(SMALL_WORDS).inspect_err(|_| pool.file.remove())?);
        let recorder = Box::leak(Box::new(Recorder {
            settings,
            clock,
            pool,
            signals: Mutex::default(),
            writer_wanted: Condvar::new(),
            pass_done: Condvar::new(),
            kept: Mutex::default(),
            path: tape.path().to_owned(),
            running: AtomicBool::new(true),
            limits_noted: AtomicU32::new(0),
            definitions,
            shared_feed: Mutex::new(None),
            counters: Counters { next_ticket: AtomicU64::new(1), recordings: AtomicU64::new(0) },
        }));
        Writer::spawn(recorder, tape)?;
        Ok(recorder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// False after a fault, at `max-file-size`, and once the tape is being closed.
    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.running.load(Relaxed)
    }

    /// How many recordings have begun.
    pub fn recordings(&self) -> u64 {
        self.counters.recordings.load(Relaxed)
    }

    /// Call it before any event uses the definition. One of more than 128 KiB is left out.
    pub fn define(&self, definition: impl Into<Batch>) {
        let record = Draft::definitions(&definition.into());
        let mut feed = self.definitions.lock();
        if record.len() <= SMALL_WORDS / 2 && self.wait_for_room(&mut feed, record.len()) {
            feed.producer.write(record);
            self.publish(&mut feed);
        }
    }

    /// Saves a recording from `max-size`. Call it before the recording's last event.
    pub fn keep(&self, recording: RecordingId) {
        self.kept.lock().insert(recording.0);
    }

    /// Whether recording stopped before the tape was closed.
    pub fn has_failed(&self) -> bool {
        self.signals.lock().fault.is_some()
    }

    /// Stops recording for good. The first reason is reported and kept; later ones are its echoes.
    pub fn fail(&self, reason: &str) {
        let mut signals = self.signals.lock();
        if signals.fault.is_none() {
            let line = format!("{reason}; recording stopped, the application continues");
            (self.settings.report)(&line);
            self.pool.file.store_fault(&line);
            signals.fault = Some(line);
        }
        self.stop(&mut signals);
    }

    /// Writes out what the rings hold, closes the tape and removes the rings file.
    pub fn close(&self) {
        let mut signals = self.signals.lock();
        self.stop(&mut signals);
        self.pass_done.wait_while_for(&mut signals, |signals| !signals.writer_done, CLOSE_PATIENCE);
    }

    fn stop(&self, signals: &mut Signals) {
        self.running.store(false, Release);
        signals.work_wanted = true;
        self.writer_wanted.notify_one();
        self.pass_done.notify_all();
    }

    pub(crate) fn or_fail<T>(&self, result: io::Result<T>) -> Option<T> {
        result.inspect_err(|error| self.fail(&crate::tape_file::cannot_write(&self.pool.file.path, error))).ok()
    }

    pub(crate) fn draw_recording_id(&self) -> RecordingId {
        RecordingId(self.counters.recordings.fetch_add(1, Relaxed) + 1)
    }

    /// Releases the recording's earlier events to a writer that sees a later [`Self::next_ticket`].
    pub(crate) fn draw_ticket(&self) -> u64 {
        self.counters.next_ticket.fetch_add(1, AcqRel)
    }

    pub(crate) fn next_ticket(&self) -> u64 {
        self.counters.next_ticket.load(Acquire)
    }

    pub(crate) fn with_shared_feed(&self, push: impl FnOnce(&mut Feed)) {
        let mut shared = self.shared_feed.lock();
        if shared.is_none() && self.is_running() {
            *shared = self.or_fail(self.pool.make(LARGE_WORDS));
        }
        shared.as_mut().map(push);
    }

    /// Returns false if recording has stopped. The wait is native, so it leaves a Java thread's interrupt flag alone.
    pub(crate) fn wait_for_room(&self, feed: &mut Feed, words: usize) -> bool {
        if !feed.producer.has_room(words) {
            let mut signals = self.signals.lock();
            while self.is_running() && !feed.producer.has_room(words) {
                signals.work_wanted = true;
                self.writer_wanted.notify_one();
                self.pass_done.wait(&mut signals);
            }
        }
        self.is_running()
    }

    /// Wakes the writer each time a quarter of the ring has been written.
    pub(crate) fn publish(&self, feed: &mut Feed) {
        feed.producer.publish();
        if feed.producer.written() >= feed.wake_at {
            feed.wake_at = feed.producer.written() + feed.producer.capacity() as u64 / 4;
            self.signals.lock().work_wanted = true;
            self.writer_wanted.notify_one();
        }
    }

    /// Notes a limit the first time it bites, in case no loss event follows because the JVM dies first.
    pub(crate) fn note_limit(&self, reason: LossReason) {
        let bit = 1 << reason as u32;
        if self.limits_noted.load(Relaxed) & bit == 0 && self.limits_noted.fetch_or(bit, Relaxed) & bit == 0 {
            let text = match reason {
                LossReason::MaxDepth => {
                    format!("max-depth={} was reached; deeper calls are left out", self.settings.max_depth)
                }
                _ => {
                    format!("max-calls={} was reached; a recording's later calls are left out", self.settings.max_calls)
                }
            };
            self.define(Note::new(NoteKind::Loss, text));
        }
    }
}
