//! The slow way into a ring: getting one, waiting for room in it, and stamping a run.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::ring::RunStamp;

use super::waiting::{await_pass, await_writer};
use crate::shared::{ProducerEnd, RingKind, Shared};

/// No ring has it, so the next event of a run with this ticket takes the slow way and gets a stamp.
pub(crate) const NO_TICKET: u64 = u64::MAX;

/// Returns nothing if all rings of that kind are taken, or the writer does not answer.
pub(super) fn take(shared: &Shared, kind: RingKind) -> Option<ProducerEnd> {
    let (pool, mut ring) = (&shared.pool, None);
    if shared.is_running() && !pool.try_take(kind, &mut ring) {
        pool.queue_for(kind, || _ = await_writer(shared, |_| pool.try_take(kind, &mut ring)));
    }
    ring
}

/// Gives up a ring whose file is lost, and waits for the writer to make another file.
pub(super) fn drop_if_outdated(shared: &Shared, ring: &mut Option<ProducerEnd>) {
    if ring.take_if(|ring| !ring.is_current()).is_some() {
        await_pass(shared);
    }
}

/// For the rings that threads take turns on.
pub(super) fn renew<'a>(
    shared: &Shared,
    ring: &'a mut Option<ProducerEnd>,
    kind: RingKind,
) -> Option<&'a mut ProducerEnd> {
    drop_if_outdated(shared, ring);
    *ring = ring.take().or_else(|| take(shared, kind));
    ring.as_mut()
}

/// Returns false if recording has stopped or stalled, or the ring is of no more use.
pub(super) fn await_room(shared: &Shared, ring: &mut ProducerEnd, words: usize) -> bool {
    let mut has_room = ring.producer.has_room(words);
    if !has_room {
        await_writer(shared, |_| {
            has_room = ring.producer.has_room(words);
            has_room || !shared.is_running() || !ring.is_current()
        });
    }
    has_room && shared.is_running()
}

/// The ring has room for a stamp and the record.
pub(super) fn push(shared: &Shared, ring: &mut ProducerEnd, run: &mut RunStamp, record: impl Iterator<Item = u64>) {
    if ring.ticket != run.ticket {
        run.ticket = shared.counters.draw_ticket();
        ring.ticket = run.ticket;
        ring.producer.write(run.to_record());
    }
    ring.producer.write(record);
    publish(shared, ring);
    // The event that crosses the mark for waking must come here.
    ring.quick_until.store(ring.producer.unbroken_room().min(ring.wake_at), Relaxed);
    ring.counter = shared.clock.counter().filter(|_| !shared.settings.limits_calls());
}

/// Wakes the writer each time a quarter of the ring has been written.
pub(super) fn publish(shared: &Shared, ring: &mut ProducerEnd) {
    ring.producer.publish();
    if ring.producer.written() >= ring.wake_at {
        ring.wake_at = ring.producer.written() + ring.producer.capacity() as u64 / 4;
        shared.wake_writer(&mut shared.writer.lock());
    }
}
