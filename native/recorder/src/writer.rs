//! The thread that moves events from the rings to the tape. It is native and needs nothing from Java.

use std::collections::HashSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bytesize::ByteSize;
use calltape_format::definition::{Batch, DefinitionId, Note, NoteKind};
use calltape_format::{Backup, Bounds, Sieve, Transcriber, chunk};

use crate::recorder::Signals;
use crate::retention::{self, Retention};
use crate::rings::Rings;
use crate::tape_file::cannot_write;
use crate::{Recorder, Sabotage, TapeFile};

/// Events reach the tape after this long, however few they are.
pub(crate) const FLUSH_INTERVAL: Duration = Duration::from_millis(250);
/// Kept free under `max-file-size`, for the closing note and the end mark.
const CLOSING_BYTES: u64 = 512;
/// A trim takes whole chunks, so they must be small beside `max-size`.
const CHUNKS_IN_MAX_SIZE: u64 = 48;

pub(crate) struct Writer {
    pub recorder: &'static Recorder,
    pub tape: TapeFile,
    pub rings: Rings,
    pub backup: Backup,
    /// The mishaps that have been told of.
    pub told: HashSet<String>,
    transcriber: Transcriber,
    chunks: Vec<u8>,
    retention: Retention,
    /// Those that a trim may yet take from the tape.
    retired: HashSet<DefinitionId>,
}

#[derive(PartialEq, Eq)]
enum Pass {
    Written,
    TapeIsFull,
}

impl Writer {
    pub fn spawn(recorder: &'static Recorder, tape: TapeFile, rings: Rings, backup: Backup) -> io::Result<()> {
        let (mut transcriber, settings) = (Transcriber::new(recorder.clock.rate), &recorder.settings);
        transcriber.sieve = settings.judges.then(|| Sieve { is_open: settings.revives, ..Sieve::default() });
        transcriber.limit_chunks_to((settings.max_bytes / CHUNKS_IN_MAX_SIZE).try_into().unwrap_or(usize::MAX));
        let (told, chunks, retention, retired) = Default::default();
        let mut writer = Writer { recorder, tape, rings, backup, told, transcriber, chunks, retention, retired };
        let thread = std::thread::Builder::new().name("calltape-writer".to_owned()).spawn(move || {
            match catch_unwind(AssertUnwindSafe(|| writer.run())) {
                Ok(Ok(())) => writer.remove_files(),
                Ok(Err(error)) => recorder.fail(&cannot_write(writer.tape.path(), &error)),
                Err(panic) => recorder.fail(&crate::describe_panic(&*panic)),
            }
            writer.end_pass(&mut recorder.signals.lock());
            // The tape's lock goes first, so that whoever waits for the writer can take it.
            drop(writer);
            recorder.pool.clear();
            *recorder.rings_header.lock() = None;
            recorder.signals.lock().writer_done = true;
            recorder.pass_done.notify_all();
        });
        thread.map(drop)
    }

    fn run(&mut self) -> io::Result<()> {
        loop {
            let is_last = self.wait_for_work();
            let mut pass = self.pass()?;
            self.recorder.end_stall();
            if is_last && pass == Pass::Written {
                // For the notes of what went wrong during that one.
                pass = self.pass()?;
            }
            if pass == Pass::TapeIsFull {
                let limit = ByteSize(self.recorder.settings.max_file_bytes);
                self.recorder.fail(&format!("max-file-size={limit} was reached"));
            }
            if is_last || pass == Pass::TapeIsFull {
                return self.close();
            }
        }
    }

    fn end_pass(&self, signals: &mut Signals) {
        signals.passes_done = signals.passes_begun;
        (signals.snapshot, signals.tape_bytes) = (Some(self.tape.snapshot()), self.tape.length());
    }

    fn has_waste(&self) -> bool {
        self.transcriber.sieve.as_ref().is_some_and(|sieve| sieve.has_let_waste_through)
    }

    /// The pass's chunks go straight into the trimmed copy, so that even a large pass never overfills the tape.
    fn trim(&mut self, bounds: Bounds, made_at: u64) -> io::Result<()> {
        if bounds.bytes < u64::MAX {
            self.recorder.signals.lock().save_moment();
        }
        let bounds = Bounds { retired: std::mem::take(&mut self.retired), ..bounds };
        let trimmed = self.tape.trim(self.chunks.clone(), &bounds, made_at)?;
        self.retention.trimmed(self.tape.length(), &trimmed);
        self.retired = trimmed.retired;
        if let Some(sieve) = &mut self.transcriber.sieve {
            (sieve.dropped, sieve.has_let_waste_through) = (trimmed.dropped, sieve.is_open);
        }
        // Until then the snapshot would keep the old file's space taken.
        self.recorder.signals.lock().snapshot = Some(self.tape.snapshot());
        Ok(())
    }

    /// Returns whether recording has stopped.
    fn wait_for_work(&self) -> bool {
        self.tape.pulse.computes();
        let mut signals = self.recorder.signals.lock();
        self.end_pass(&mut signals);
        // Under the lock, so that no producer is between finding its ring full and waiting.
        self.recorder.pass_done.notify_all();
        self.recorder.writer_wanted.wait_while_for(&mut signals, |signals| !signals.work_wanted, FLUSH_INTERVAL);
        signals.work_wanted = false;
        signals.passes_begun += 1;
        !self.recorder.is_running()
    }

