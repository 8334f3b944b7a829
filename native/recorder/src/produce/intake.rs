//! The rings that belong to no thread: for definitions, for threads without a ring, and for a stall.

use calltape_format::definition::Batch;
use calltape_format::ring::{Draft, RunStamp};
use parking_lot::Mutex;

use super::rings::{self, NO_TICKET};
use super::waiting::await_pass;
use crate::shared::{ProducerEnd, RingKind, Shared};

/// Only a stall of a long time lets so much pile up.
const MAX_WAITING_DEFINITION_BYTES: usize = 64 << 20;

/// All that a producer writes to. Its locks are held while waiting for the writer, which therefore gets only `shared`.
pub(crate) struct Intake {
    /// In place, so that an event reaches the clock and the limits through no further pointer.
    pub shared: Shared,
    definitions_ring: Mutex<Option<ProducerEnd>>,
    pub(super) common_ring: Mutex<Option<ProducerEnd>>,
    /// The first is in the rings file, and the larger second in plain memory.
    stall_rings: Mutex<[Option<ProducerEnd>; 2]>,
}

impl Intake {
    pub fn new(shared: Shared, stall_ring_in_memory: ProducerEnd) -> Self {
        let stall_rings = Mutex::new([None, Some(stall_ring_in_memory)]);
        Intake { shared, definitions_ring: Mutex::new(None), common_ring: Mutex::new(None), stall_rings }
    }

    pub fn define(&self, definition: impl Into<Batch>) {
        self.push_definitions(&mut self.definitions_ring.lock(), &definition.into());
    }

    /// What `make` returns reaches the tape in the order in which it was made.
    pub(super) fn define_in_turn<T>(&self, make: impl FnOnce() -> (T, Batch)) -> T {
        let mut ring = self.definitions_ring.lock();
        let (made, batch) = make();
        self.push_definitions(&mut ring, &batch);
        made
    }

    fn push_definitions(&self, ring: &mut Option<ProducerEnd>, batch: &Batch) {
        let (shared, bytes) = (&self.shared, batch.to_bytes());
        let fits_ring = bytes.len() < RingKind::Definitions.words() * 4;
        let copy = rings::renew(shared, ring, RingKind::Definitions).filter(|_| fits_ring).and_then(|ring| {
            let record = Draft::definitions(&bytes);
            rings::await_room(shared, ring, record.len()).then_some((ring, record))
        });
        if !shared.is_running() && shared.writer.lock().has_ended {
            return;
        }
        let has_copy = copy.is_some();
        let waiting_bytes = shared.definitions.add(&bytes, || {
            if let Some((ring, record)) = copy {
                ring.producer.write(record);
                rings::publish(shared, ring);
            }
        });
        if !has_copy && !await_pass(shared) && waiting_bytes > MAX_WAITING_DEFINITION_BYTES {
            shared.fail("the disk has not answered for too long");
        }
    }

    /// If even these rings are full, the event is lost. The recording's next one gets a stamp, which shows the gap.
    pub(super) fn push_during_stall(&self, run: &mut RunStamp, words: usize, record: impl Iterator<Item = u64>) {
        let (shared, mut both) = (&self.shared, self.stall_rings.lock());
        both[0] =
            both[0].take().filter(ProducerEnd::is_current).or_else(|| shared.pool.take_if_free(RingKind::ForStall));
        match both.iter_mut().flatten().find_map(|ring| ring.producer.has_room(words).then_some(ring)) {
            Some(ring) => rings::push(shared, ring, run, record),
            None => run.ticket = NO_TICKET,
        }
    }

    /// Once the writer has ended.
    pub fn drop_rings(&self) {
        (*self.definitions_ring.lock(), *self.common_ring.lock(), *self.stall_rings.lock()) = Default::default();
    }
}
