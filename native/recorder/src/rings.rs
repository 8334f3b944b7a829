//! All rings as the writer has them: it makes them, reads them, and starts afresh if their file is lost.

use std::io;

use calltape_format::ring::file::{HEADER_WORDS, path_beside};
use calltape_format::{TickRate, Transcriber};

use crate::TapeFile;
use crate::definitions::DefinitionQueue;
use crate::mapping::Mapping;
use crate::pool::{LARGE_WORDS, Pool, RingKind};
use crate::ring_ends::{self, Drain, Feed};
use crate::rings_file::{Header, RingsFile};

pub(crate) struct Rings {
    pub file: RingsFile,
    /// Those in the file, the definitions ring first.
    drains: Vec<Drain>,
    made: [usize; RingKind::ALL.len()],
    /// Of earlier files, until their producers have let go of them.
    retired: Vec<Drain>,
    spill: Drain,
}

/// What someone else has done to the rings file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RingsMishap {
    /// Nothing is lost, but a reader would not find it.
    Gone,
    Cut,
}

impl Rings {
    /// Also returns the spill.
    pub fn create(tape: &TapeFile, is_on_disk: bool, rate: TickRate) -> io::Result<(Self, Feed)> {
        let (feed, spill) = ring_ends::over(Mapping::in_memory(HEADER_WORDS + LARGE_WORDS)?);
        let file = RingsFile::create(is_on_disk.then(|| tape.path()), tape.id(), rate, &tape.pulse)?;
        Ok((Rings { file, drains: Vec::new(), made: Default::default(), retired: Vec::new(), spill }, feed))
    }

    /// Makes the rings that threads are waiting for. Near the disk's reserve they have to do with fewer.
    pub fn supply(&mut self, pool: &Pool, tape: &TapeFile) -> io::Result<()> {
        for kind in RingKind::ALL {
            let (made, words) = (&mut self.made[kind as usize], HEADER_WORDS + kind.words());
            while *made < kind.most() && pool.lacks(kind) {
                match self.file.path().map_or(Ok(()), |_| tape.check_room(words as u64 * 8)) {
                    Err(_) if kind == RingKind::Large || kind == RingKind::Small && *made > 0 => *made = kind.most(),
                    room => {
                        let (feed, drain) = ring_ends::over(room.and_then(|()| self.file.grow(words, &tape.pulse))?);
                        self.drains.push(drain);
                        pool.put(kind, feed);
                        *made += 1;
                    }
                }
            }
            pool.set_exhausted(kind, *made == kind.most());
        }
        Ok(())
    }

    pub fn inspect(&self, tape: &TapeFile) -> io::Result<Option<RingsMishap>> {
        if !self.file.is_whole()? || self.drains.iter().any(Drain::is_blank) {
            return Ok(Some(RingsMishap::Cut));
        }
        let is_beside_tape = self.file.path().is_none_or(|path| path == path_beside(tape.path()));
        Ok((!is_beside_tape || !self.file.has_its_name()?).then_some(RingsMishap::Gone))
    }

    /// Makes a new file beside the tape, and has all producers move to it.
    pub fn renew(&mut self, mishap: RingsMishap, pool: &Pool, tape: &TapeFile, rate: TickRate) -> io::Result<Header> {
        self.file.remove();
        self.file = RingsFile::create(Some(tape.path()), tape.id(), rate, &tape.pulse)?;
        RingKind::ALL.into_iter().for_each(|kind| pool.set_exhausted(kind, false));
        self.drains.iter().for_each(if mishap == RingsMishap::Cut { Drain::blank } else { Drain::retire });
        pool.clear();
        // The definitions ring has only copies.
        self.retired.extend(std::mem::take(&mut self.drains).into_iter().skip(1));
        self.made = Default::default();
        Ok(self.file.header.clone())
    }

    /// Passes all that is published on to the transcriber. It stays in the rings until [`Self::release`].
    pub fn read(&mut self, transcriber: &mut Transcriber, queue: &DefinitionQueue, next_ticket: u64) -> io::Result<()> {
        self.retired.retain_mut(|drain| !(drain.is_alone() && (drain.is_blank() || !drain.consumer.has_words())));
        self.retired.iter().for_each(Drain::retire);
        for drain in self.drains.iter_mut().skip(1).chain(&mut self.retired).chain([&mut self.spill]) {
            let (mut checkpoint, mut is_whole) = (drain.checkpoint, Ok(true));
            let copy = |words: &mut Vec<u64>| {
                let start = words.len();
                drain.consumer.peek(words);
                if words.len() > start {
                    is_whole = self.file.is_whole().map(|is_whole| is_whole && !drain.is_blank());
                }
                words.truncate(if matches!(is_whole, Ok(true)) { words.len() } else { start });
            };
            match transcriber.take(&mut checkpoint, next_ticket, copy) {
                // Somebody has written to the file, or cut it and made it longer again.
                Err(_) if self.file.path().is_some() => drain.blank(),
                taken => taken.map_err(io::Error::other)?,
            }
            drain.checkpoint = is_whole.map(|_| checkpoint)?;
        }
        // Taken last, they have all that the events before them use.
        let copies = self.drains.first_mut().into_iter();
        transcriber.define(&queue.take(|| copies.for_each(|ring| ring.checkpoint.tail = ring.consumer.published())));
        Ok(())
    }

    /// Those that [`Self::read`] has taken something from.
    fn moved(&mut self) -> impl Iterator<Item = &mut Drain> {
        let all = self.drains.iter_mut().chain(&mut self.retired).chain([&mut self.spill]);
        all.filter(|drain| !drain.is_blank() && drain.checkpoint.tail != drain.consumer.released())
    }

    pub fn has_moved(&mut self) -> bool {
        self.moved().next().is_some()
    }

    pub fn store_checkpoints(&mut self, tape_length: u64) {
        for drain in self.moved() {
            drain.checkpoint.tape_length = tape_length;
            drain.store_checkpoint();
        }
    }

    pub fn release(&mut self) {
        self.moved().for_each(|drain| drain.consumer.release_to(drain.checkpoint.tail));
    }
}

impl Drop for Rings {
    /// An idle thread may hold its ring for ever.
    fn drop(&mut self) {
        self.drains.iter().chain(&self.retired).chain([&self.spill]).for_each(Drain::blank);
    }
}