    /// Keeps to the order that `calltape_format::ring::file` describes: checkpoints, tape, commit, release.
    fn pass(&mut self) -> io::Result<Pass> {
        self.tape.pulse.beat();
        self.mend_files()?;
        self.supply_rings();
        self.transcribe()?;
        let length = self.tape.length() + self.chunks.len() as u64;
        let is_due = self.retention.is_due(self.recorder, length + CLOSING_BYTES, self.has_waste());
        let bounds = is_due.then(|| retention::bounds_of_trim(self.recorder, length));
        if self.chunks.is_empty() && !self.rings.has_moved() && !is_due {
            return Ok(Pass::Written);
        }
        match self.recorder.settings.sabotage {
            Some(Sabotage::WriterPanics) => panic!("sabotaged writer"),
            Some(Sabotage::WriterIsSlow) => std::thread::sleep(Duration::from_millis(20)),
            Some(Sabotage::DiskStallsWhile(is_stalled)) => {
                while is_stalled() {
                    std::thread::sleep(Duration::from_millis(5));
                }
            }
            None => {}
        }
        // What the rings hold is still written: it takes less than their file, which then goes.
        let room = self.tape.check_room(bounds.as_ref().map_or(self.chunks.len() as u64, |it| it.bytes.min(length)));
        let bounds = bounds.filter(|_| room.is_ok());
        room.unwrap_or_else(|error| self.recorder.fail(&cannot_write(self.tape.path(), &error)));

        let room = self.recorder.settings.max_file_bytes.saturating_sub(self.tape.length() + CLOSING_BYTES);
        if self.chunks.len() as u64 > room && bounds.is_none() {
            self.tape.append(&self.chunks[..chunk::length_within(&self.chunks, room as usize)])?;
            return Ok(Pass::TapeIsFull);
        }
        // Only a greater length tells the new checkpoints from the old, so a pass always adds something.
        if self.chunks.is_empty() {
            chunk::append_definitions(&mut self.chunks, &Batch::default());
        }
        // The tape may have been cut meanwhile, as during a trim.
        let mut written = self.write_chunks(bounds);
        while written.is_err() && self.mend_files()? {
            written = self.write_chunks(None);
        }
        written?;
        self.commit();
        self.rings.release();
        if self.tape.is_on_disk() {
            self.backup.add(&self.chunks)?;
        }
        Ok(Pass::Written)
    }

    fn write_chunks(&mut self, bounds: Option<Bounds>) -> io::Result<()> {
        let tape_length = self.tape.untrimmed_length() + self.chunks.len() as u64;
        self.rings.store_checkpoints(tape_length);
        match bounds {
            Some(bounds) => self.trim(bounds, tape_length),
            None => self.tape.append(&self.chunks).map(|()| self.retention.appended()),
        }
    }

    pub(crate) fn commit(&self) {
        self.rings.file.header.commit(self.tape.untrimmed_length(), self.recorder.clock.wall_offset_ns());
    }

    fn supply_rings(&mut self) {
        if !self.recorder.is_running() {
            return;
        }
        if let Err(error) = self.rings.supply(&self.recorder.pool, &self.tape) {
            self.recorder.fail(&cannot_write(self.rings.file.path().unwrap_or(self.tape.path()), &error));
        }
        let _signals = self.recorder.signals.lock();
        self.recorder.pass_done.notify_all();
    }

    /// Fills `chunks`.
    fn transcribe(&mut self) -> io::Result<()> {
        let Writer { recorder, transcriber, chunks, .. } = self;
        // Taken first, so that the last events that use them are in this pass at the latest.
        let retired = recorder.definitions.take_retired();
        self.rings.read(transcriber, &recorder.definitions, recorder.next_ticket())?;
        self.tape.pulse.computes();
        chunks.clear();
        transcriber.finish_pass(recorder.clock.wall_offset_ns(), chunks).map_err(io::Error::other)?;
        if self.tape.is_on_disk() {
            self.backup.retire(&retired);
        }
        if recorder.settings.trims() {
            self.retired.extend(retired);
        }
        recorder.signals.lock().activity.flush(chunks);
        self.tape.pulse.beat();
        Ok(())
    }

    fn close(&mut self) -> io::Result<()> {
        self.chunks.clear();
        let bounds = Bounds { awaits_branches: false, ..retention::bounds_of_trim(self.recorder, self.tape.length()) };
        // Without room for the copy, the tape is still right: readers step over what was discarded.
        if (self.has_waste() || self.recorder.settings.max_age.is_some())
            && self.tape.check_room(self.tape.length()).is_ok()
        {
            let _ = self.trim(bounds, self.tape.untrimmed_length() + 1);
        }
        if let Some(fault) = self.recorder.fault() {
            chunk::append_definitions(&mut self.chunks, &Note::new(NoteKind::Loss, fault).into());
        }
        self.recorder.ending().append(&mut self.chunks);
        self.tape.append(&self.chunks)
    }

    /// While the tape is still locked, so that its name cannot be a newer run's.
    fn remove_files(&self) {
        self.rings.file.remove();
        // Once calls have been lost, nothing is known of the tests among them.
        if self.recorder.signals.lock().is_unwanted && !self.recorder.has_failed() && !self.recorder.has_ever_stalled()
        {
            self.tape.remove();
        }
    }
}
