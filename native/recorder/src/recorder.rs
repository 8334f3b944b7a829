//! What all threads that record to one tape share.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::Duration;

use calltape_format::activity::{Activity, ActivityEncoder};
use calltape_format::definition::{Batch, Lack, Note, Process};
use calltape_format::event::LossReason;
use calltape_format::{Backup, Ending, RecordingId};
use parking_lot::{Condvar, Mutex};

use crate::clock::Clock;
use crate::definitions::DefinitionQueue;
use crate::dump::{Moment, Snapshot};
use crate::judging::Judging;
use crate::pool::Pool;
use crate::pulse::Pulse;
use crate::ring_ends::Feed;
use crate::rings::Rings;
use crate::rings_file::Header;
use crate::threshold::Undecided;
use crate::waiting::Stall;
use crate::writer::{FLUSH_INTERVAL, Writer};
use crate::{Settings, TapeFile};

/// Whoever writes activity waits while the writer has this much of it to do.
const MAX_WAITING_ACTIVITY_BYTES: usize = 4 << 20;

/// How many recorders this process has started.
static SERIALS: AtomicU64 = AtomicU64::new(0);
/// A ticket begins with its recorder's serial, after this many bits.
const TICKET_BITS: u32 = 44;

/// What producers, the writer and the closing thread wait for.
#[derive(Default)]
pub(crate) struct Signals {
    pub work_wanted: bool,
    /// Why recording stopped early.
    pub fault: Option<String>,
    pub writer_done: bool,
    /// The tape is to be removed once it is closed.
    pub is_unwanted: bool,
    pub passes_begun: u64,
    pub passes_done: u64,
    /// The tape as of the last pass, until it is closed.
    pub snapshot: Option<Snapshot>,
    pub moment: Moment,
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
    pub(crate) pulse: Arc<Pulse>,
    pub(crate) stall: Stall,
    pub(crate) judging: Judging,
    pub(crate) definitions: DefinitionQueue,
    pub(crate) shared_feed: Mutex<Option<Feed>>,
    /// The first is in the rings file, and the larger second in plain memory.
    pub(crate) spills: Mutex<[Option<Feed>; 2]>,
    /// Until the writer has ended.
    pub(crate) rings_header: Mutex<Option<Header>>,
    pub(crate) undecided: Undecided,
    pub(crate) serial: u64,
    path: Mutex<PathBuf>,
    is_on_disk: bool,
    running: AtomicBool,
    limits_noted: AtomicU32,
    has_failure: AtomicBool,
    counters: Counters,
}

/// Apart from the fields that every event reads, since all threads write these.
#[derive(Default)]
#[repr(align(128))]
struct Counters {
    next_ticket: AtomicU64,
    recordings: AtomicU64,
    trunks: AtomicU64,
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
        (process.started_unix_ns, process.untimed) = (clock.wall_offset_ns(), !settings.timestamps);
        let (first, pool) = (Batch::from(process), Pool::default());
        tape.begin(fastrand::u64(..), &first)?;

