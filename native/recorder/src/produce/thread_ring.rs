//! An OS thread's way into the rings.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::event::Code;
use calltape_format::ring::{Draft, MAX_RECORD_WORDS, PLAIN_EVENT_WORDS, PlainValues, RunStamp};

use super::intake::Intake;
use super::rings;
use super::waiting::await_pass;
use crate::clock::Counter;
use crate::ring::{Producer, claim_ahead_of};
use crate::shared::{ProducerEnd, RingKind, SMALL_WORDS, Shared};

/// Holds a ring from the thread's first event until it is dropped.
#[derive(Default)]
pub struct ThreadRing {
    pub(crate) draft: Draft,
    lease: Option<Lease>,
}

struct Lease {
    shared: &'static Shared,
    /// Empty only while it is given up.
    ring: Option<ProducerEnd>,
    kind: RingKind,
    /// A thread that has written up to here is busy enough for a large ring.
    trade_at: u64,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(ring) = self.ring.take() {
            self.shared.pool.put(self.kind, ring);
        }
    }
}

/// All of an event but its values.
#[derive(Clone, Copy)]
pub(crate) struct EventHeader {
    pub code: Code,
    pub subject: u32,
    pub ticks: u64,
}

impl ThreadRing {
    pub const fn new() -> Self {
        ThreadRing { draft: Draft::new(), lease: None }
    }

    /// Puts the drafted event into the ring as the next of `run`, if that takes no waiting, no lock and no new run.
    #[inline(always)]
    pub(crate) fn try_push_draft(&mut self, run: &RunStamp, header: EventHeader) -> Option<()> {
        let (producer, _) = quick_ring(&mut self.lease, run, self.draft.words())?;
        let (first, rest) = self.draft.event_parts(header.code, header.subject, header.ticks);
        let slots = producer.next_slots().get(..first.len() + rest.len())?;
        slots.iter().zip(first).for_each(|(slot, word)| slot.store(word, Relaxed));
        slots[first.len()..].iter().zip(rest).for_each(|(slot, word)| slot.store(u64::from_le_bytes(*word), Relaxed));
        claim_ahead_of(slots);
        producer.advance(slots.len());
        producer.publish();
        Some(())
    }

    /// The same for an event that needs no draft, if no limit is set and the clock is the cycle counter.
    #[inline(always)]
    pub(crate) fn try_push<const N: usize>(
        &mut self,
        run: &RunStamp,
        code: Code,
        subject: u32,
        values: PlainValues<N>,
    ) -> Option<()> {
        let (producer, counter) = quick_ring(&mut self.lease, run, PLAIN_EVENT_WORDS)?;
        let slots: &[_; PLAIN_EVENT_WORDS] = producer.next_slots().first_chunk()?;
        producer.advance(values.put_event(code, subject, counter?.ticks(), |at, word| slots[at].store(word, Relaxed)));
        claim_ahead_of(slots);
        producer.publish();
        Some(())
    }

    /// Puts the drafted event into a ring. It waits while the ring is full, unless the disk has stalled.
    pub(crate) fn push_draft(&mut self, intake: &'static Intake, run: &mut RunStamp, header: EventHeader) {
        let draft = std::mem::take(&mut self.draft);
        self.push_record(intake, run, draft.words(), draft.event(header.code, header.subject, header.ticks));
        self.draft = draft;
    }

    pub(crate) fn push_record(
        &mut self,
        intake: &'static Intake,
        run: &mut RunStamp,
        words: usize,
        mut record: impl Iterator<Item = u64>,
    ) {
        assert!(words <= MAX_RECORD_WORDS, "an event outgrew its budget");
        let (shared, words) = (&intake.shared, RunStamp::WORDS + words);
        let mut push = |ring: &mut ProducerEnd| {
            rings::await_room(shared, ring, words).then(|| rings::push(shared, ring, run, &mut record)).is_some()
        };
        while shared.is_running() {
            self.renew_lease(shared);
            let is_pushed = match &mut self.lease {
                Some(Lease { ring: Some(ring), .. }) if words <= ring.producer.capacity() / 2 => push(ring),
                _ => rings::renew(shared, &mut intake.common_ring.lock(), RingKind::Common).is_some_and(&mut push),
            };
            if is_pushed {
                return;
            }
            if !await_pass(shared) {
                return intake.push_during_stall(run, words, record);
            }
        }
    }

    fn renew_lease(&mut self, shared: &'static Shared) {
        self.lease.take_if(|lease| !std::ptr::eq(lease.shared, shared));
        self.lease.iter_mut().for_each(|lease| rings::drop_if_outdated(shared, &mut lease.ring));
        let kind = match &mut self.lease {
            Some(Lease { ring: Some(ring), kind, trade_at, .. }) => {
                if *kind == RingKind::Large || ring.producer.written() < *trade_at {
                    return;
                }
                *trade_at = ring.producer.written() + SMALL_WORDS as u64;
                RingKind::Large
            }
            _ => RingKind::Small,
        };
        if let Some(ring) = rings::take(shared, kind) {
            let trade_at = ring.producer.written() + SMALL_WORDS as u64;
            self.lease = Some(Lease { shared, ring: Some(ring), kind, trade_at });
        }
    }
}

/// The ring in which `run` goes on, if it takes this many words quickly. No two recorders share a ticket, so it is not
/// an earlier recorder's.
#[inline(always)]
fn quick_ring<'a>(
    lease: &'a mut Option<Lease>,
    run: &RunStamp,
    words: usize,
) -> Option<(&'a mut Producer, Option<Counter>)> {
    let ProducerEnd { producer, ticket, quick_until, counter, .. } = lease.as_mut()?.ring.as_mut()?;
    (*ticket == run.ticket && producer.written() + words as u64 <= quick_until.load(Relaxed))
        .then_some((producer, *counter))
}
