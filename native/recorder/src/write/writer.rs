//! The thread that moves events from the rings to the tape. It is native and needs nothing from Java.

use std::collections::HashSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bytesize::ByteSize;
use calltape_format::definition::{Batch, DefinitionId, Lack, Note, NoteKind};
use calltape_format::{Bounds, Sieve, Transcriber, chunk};

use super::files::Files;
use super::retention::{self, Retention};
use crate::file::cannot_write;
use crate::panics::describe_panic;
use crate::shared::{Shared, WriterState};

/// Events reach the tape after this long, however few they are.
pub(crate) const FLUSH_INTERVAL: Duration = Duration::from_millis(250);
/// Kept free under `max-file-size`, for the closing note and the end mark.
const CLOSING_BYTES: u64 = 512;
/// A trim takes whole chunks, so they must be small beside `max-size`.
const CHUNKS_IN_MAX_SIZE: u64 = 48;

pub(crate) struct Writer {
    shared: &'static Shared,
    files: Files,
    after_stall: Box<dyn Fn() + Send>,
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
    /// It calls `after_stall` on its own thread, so that must not wait for the writer.
    pub fn spawn(shared: &'static Shared, files: Files, after_stall: impl Fn() + Send + 'static) -> io::Result<()> {
        let (mut transcriber, settings) = (Transcriber::new(shared.clock.rate), &shared.settings);
        transcriber.sieve = settings.judges.then(|| Sieve { is_open: settings.revives, ..Sieve::default() });
        transcriber.limit_chunks_to((settings.max_bytes / CHUNKS_IN_MAX_SIZE).try_into().unwrap_or(usize::MAX));
        let after_stall = Box::new(after_stall);
        let (chunks, retention, retired) = Default::default();
        let mut writer = Writer { shared, files, after_stall, transcriber, chunks, retention, retired };
        let thread = std::thread::Builder::new().name("calltape-writer".to_owned()).spawn(move || {
            match catch_unwind(AssertUnwindSafe(|| writer.run())) {
                Ok(Ok(())) => writer.files.clean_up(),
                Ok(Err(error)) => shared.fail(&cannot_write(writer.files.tape.path(), &error)),
                Err(panic) => shared.fail(&describe_panic(&*panic)),
            }
            writer.end_pass(&mut shared.writer.lock());
            // The tape's lock goes first, so that whoever waits for the writer can take it.
            drop(writer);
            shared.pool.clear();
            *shared.rings_header.lock() = None;
            shared.writer.lock().has_ended = true;
            shared.pass_done.notify_all();
        });
        thread.map(drop)
    }

    fn run(&mut self) -> io::Result<()> {
        loop {
            let is_last = self.wait_for_work();
            let mut pass = self.pass()?;
            self.end_stall();
            if is_last && pass == Pass::Written {
                // For the notes of what went wrong during that one.
                pass = self.pass()?;
            }
            if pass == Pass::TapeIsFull {
                let limit = ByteSize(self.shared.settings.max_file_bytes);
                self.shared.fail(&format!("max-file-size={limit} was reached"));
            }
            if is_last || pass == Pass::TapeIsFull {
                return self.close();
            }
        }
    }

    fn end_pass(&self, state: &mut WriterState) {
        state.passes_done = state.passes_begun;
        (state.snapshot, state.tape_bytes) = (Some(self.files.tape.snapshot()), self.files.tape.length());
    }

    /// Comes after a pass, which shows that the disk answers.
    fn end_stall(&self) {
        let shared = self.shared;
        if let Some(calls) = shared.stall.end() {
            let line = format!("the disk did not answer for a time; at least {calls} calls were dropped meanwhile");
            let note = Note::of_loss(Lack::Recordings, &line).up_to(shared.counters.last_recording_id());
            shared.definitions.add_note(note);
            shared.wake_writer(&mut shared.writer.lock());
            (shared.settings.report)(&line);
            (self.after_stall)();
        } else if shared.stall.has_happened() && !shared.has_fault() && !shared.stall.is_on() {
            // The note is on the tape by now.
            self.files.rings.file.header.store_fault("");
        }
    }

    fn has_waste(&self) -> bool {
        self.transcriber.sieve.as_ref().is_some_and(|sieve| sieve.has_let_waste_through)
    }

    /// The pass's chunks go straight into the trimmed copy, so that even a large pass never overfills the tape.
    fn trim(&mut self, bounds: Bounds, made_at: u64) -> io::Result<()> {
        if bounds.bytes < u64::MAX {
            self.shared.writer.lock().save_moment();
        }
        let bounds = Bounds { retired: std::mem::take(&mut self.retired), ..bounds };
        let trimmed = self.files.tape.trim(self.chunks.clone(), &bounds, made_at);
        let trimmed = trimmed.inspect_err(|_| self.retired = bounds.retired)?;
        self.retention.trimmed(self.files.tape.length(), &trimmed);
        self.retired = trimmed.retired;
        if let Some(sieve) = &mut self.transcriber.sieve {
            (sieve.dropped, sieve.has_let_waste_through) = (trimmed.dropped, sieve.is_open);
        }
        // Until then the snapshot would keep the old file's space taken.
        self.shared.writer.lock().snapshot = Some(self.files.tape.snapshot());
        Ok(())
    }

