//! Starts the two sides of one tape, answers for them, and closes them.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

use calltape_format::activity::Activity;
use calltape_format::definition::{Batch, DefinitionId, Lack, Note, Process};
use calltape_format::event::LossReason;
use calltape_format::{Backup, RecordingId};

use crate::clock::Clock;
use crate::file::TapeFile;
use crate::produce::{Holders, Intake, Judge, await_writer, await_writers_end};
use crate::settings::Settings;
use crate::shared::{Pool, Shared, WriterState};
use crate::write::{FLUSH_INTERVAL, Files, Rings, Writer};

/// Whoever writes activity waits while the writer has this much of it to do.
const MAX_WAITING_ACTIVITY_BYTES: usize = 4 << 20;

/// What all threads that record to one tape share.
pub struct Recorder {
    pub(super) intake: Intake,
    pub(super) judge: Judge,
    pub(super) holders: Holders,
    is_on_disk: bool,
    /// A bit for each [`LossReason`].
    limits_noted: AtomicU32,
}

impl Recorder {
    /// Starts the writer thread. The recorder is never freed: a daemon thread may record until the process ends.
    pub fn start(mut tape: TapeFile, settings: Settings, mut process: Process) -> io::Result<&'static Recorder> {
        let clock = match settings.clock {
            _ if !settings.timestamps => Clock::off(),
            Some(now_ns) => Clock::scripted(now_ns),
            None => Clock::calibrated(),
        };
        (process.started_unix_ns, process.untimed) = (clock.wall_offset_ns(), !settings.timestamps);
        let (first, pool) = (Batch::from(process), Pool::default());
        tape.begin(fastrand::u64(..), &first)?;

