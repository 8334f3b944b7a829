//! What all threads that record to one tape share.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::Duration;

use calltape_format::activity::{Activity, ActivityEncoder};
use calltape_format::definition::{Batch, Note, NoteKind, Process};
use calltape_format::event::LossReason;
use calltape_format::ring::Draft;
use calltape_format::{RecordingId, Verdicts};
use parking_lot::{Condvar, Mutex};

use crate::TapeFile;
use crate::clock::Clock;
use crate::dump::Snapshot;
use crate::pool::{Feed, LARGE_WORDS, Pool, SMALL_WORDS};
use crate::recording::MAX_DEPTH;
use crate::rings_file::RingsFile;
use crate::threshold::Undecided;
use crate::writer::{FLUSH_INTERVAL, Writer};

/// How long an exiting JVM waits for the writer. If that is stuck, the rings file keeps the rest.
const CLOSE_PATIENCE: Duration = Duration::from_secs(10);
/// Whoever writes activity waits while the writer has this much of it to do.
const MAX_WAITING_ACTIVITY_BYTES: usize = 4 << 20;

/// How many recorders this process has started.
static SERIALS: AtomicU64 = AtomicU64::new(0);
/// A ticket begins with its recorder's serial, after this many bits.
const TICKET_BITS: u32 = 44;

pub struct Settings {
    pub timestamps: bool,
    pub max_depth: u32,
    /// For each recording.
    pub max_calls: u64,
    pub max_file_bytes: u64,
    /// The tape and its trimmed copy together stay within this.
    pub max_bytes: u64,
    pub max_age: Option<Duration>,
    /// Calls under a root that end sooner are only counted.
    pub threshold: Option<Duration>,
    /// Trunks may be discarded: see [`crate::Pen::discard`].
    pub judges: bool,
    /// Nanoseconds in place of the real clock, for tests.
    pub clock: Option<fn() -> u64>,
    /// Gets the one line that says why recording stopped.
    pub report: fn(&str),
    pub sabotage: Option<Sabotage>,
}

impl Settings {
    pub(crate) fn limits_calls(&self) -> bool {
        self.max_calls != u64::MAX || self.max_depth < MAX_DEPTH
    }
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            timestamps: true,
            max_depth: u32::MAX,
            max_calls: u64::MAX,
            max_file_bytes: u64::MAX,
            max_bytes: u64::MAX,
            max_age: None,
            threshold: None,
            judges: false,
            clock: None,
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
    pub passes_begun: u64,
    pub passes_done: u64,
    /// The tape as of the last pass, until it is closed.
    pub snapshot: Option<Snapshot>,
    pub tape_bytes: u64,
    pub activity: ActivityEncoder,
}

pub struct Recorder {
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    pub(crate) pool: Pool,
    pub(crate) signals: Mutex<Signals>,
    pub(crate) writer_wanted: Condvar,
    pub(crate) pass_done: Condvar,
    pub(crate) kept: Mutex<BTreeSet<u64>>,
    pub(crate) undecided: Undecided,
    pub(crate) serial: u64,
    path: PathBuf,
    is_on_disk: bool,
    running: AtomicBool,
    limits_noted: AtomicU32,
    definitions: Mutex<Feed>,
    shared_feed: Mutex<Option<Feed>>,
    counters: Counters,
}

/// Apart from the fields that every event reads, since all threads write these.
#[derive(Default)]
#[repr(align(128))]
struct Counters {
    next_ticket: AtomicU64,
    recordings: AtomicU64,
    trunks: AtomicU64,
    discarded: AtomicU64,
}

impl Recorder {
    /// Starts the writer thread. The recorder is never freed: a daemon thread may record until the process ends.
    pub fn start(mut tape: TapeFile, settings: Settings, mut process: Process) -> io::Result<&'static Recorder> {
        let clock = match settings.clock {
            _ if !settings.timestamps => Clock::off(),
            Some(now_ns) => Clock::scripted(now_ns),
            None => Clock::calibrated(),
        };
        let serial = SERIALS.fetch_add(1, Relaxed) + 1;
        let tape_id = fastrand::u64(..);
        (process.started_unix_ns, process.untimed) = (clock.wall_offset_ns(), !settings.timestamps);
        tape.begin(tape_id, process)?;