        let (mut rings, spill) = Rings::create(&tape, tape.is_on_disk() && settings.rings_on_disk, clock.rate)?;
        rings.file.header.commit(tape.length(), clock.wall_offset_ns());
        rings.supply(&pool, &tape).inspect_err(|_| _ = (rings.file.remove(), tape.remove()))?;
        let recorder: &'static Recorder = Box::leak(Box::new(Recorder {
            settings,
            clock,
            pool,
            signals: Mutex::default(),
            writer_wanted: Condvar::new(),
            pass_done: Condvar::new(),
            pulse: Arc::clone(&tape.pulse),
            stall: Stall::default(),
            judging: Judging::default(),
            definitions: DefinitionQueue::default(),
            shared_feed: Mutex::new(None),
            spills: Mutex::new([None, Some(spill)]),
            rings_header: Mutex::new(Some(rings.file.header.clone())),
            undecided: Undecided::default(),
            serial,
            path: Mutex::new(tape.path().to_owned()),
            is_on_disk: tape.is_on_disk(),
            running: AtomicBool::new(true),
            limits_noted: AtomicU32::new(0),
            has_failure: AtomicBool::new(false),
            counters: Counters { next_ticket: AtomicU64::new(serial << TICKET_BITS | 1), ..Counters::default() },
        }));
        Writer::spawn(recorder, tape, rings, Backup::beginning_with(&first))?;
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

    /// Unless it [is on disk](Self::is_on_disk), only what to call the tape in messages. It changes if the file is
    /// moved or deleted.
    pub fn path(&self) -> PathBuf {
        self.path.lock().clone()
    }

    pub(crate) fn set_path(&self, path: &Path) {
        *self.path.lock() = path.to_owned();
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

    /// It reaches the tape with the next pass. One of more than 512 KiB is left out, and so are all during a stall.
    pub fn write_activity(&self, activity: &Activity) {
        let has_room = |signals: &Signals| signals.activity.held_bytes() < MAX_WAITING_ACTIVITY_BYTES;
        if self.await_writer(has_room) && self.is_running() {
            self.signals.lock().activity.add(activity);
        }
    }

    /// Has the tape say that its run went wrong, so that the next run at its path sets it aside.
    pub fn note_failure(&self) {
        self.has_failure.store(true, Relaxed);
    }

    /// A run that was not recorded to its end may have failed.
    pub(crate) fn ending(&self) -> Ending {
        if self.has_failure.load(Relaxed) || self.has_failed() { Ending::Failed } else { Ending::Passed }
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
        let line = format!("{reason}; recording stopped, the application continues");
        let mut signals = self.signals.lock();
        let is_first = signals.fault.is_none();
        signals.fault.get_or_insert_with(|| line.clone());
        drop(signals);
        if is_first {
            self.announce(line);
        }
        self.stop();
    }

    /// Puts a line in the rings file and on stderr. Both may be on a disk that has stalled, and then another thread waits.
    pub(crate) fn announce(&self, line: String) {
        let (header, report) = (self.rings_header.lock().clone(), self.settings.report);
        let announce = move || {
            header.iter().for_each(|header| header.store_fault(&line));
            report(&line);
        };
        if self.is_stalled() {
            let _ = std::thread::Builder::new().name("calltape-stall".to_owned()).spawn(announce);
        } else {
            announce();
        }
    }

    /// Writes out what the rings hold, closes the tape, and gives back the rings' file and memory. If the writer is
    /// stuck, the rings file keeps the rest.
    pub fn close(&'static self) {
        self.undecided.sweep(self, true);
        self.stop();
        if self.wait_patiently(|signals| signals.writer_done).is_err() {
            return self.tell_of_unwritten_calls();
        }
        let mut signals = self.signals.lock();
        (signals.snapshot, signals.moment, signals.activity) = Default::default();
        drop(signals);
        (*self.definitions.feed.lock(), *self.shared_feed.lock(), *self.spills.lock()) = Default::default();
    }

    /// The same, but the tape goes too, unless it has lost calls.
    pub fn close_and_remove(&'static self) {
        self.signals.lock().is_unwanted = true;
        self.close();
    }

    fn stop(&self) {
        let mut signals = self.signals.lock();
        self.running.store(false, Release);
        self.wake_writer(&mut signals);
        self.pass_done.notify_all();
    }

    pub(crate) fn open_trunk(&self) -> RecordingId {
        self.counters.trunks.fetch_add(1, Relaxed);
        self.draw_trunk()
    }

    /// Whether `threshold` drops a call with these times.
    pub(crate) fn is_quick(&self, from_ticks: u64, to_ticks: u64) -> bool {
        let lasted = Duration::from_nanos(self.clock.rate.to_ns(to_ticks.saturating_sub(from_ticks)));
        self.settings.threshold.is_some_and(|threshold| lasted < threshold)
    }

    /// Of any trunk or branch so far.
    pub fn last_recording_id(&self) -> RecordingId {
        RecordingId(self.counters.recordings.load(Relaxed))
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
            self.define(Note::of_loss(Lack::MarkedCalls, text));
        }
    }
}