        let rings_on_disk = tape.is_on_disk() && settings.rings_on_disk && calltape_system::is_safe_to_map(tape.path());
        let (mut rings, stall_ring) = Rings::create(&tape, rings_on_disk, clock.rate)?;
        rings.file.header.commit(tape.length(), clock.wall_offset_ns());
        rings.supply(&pool, &tape).inspect_err(|_| _ = (rings.file.remove(), tape.remove()))?;
        let recorder: &'static Recorder = Box::leak(Box::new(Recorder {
            intake: Intake::new(Shared::new(settings, clock, pool, &tape, rings.file.header.clone()), stall_ring),
            judge: Judge::default(),
            holders: Holders::default(),
            is_on_disk: tape.is_on_disk(),
            limits_noted: AtomicU32::new(0),
        }));

        let shared = recorder.shared();
        // For the calls that threads are stuck in.
        let after_stall = || _ = spawn_sweeper(|| recorder.holders.sweep_thoroughly(&recorder.intake));
        Writer::spawn(shared, Files::new(shared, tape, rings, Backup::beginning_with(&first)), after_stall)?;
        if shared.settings.threshold.is_some() {
            spawn_sweeper(|| recorder.sweep_until_stopped()).inspect_err(|_| recorder.close())?;
        }
        Ok(recorder)
    }

    #[inline(always)]
    pub(super) fn shared(&self) -> &Shared {
        &self.intake.shared
    }

    fn sweep_until_stopped(&'static self) {
        while self.is_running() {
            std::thread::sleep(FLUSH_INTERVAL);
            self.holders.sweep(&self.intake);
        }
    }

    /// Unless it [is on disk](Self::is_on_disk), only what to call the tape in messages. It changes if the file is
    /// moved or deleted.
    pub fn path(&self) -> PathBuf {
        self.shared().tape_path.lock().clone()
    }

    pub fn is_on_disk(&self) -> bool {
        self.is_on_disk
    }

    /// As of the writer's last pass.
    pub fn tape_bytes(&self) -> u64 {
        self.shared().writer.lock().tape_bytes
    }

    /// False after a fault, at `max-file-size`, and once the tape is being closed.
    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.shared().is_running()
    }

    /// Whether calls are being dropped, or will be as soon as a ring is full.
    pub fn waits_for_disk(&self) -> bool {
        let Shared { stall, heartbeat, settings, .. } = self.shared();
        self.is_running() && (stall.is_on() || heartbeat.is_silent_for(settings.patience))
    }

    /// How many recordings have begun, not counting branches.
    pub fn recordings(&self) -> u64 {
        self.shared().counters.trunks()
    }

    /// How many recordings have been discarded.
    pub fn discarded(&self) -> u64 {
        self.judge.discarded()
    }

    /// Of any trunk or branch so far.
    pub fn last_recording_id(&self) -> RecordingId {
        self.shared().counters.last_recording_id()
    }

    /// Call it before any event uses the definition.
    pub fn define(&self, definition: impl Into<Batch>) {
        self.intake.define(definition);
    }

    /// Says that no later event will use these definitions, so that a bounded tape can be rid of them.
    pub fn retire(&self, ids: impl IntoIterator<Item = DefinitionId>) {
        if self.is_running() {
            self.shared().definitions.retire(ids);
        }
    }

    /// It reaches the tape with the next pass. One of more than 512 KiB is left out, and so are all during a stall.
    pub fn write_activity(&self, activity: &Activity) {
        let has_room = |writer: &WriterState| writer.activity.held_bytes() < MAX_WAITING_ACTIVITY_BYTES;
        if await_writer(self.shared(), has_room) && self.is_running() {
            self.shared().writer.lock().activity.add(activity);
        }
    }

    /// Notes a limit the first time it bites, in case no loss event follows because the JVM dies first.
    pub(super) fn note_limit(&self, reason: LossReason) {
        let (bit, Settings { max_depth, max_calls, .. }) = (1 << reason as u32, &self.shared().settings);
        if self.limits_noted.load(Relaxed) & bit == 0 && self.limits_noted.fetch_or(bit, Relaxed) & bit == 0 {
            let text = match reason {
                LossReason::MaxDepth => format!("max-depth={max_depth} was reached; deeper calls are left out"),
                _ => format!("max-calls={max_calls} was reached; a recording's later calls are left out"),
            };
            self.define(Note::of_loss(Lack::MarkedCalls, text));
        }
    }

    /// Saves a failed test's trunk and branches from all bounds. Call it before the trunk's last event.
    pub fn keep(&self, trunk: RecordingId) {
        self.note_failure();
        self.shared().kept_trunks.lock().insert(trunk.0);
    }

    /// Like [`crate::Emitter::discard`], for a trunk whose verdict had to wait until after its end.
    pub fn discard(&self, trunk: RecordingId) {
        self.judge.discard(&self.intake, trunk);
    }

    /// Has the tape say that its run went wrong, so that the next run at its path sets it aside.
    pub fn note_failure(&self) {
        self.shared().note_failure();
    }

    /// Stops recording for good. The first reason is reported and kept; later ones are its echoes.
    pub fn fail(&self, reason: &str) {
        self.shared().fail(reason);
    }

    /// Why recording stopped before the tape was closed.
    pub fn fault(&self) -> Option<String> {
        self.shared().fault()
    }

    /// Whether recording stopped before the tape was closed.
    pub fn has_failed(&self) -> bool {
        self.shared().has_fault()
    }

    /// Writes out what the rings hold, closes the tape, and gives back the rings' file and memory. If the writer is
    /// stuck, the rings file keeps the rest.
    pub fn close(&'static self) {
        self.holders.sweep_thoroughly(&self.intake);
        self.shared().stop();
        if await_writers_end(self.shared()) {
            let mut writer = self.shared().writer.lock();
            (writer.snapshot, writer.moment, writer.activity) = Default::default();
            drop(writer);
            self.intake.drop_rings();
        }
    }

    /// The same, but the tape goes too, unless it has lost calls.
    pub fn close_and_remove(&'static self) {
        self.shared().writer.lock().is_tape_unwanted = true;
        self.close();
    }
}

/// Sweeping is not the writer's job, since it may have to wait for the writer.
fn spawn_sweeper(sweep: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    std::thread::Builder::new().name("calltape-sweeper".to_owned()).spawn(sweep)
}