    /// Returns whether recording has stopped.
    fn wait_for_work(&self) -> bool {
        self.shared.heartbeat.pause();
        let mut state = self.shared.writer.lock();
        self.end_pass(&mut state);
        // Under the lock, so that no producer is between finding its ring full and waiting.
        self.shared.pass_done.notify_all();
        self.shared.writer_wanted.wait_while_for(&mut state, |state| !state.work_wanted, FLUSH_INTERVAL);
        state.work_wanted = false;
        state.passes_begun += 1;
        !self.shared.is_running()
    }

    /// Keeps to the order that `calltape_format::ring::file` describes: checkpoints, tape, commit, release.
    fn pass(&mut self) -> io::Result<Pass> {
        self.shared.heartbeat.beat();
        self.files.mend()?;
        self.supply_rings();
        self.transcribe()?;
        let length = self.files.tape.length() + self.chunks.len() as u64;
        let is_due = self.retention.is_due(self.shared, length + CLOSING_BYTES, self.has_waste());
        let bounds = is_due.then(|| retention::bounds_of_trim(self.shared, length));
        if self.chunks.is_empty() && !self.files.rings.has_moved() && !is_due {
            return Ok(Pass::Written);
        }
        #[cfg(feature = "fault-injection")]
        if let Some(sabotage) = self.shared.settings.sabotage {
            sabotage.strike(self.shared.counters.trunks());
        }
        // What the rings hold is still written: it takes less than their file, which then goes.
        let bytes = bounds.as_ref().map_or(self.chunks.len() as u64, |it| it.bytes.min(length));
        let room = self.files.tape.check_room(bytes);
        let bounds = bounds.filter(|_| room.is_ok());
        room.unwrap_or_else(|error| self.shared.fail(&cannot_write(self.files.tape.path(), &error)));

        let room = self.shared.settings.max_file_bytes.saturating_sub(self.files.tape.length() + CLOSING_BYTES);
        if self.chunks.len() as u64 > room && bounds.is_none() {
            self.files.tape.append(&self.chunks[..chunk::length_within(&self.chunks, room as usize)])?;
            return Ok(Pass::TapeIsFull);
        }
        // Only a greater length tells the new checkpoints from the old, so a pass always adds something.
        if self.chunks.is_empty() {
            chunk::append_definitions(&mut self.chunks, &Batch::default());
        }
        // The tape may have been cut meanwhile, as during a trim.
        let mut written = self.write_chunks(bounds);
        while written.is_err() && self.files.mend()? {
            written = self.write_chunks(None);
        }
        written?;
        self.files.commit();
        self.files.rings.release();
        if self.files.tape.is_on_disk() {
            self.files.backup.add(&self.chunks)?;
        }
        Ok(Pass::Written)
    }

    fn write_chunks(&mut self, bounds: Option<Bounds>) -> io::Result<()> {
        let tape_length = self.files.tape.untrimmed_length() + self.chunks.len() as u64;
        self.files.rings.store_checkpoints(tape_length);
        match bounds.map(|bounds| self.trim(bounds, tape_length)) {
            Some(Err(error)) if calltape_system::is_held_open(&error) => self.retention.postpone(),
            Some(trimmed) => return trimmed,
            None => {}
        }
        self.files.tape.append(&self.chunks).map(|()| self.retention.appended())
    }

    fn supply_rings(&mut self) {
        if !self.shared.is_running() {
            return;
        }
        if let Err(error) = self.files.rings.supply(&self.shared.pool, &self.files.tape) {
            self.shared.fail(&cannot_write(self.files.rings.file.path().unwrap_or(self.files.tape.path()), &error));
        }
        let _state = self.shared.writer.lock();
        self.shared.pass_done.notify_all();
    }

    /// Fills `chunks`.
    fn transcribe(&mut self) -> io::Result<()> {
        let Writer { shared, files, transcriber, chunks, .. } = self;
        // Taken first, so that the last events that use them are in this pass at the latest.
        let retired = shared.definitions.take_retired();
        files.rings.read(transcriber, &shared.definitions, shared.counters.next_ticket())?;
        shared.heartbeat.pause();
        chunks.clear();
        transcriber.finish_pass(shared.clock.wall_offset_ns(), chunks).map_err(io::Error::other)?;
        if files.tape.is_on_disk() {
            files.backup.retire(&retired);
        }
        if shared.settings.trims() {
            self.retired.extend(retired);
        }
        shared.writer.lock().activity.flush(chunks);
        shared.heartbeat.beat();
        Ok(())
    }

    fn close(&mut self) -> io::Result<()> {
        self.chunks.clear();
        let bounds =
            Bounds { awaits_branches: false, ..retention::bounds_of_trim(self.shared, self.files.tape.length()) };
        // Without room for the copy, the tape is still right: readers step over what was discarded.
        if (self.has_waste() || self.shared.settings.max_age.is_some())
            && self.files.tape.check_room(self.files.tape.length()).is_ok()
        {
            let _ = self.trim(bounds, self.files.tape.untrimmed_length() + 1);
        }
        if let Some(fault) = self.shared.fault() {
            chunk::append_definitions(&mut self.chunks, &Note::new(NoteKind::Loss, fault).into());
        }
        self.shared.ending().append(&mut self.chunks);
        self.files.tape.append(&self.chunks)
    }
}
