//! All rings as the writer has them: it makes them, reads them, and starts afresh if their file is lost.

use std::io;

use calltape_format::ring::file::{HEADER_WORDS, path_beside};
use calltape_format::{TickRate, Transcriber};

use crate::file::{RingsFile, RingsHeader, TapeFile};
use crate::mapping::Mapping;
use crate::shared::{ConsumerEnd, DefinitionQueue, LARGE_WORDS, Pool, ProducerEnd, RingKind, ring_over};

pub(crate) struct Rings {
    pub file: RingsFile,
    /// Those in the file, the definitions ring first.
    current: Vec<ConsumerEnd>,
    made: [usize; RingKind::ALL.len()],
    /// Of earlier files, until their producers have let go of them.
    retired: Vec<ConsumerEnd>,
    for_stall: ConsumerEnd,
}

/// What someone else has done to the rings file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RingsMishap {
    /// Nothing is lost, but a reader would not find it.
    Gone,
    Cut,
}

impl Rings {
    /// Also returns the ring for a stall that lies in plain memory.
    pub fn create(tape: &TapeFile, is_on_disk: bool, rate: TickRate) -> io::Result<(Self, ProducerEnd)> {
        let (producer, for_stall) = ring_over(Mapping::in_memory(HEADER_WORDS + LARGE_WORDS)?);
        let file = RingsFile::create(is_on_disk.then(|| tape.path()), tape.id(), rate, &tape.heartbeat)?;
        Ok((Rings { file, current: Vec::new(), made: Default::default(), retired: Vec::new(), for_stall }, producer))
    }

    /// Makes the rings that threads are waiting for. Near the disk's reserve they have to do with fewer.
    pub fn supply(&mut self, pool: &Pool, tape: &TapeFile) -> io::Result<()> {
        for kind in RingKind::ALL {
            let (made, words) = (&mut self.made[kind as usize], HEADER_WORDS + kind.words());
            while *made < kind.most() && pool.lacks(kind) {
                match self.file.path().map_or(Ok(()), |_| tape.check_room(words as u64 * 8)) {
                    Err(_) if kind == RingKind::Large || kind == RingKind::Small && *made > 0 => *made = kind.most(),
                    room => {
                        let (producer, consumer) =
                            ring_over(room.and_then(|()| self.file.grow(words, &tape.heartbeat))?);
                        self.current.push(consumer);
                        pool.put(kind, producer);
                        *made += 1;
                    }
                }
            }
            pool.set_exhausted(kind, *made == kind.most());
        }
        Ok(())
    }

    pub(super) fn inspect(&self, tape: &TapeFile) -> io::Result<Option<RingsMishap>> {
        if !self.file.is_whole()? || self.current.iter().any(ConsumerEnd::is_blank) {
            return Ok(Some(RingsMishap::Cut));
        }
        let is_beside_tape = self.file.path().is_none_or(|path| path == path_beside(tape.path()));
        Ok((!is_beside_tape || !self.file.has_its_name()?).then_some(RingsMishap::Gone))
    }

    /// Makes a new file beside the tape, and has all producers move to it.
    pub(super) fn renew(
        &mut self,
        mishap: RingsMishap,
        pool: &Pool,
        tape: &TapeFile,
        rate: TickRate,
    ) -> io::Result<RingsHeader> {
        self.file.remove();
        self.file = RingsFile::create(Some(tape.path()), tape.id(), rate, &tape.heartbeat)?;
        RingKind::ALL.into_iter().for_each(|kind| pool.set_exhausted(kind, false));
        self.current.iter().for_each(if mishap == RingsMishap::Cut { ConsumerEnd::blank } else { ConsumerEnd::retire });
        pool.clear();
        // The definitions ring has only copies.
        self.retired.extend(std::mem::take(&mut self.current).into_iter().skip(1));
        self.made = Default::default();
        Ok(self.file.header.clone())
    }

    /// Passes all that is published on to the transcriber. It stays in the rings until [`Self::release`].
    pub fn read(&mut self, transcriber: &mut Transcriber, queue: &DefinitionQueue, next_ticket: u64) -> io::Result<()> {
        self.retired.retain_mut(|ring| !(ring.is_alone() && (ring.is_blank() || !ring.consumer.has_words())));
        self.retired.iter().for_each(ConsumerEnd::retire);
        for ring in self.current.iter_mut().skip(1).chain(&mut self.retired).chain([&mut self.for_stall]) {
            let (mut checkpoint, mut is_whole) = (ring.checkpoint, Ok(true));
            let copy = |words: &mut Vec<u64>| {
                let start = words.len();
                ring.consumer.peek(words);
                if words.len() > start {
                    is_whole = self.file.is_whole().map(|is_whole| is_whole && !ring.is_blank());
                }
                words.truncate(if matches!(is_whole, Ok(true)) { words.len() } else { start });
            };
            match transcriber.take(&mut checkpoint, next_ticket, copy) {
                // Somebody has written to the file, or cut it and made it longer again.
                Err(_) if self.file.path().is_some() => ring.blank(),
                taken => taken.map_err(io::Error::other)?,
            }
            ring.checkpoint = is_whole.map(|_| checkpoint)?;
        }
        // Taken last, they have all that the events before them use.
        let copies = self.current.first_mut().into_iter();
        transcriber.define(&queue.take(|| copies.for_each(|ring| ring.checkpoint.tail = ring.consumer.published())));
        Ok(())
    }

    /// Those that [`Self::read`] has taken something from.
    fn moved(&mut self) -> impl Iterator<Item = &mut ConsumerEnd> {
        let all = self.current.iter_mut().chain(&mut self.retired).chain([&mut self.for_stall]);
        all.filter(|ring| !ring.is_blank() && ring.checkpoint.tail != ring.consumer.released())
    }

    pub fn has_moved(&mut self) -> bool {
        self.moved().next().is_some()
    }

    pub fn store_checkpoints(&mut self, tape_length: u64) {
        for ring in self.moved() {
            ring.checkpoint.tape_length = tape_length;
            ring.store_checkpoint();
        }
    }

    pub fn release(&mut self) {
        self.moved().for_each(|ring| ring.consumer.release_to(ring.checkpoint.tail));
    }
}

impl Drop for Rings {
    /// An idle thread may hold its ring for ever.
    fn drop(&mut self) {
        self.current.iter().chain(&self.retired).chain([&self.for_stall]).for_each(ConsumerEnd::blank);
    }
}