        let pool = Pool::new(RingsFile::create(&tape, tape_id, clock.rate)?);
        pool.file.commit(tape.length(), clock.wall_offset_ns());
        let definitions = Mutex::new(pool.make(SMALL_WORDS).inspect_err(|_| pool.file.remove())?);
        let recorder: &'static Recorder = Box::leak(Box::new(Recorder {
            settings,
            clock,
            pool,
            signals: Mutex::default(),
            writer_wanted: Condvar::new(),
            pass_done: Condvar::new(),
            kept: Mutex::default(),
            undecided: Undecided::default(),
            serial,
            path: tape.path().to_owned(),
            is_on_disk: tape.is_on_disk(),
            running: AtomicBool::new(true),
            limits_noted: AtomicU32::new(0),
            definitions,
            shared_feed: Mutex::new(None),
            counters: Counters { next_ticket: AtomicU64::new(serial << TICKET_BITS | 1), ..Counters::default() },
        }));
        Writer::spawn(recorder, tape)?;
        if recorder.settings.threshold.is_some() {
            let sweeper = std::thread::Builder::new().name("calltape-sweeper".to_owned());
            sweeper.spawn(|| recorder.sweep_until_stopped()).inspect_err(|_| recorder.close())?;
        }
        Ok(recorder)
    }

    /// It is not the writer's job, since it may have to wait for the writer.
    fn sweep_until_stopped(&'static self) {
        while self.is_running() {
            std::thread::sleep(FLUSH_INTERVAL);
            self.undecided.sweep(self, false);
        }
    }

    /// Unless it [is on disk](Self::is_on_disk), only what to call the tape in messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_on_disk(&self) -> bool {
        self.is_on_disk
    }

    /// As of the writer's last pass.
    pub fn tape_bytes(&self) -> u64 {
        self.signals.lock().tape_bytes
    }

    /// False after a fault, at `max-file-size`, and once the tape is being closed.
    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.running.load(Relaxed)
    }

    /// How many recordings have begun, not counting branches.
    pub fn recordings(&self) -> u64 {
        self.counters.trunks.load(Relaxed)
    }

    /// How many of those have been discarded.
    pub fn discarded(&self) -> u64 {
        self.counters.discarded.load(Relaxed)
    }

    /// Call it before any event uses the definition. One of more than 128 KiB is left out.
    pub fn define(&self, definition: impl Into<Batch>) {
        let record = Draft::definitions(&definition.into());
        self.push_definitions(&mut self.definitions.lock(), record);
    }

    fn push_definitions(&self, feed: &mut Feed, record: Vec<u64>) {
        if record.len() <= SMALL_WORDS / 2 && self.wait_for_room(feed, record.len()) {
            feed.producer.write(record);
            self.publish(feed);
        }
    }

    /// It reaches the tape with the next pass. One of more than 512 KiB is left out.
    pub fn write_activity(&self, activity: &Activity) {
        let mut signals = self.signals.lock();
        while self.is_running() && signals.activity.held_bytes() >= MAX_WAITING_ACTIVITY_BYTES {
            signals.work_wanted = true;
            self.writer_wanted.notify_one();
            self.pass_done.wait(&mut signals);
        }
        if self.is_running() {
            signals.activity.add(activity);
        }
    }

    /// Saves a trunk and its branches from `max-size` and `max-age`. Call it before the trunk's last event.
    pub fn keep(&self, trunk: RecordingId) {
        self.kept.lock().insert(trunk.0);
    }

    /// Why recording stopped before the tape was closed.
    pub fn fault(&self) -> Option<String> {
        self.signals.lock().fault.clone()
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

    /// Writes out what the rings hold, closes the tape, and gives back the rings' file and memory.
    pub fn close(&'static self) {
        self.undecided.sweep(self, true);
        let mut signals = self.signals.lock();
        self.stop(&mut signals);
        self.pass_done.wait_while_for(&mut signals, |signals| !signals.writer_done, CLOSE_PATIENCE);
        if signals.writer_done {
            (signals.snapshot, signals.activity) = Default::default();
            self.pool.file.release();
        }
    }

    fn stop(&self, signals: &mut Signals) {
        self.running.store(false, Release);
        signals.work_wanted = true;
        self.writer_wanted.notify_one();
        self.pass_done.notify_all();
    }

    pub(crate) fn or_fail<T>(&self, result: io::Result<T>) -> Option<T> {
        if let Some(error) = result.as_ref().err().filter(|_| self.is_running()) {
            self.fail(&crate::tape_file::cannot_write(&self.pool.file.path, error));
        }
        result.ok()
    }

    pub(crate) fn open_trunk(&self) -> RecordingId {
        self.counters.trunks.fetch_add(1, Relaxed);
        if !self.settings.judges {
            return self.draw_recording_id();
        }
        // Drawn under the lock, since openings must reach the tape by rising id.
        let mut feed = self.definitions.lock();
        let trunk = self.draw_recording_id();
        self.push_definitions(&mut feed, Draft::definitions(&Verdicts::opening(trunk).into()));
        trunk
    }

    pub(crate) fn discard(&self, trunk: RecordingId) {
        if self.settings.judges && !self.kept.lock().contains(&trunk.0) {
            self.counters.discarded.fetch_add(1, Relaxed);
            self.define(Verdicts::discarding(trunk));
        }
    }

    /// Whether `threshold` drops a call with these times.
    pub(crate) fn is_quick(&self, from_ticks: u64, to_ticks: u64) -> bool {
        let lasted = Duration::from_nanos(self.clock.rate.to_ns(to_ticks.saturating_sub(from_ticks)));
        self.settings.threshold.is_some_and(|threshold| lasted < threshold)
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
