//! The thread that moves events from the rings to the tape. It is native and needs nothing from Java.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bytesize::ByteSize;
use calltape_format::definition::{Note, NoteKind};
use calltape_format::{Transcriber, chunk};

use crate::rings_file::Drain;
use crate::tape_file::cannot_write;
use crate::{Recorder, Sabotage, TapeFile};

/// Events reach the tape after this long, however few they are.
const FLUSH_INTERVAL: Duration = Duration::from_millis(250);
/// Kept free under `max-file-size`, for the closing note and the end mark.
const CLOSING_BYTES: u64 = 512;

pub(crate) struct Writer {
    recorder: &'static Recorder,
    tape: TapeFile,
    transcriber: Transcriber,
    drains: Vec<Drain>,
    chunks: Vec<u8>,
    /// The tape's length after the last trim, or zero.
    trimmed_length: u64,
}

enum Pass {
    Written,
    TapeIsFull,
}

impl Writer {
    pub fn spawn(recorder: &'static Recorder, tape: TapeFile) -> io::Result<()> {
        let transcriber = Transcriber::new(recorder.clock.rate);
        let mut writer =
            Writer { recorder, tape, transcriber, drains: Vec::new(), chunks: Vec::new(), trimmed_length: 0 };
        let thread = std::thread::Builder::new().name("calltape-writer".to_owned()).spawn(move || {
            match catch_unwind(AssertUnwindSafe(|| writer.run())) {
                Ok(Ok(())) => recorder.pool.file.remove(),
                Ok(Err(error)) => recorder.fail(&cannot_write(writer.tape.path(), &error)),
                Err(panic) => recorder.fail(&crate::describe_panic(&*panic)),
            }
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
                Pass::Written if !is_last => {
                    self.trim_if_due()?;
                    continue;
                }
                Pass::Written => {}
                Pass::TapeIsFull => {
                    let limit = ByteSize(self.recorder.settings.max_file_bytes);
                    self.recorder.fail(&format!("max-file-size={limit} was reached"));
                }
            }
            return self.close();
        }
    }

    /// Halves the tape. If the recordings that must stay are more than that, it waits until the tape has doubled.
    fn trim_if_due(&mut self) -> io::Result<()> {
        let most = self.recorder.settings.max_bytes;
        if self.tape.length() > most.max(self.trimmed_length.saturating_mul(2)) {
            if self.trimmed_length == 0 {
                let text = format!("max-size={} was reached; the oldest recordings are dropped", ByteSize(most));
                self.chunks.clear();
                chunk::append_definitions(&mut self.chunks, &Note::new(NoteKind::Loss, text).into());
                self.tape.append(&self.chunks)?;
                self.recorder.pool.file.commit(self.tape.untrimmed_length(), self.recorder.clock.wall_offset_ns());
            }
            self.tape.trim(most / 2, || self.recorder.kept.lock().clone())?;
            self.trimmed_length = self.tape.length();
        }
        Ok(())
    }

    /// Returns whether recording has stopped.
    fn wait_for_work(&self) -> bool {
        let mut signals = self.recorder.signals.lock();
        // Under the lock, so that no producer is between finding its ring full and waiting.
        self.recorder.pass_done.notify_all();
        self.recorder.writer_wanted.wait_while_for(&mut signals, |signals| !signals.work_wanted, FLUSH_INTERVAL);
        signals.work_wanted = false;
        !self.recorder.is_running()
    }

    /// Keeps to the order that `calltape_format::ring::file` describes: checkpoints, tape, commit, release.
    fn pass(&mut self) -> io::Result<Pass> {
        let wall_offset_ns = self.recorder.clock.wall_offset_ns();
        let moved = self.transcribe(wall_offset_ns)?;
        if self.chunks.is_empty() {
            return Ok(Pass::Written);
        }
        match self.recorder.settings.sabotage {
            Some(Sabotage::WriterPanics) => panic!("sabotaged writer"),
            Some(Sabotage::WriterIsSlow) => std::thread::sleep(Duration::from_millis(20)),
            None => {}
        }
        let room = self.recorder.settings.max_file_bytes.saturating_sub(self.tape.length() + CLOSING_BYTES);
        if self.chunks.len() as u64 > room {
            self.tape.append(&self.chunks[..chunk::length_within(&self.chunks, room as usize)])?;
            return Ok(Pass::TapeIsFull);
        }
        for &index in &moved {
            self.drains[index].checkpoint.tape_length = self.tape.untrimmed_length() + self.chunks.len() as u64;
            self.drains[index].store_checkpoint();
        }
        self.tape.append(&self.chunks)?;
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
        Ok(moved)
    }

    fn close(&mut self) -> io::Result<()> {
        self.chunks.clear();
        if let Some(fault) = &self.recorder.signals.lock().fault {
            chunk::append_definitions(&mut self.chunks, &Note::new(NoteKind::Loss, fault).into());
        }
        chunk::append_end(&mut self.chunks);
        self.tape.append(&self.chunks)
    }
}
