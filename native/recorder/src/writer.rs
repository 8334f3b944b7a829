//! The thread that moves events from the rings to the tape. It is native and needs nothing from Java.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bytesize::ByteSize;
use calltape_format::definition::{Batch, Note, NoteKind};
use calltape_format::{Sieve, Transcriber, chunk};

use crate::recorder::Signals;
use crate::retention::{self, Retention};
use crate::rings_file::Drain;
use crate::tape_file::cannot_write;
use crate::{Recorder, Sabotage, TapeFile};

/// Events reach the tape after this long, however few they are.
pub(crate) const FLUSH_INTERVAL: Duration = Duration::from_millis(250);
/// Kept free under `max-file-size`, for the closing note and the end mark.
const CLOSING_BYTES: u64 = 512;
/// A trim takes whole chunks, so they must be small beside `max-size`.
const CHUNKS_IN_MAX_SIZE: u64 = 48;

pub(crate) struct Writer {
    recorder: &'static Recorder,
    tape: TapeFile,
    transcriber: Transcriber,
    drains: Vec<Drain>,
    chunks: Vec<u8>,
    retention: Retention,
}

enum Pass {
    Written,
    TapeIsFull,
}

impl Writer {
    pub fn spawn(recorder: &'static Recorder, tape: TapeFile) -> io::Result<()> {
        let mut transcriber = Transcriber::new(recorder.clock.rate);
        transcriber.sieve = recorder.settings.judges.then(Sieve::default);
        transcriber
            .limit_chunks_to((recorder.settings.max_bytes / CHUNKS_IN_MAX_SIZE).try_into().unwrap_or(usize::MAX));
        let (drains, chunks, retention) = Default::default();
        let mut writer = Writer { recorder, tape, transcriber, drains, chunks, retention };
        let thread = std::thread::Builder::new().name("calltape-writer".to_owned()).spawn(move || {
            match catch_unwind(AssertUnwindSafe(|| writer.run())) {
                Ok(Ok(())) => recorder.pool.file.remove(),
                Ok(Err(error)) => recorder.fail(&cannot_write(writer.tape.path(), &error)),
                Err(panic) => recorder.fail(&crate::describe_panic(&*panic)),
            }
            writer.end_pass(&mut recorder.signals.lock());
            // The tape's lock goes first, so that whoever waits for the writer can take it.
            drop(writer);
            recorder.signals.lock().writer_done = true;
            recorder.pass_done.notify_all();
        });
        thread.map(drop)
    }

    fn run(&mut self) -> io::Result<()> {
        loop {
            let is_last = self.wait_for_work();
            match self.pass()? {
                Pass::Written if !is_last => continue,
                Pass::Written => {}
                Pass::TapeIsFull => {
                    let limit = ByteSize(self.recorder.settings.max_file_bytes);
                    self.recorder.fail(&format!("max-file-size={limit} was reached"));
                }
            }
            return self.close();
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
    fn trim(&mut self, made_at: u64) -> io::Result<()> {
        let bounds = retention::bounds_of_trim(self.recorder, self.tape.length() + self.chunks.len() as u64);
        let trimmed = self.tape.trim(std::mem::take(&mut self.chunks), &bounds, made_at)?;
        self.retention.trimmed(self.tape.length(), &trimmed);
        if let Some(sieve) = &mut self.transcriber.sieve {
            *sieve = Sieve { dropped: trimmed.dropped, has_let_waste_through: false };
        }
        // Until then the snapshot would keep the old file's space taken.
        self.recorder.signals.lock().snapshot = Some(self.tape.snapshot());
        Ok(())
    }

    /// Returns whether recording has stopped.
    fn wait_for_work(&self) -> bool {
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
        let wall_offset_ns = self.recorder.clock.wall_offset_ns();
        let moved = self.transcribe(wall_offset_ns)?;
        let length = self.tape.length() + self.chunks.len() as u64;
        let trims = self.retention.is_due(self.recorder, length + CLOSING_BYTES, self.has_waste());
        if self.chunks.is_empty() && moved.is_empty() && !trims {
            return Ok(Pass::Written);
        }
        match self.recorder.settings.sabotage {
            Some(Sabotage::WriterPanics) => panic!("sabotaged writer"),
            Some(Sabotage::WriterIsSlow) => std::thread::sleep(Duration::from_millis(20)),
            None => {}
        }
        let room = self.recorder.settings.max_file_bytes.saturating_sub(self.tape.length() + CLOSING_BYTES);
        if self.chunks.len() as u64 > room && !trims {
            self.tape.append(&self.chunks[..chunk::length_within(&self.chunks, room as usize)])?;
            return Ok(Pass::TapeIsFull);
        }
        // Only a greater length tells the new checkpoints from the old, so a pass always adds something.
        if self.chunks.is_empty() {
            chunk::append_definitions(&mut self.chunks, &Batch::default());
        }
        let tape_length = self.tape.untrimmed_length() + self.chunks.len() as u64;
        for &index in &moved {
            self.drains[index].checkpoint.tape_length = tape_length;
            self.drains[index].store_checkpoint();
        }
        if trims {
            self.trim(tape_length)?;
        } else {
            self.tape.append(&self.chunks)?;
            self.retention.appended();
        }
        self.recorder.pool.file.commit(self.tape.untrimmed_length(), wall_offset_ns);
        for index in moved {
            let drain = &mut self.drains[index];
            drain.consumer.release_to(drain.checkpoint.tail);
        }
        Ok(Pass::Written)
    }

    /// Fills `chunks`, and returns the drains that gave something.
    fn transcribe(&mut self, wall_offset_ns: i64) -> io::Result<Vec<usize>> {
        let next_ticket = self.recorder.next_ticket();
        self.drains.extend(std::iter::from_fn(|| self.recorder.pool.new_drains.pop()));
        let mut moved = Vec::new();
        // The definitions ring is the first. Read last, it has all that the events before it use.
        for (index, drain) in self.drains.iter_mut().enumerate().rev() {
            let tail = drain.checkpoint.tail;
            let taken = self.transcriber.take(&mut drain.checkpoint, next_ticket, |words| drain.consumer.peek(words));
            taken.map_err(io::Error::other)?;
            moved.extend((drain.checkpoint.tail != tail).then_some(index));
        }
        self.chunks.clear();
        self.transcriber.finish_pass(wall_offset_ns, &mut self.chunks).map_err(io::Error::other)?;
        self.recorder.signals.lock().activity.flush(&mut self.chunks);
        Ok(moved)
    }

    fn close(&mut self) -> io::Result<()> {
        self.chunks.clear();
        // Without room for the copy, the tape is still right: readers step over what was discarded.
        if self.has_waste() || self.recorder.settings.max_age.is_some() {
            let _ = self.trim(self.tape.untrimmed_length() + 1);
        }
        if let Some(fault) = &self.recorder.signals.lock().fault {
            chunk::append_definitions(&mut self.chunks, &Note::new(NoteKind::Loss, fault).into());
        }
        chunk::append_end(&mut self.chunks);
        self.tape.append(&self.chunks)
    }
}
