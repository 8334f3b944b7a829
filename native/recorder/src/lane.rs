//! An OS thread's way into the rings.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::event::Code;
use calltape_format::ring::{Draft, MAX_RECORD_WORDS, PLAIN_EVENT_WORDS, PlainValues, RunStamp};

use crate::Recorder;
use crate::clock::Counter;
use crate::pool::{RingKind, SMALL_WORDS};
use crate::ring::{Producer, claim_ahead_of};
use crate::ring_ends::Feed;

/// No ring has it, so the next event of a run with this ticket takes the slow way and gets a stamp.
pub(crate) const NO_TICKET: u64 = u64::MAX;

/// Holds a ring from the thread's first event until it is dropped.
#[derive(Default)]
pub struct Lane {
    pub(crate) draft: Draft,
    lease: Option<Lease>,
}

struct Lease {
    recorder: &'static Recorder,
    /// Empty only while it is given up.
    feed: Option<Feed>,
    kind: RingKind,
    /// A thread that has written up to here is busy enough for a large ring.
    trade_at: u64,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(feed) = self.feed.take() {
            self.recorder.pool.put(self.kind, feed);
        }
    }
}

/// All of an event but its values.
#[derive(Clone, Copy)]
pub(crate) struct Heading {
    pub code: Code,
    pub subject: u32,
    pub ticks: u64,
}

impl Lane {
    pub const fn new() -> Self {
        Lane { draft: Draft::new(), lease: None }
    }

    /// Puts the drafted event into the ring as the next of `run`, if that takes no waiting, no lock and no new run.
    #[inline(always)]
    pub(crate) fn try_push_draft(&mut self, run: &RunStamp, heading: Heading) -> Option<()> {
        let (producer, _) = quick_feed(&mut self.lease, run, self.draft.words())?;
        let (first, rest) = self.draft.event_parts(heading.code, heading.subject, heading.ticks);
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
        let (producer, counter) = quick_feed(&mut self.lease, run, PLAIN_EVENT_WORDS)?;
        let slots: &[_; PLAIN_EVENT_WORDS] = producer.next_slots().first_chunk()?;
        producer.advance(values.put_event(code, subject, counter?.ticks(), |at, word| slots[at].store(word, Relaxed)));
        claim_ahead_of(slots);
        producer.publish();
        Some(())
    }

    /// Puts the drafted event into a ring. It waits while the ring is full, unless the disk has stalled.
    pub(crate) fn push_draft(&mut self, recorder: &'static Recorder, run: &mut RunStamp, heading: Heading) {
        let draft = std::mem::take(&mut self.draft);
        self.push_record(recorder, run, draft.words(), draft.event(heading.code, heading.subject, heading.ticks));
        self.draft = draft;
    }

    pub(crate) fn push_record(
        &mut self,
        recorder: &'static Recorder,
        run: &mut RunStamp,
        words: usize,
        mut record: impl Iterator<Item = u64>,
    ) {
        assert!(words <= MAX_RECORD_WORDS, "an event outgrew its budget");
        let words = RunStamp::WORDS + words;
        let mut push = |feed: &mut Feed| {
            recorder.wait_for_room(feed, words).then(|| push_to(feed, recorder, run, &mut record)).is_some()
        };
        while recorder.is_running() {
            self.renew_lease(recorder);
            let is_pushed = match &mut self.lease {
                Some(Lease { feed: Some(feed), .. }) if words <= feed.producer.capacity() / 2 => push(feed),
                _ => recorder.renew(&mut recorder.shared_feed.lock(), RingKind::Shared).is_some_and(&mut push),
            };
            if is_pushed {
                return;
            }
            if !recorder.await_pass() {
                return spill(recorder, run, words, record);
            }
        }
    }

    fn renew_lease(&mut self, recorder: &'static Recorder) {
        self.lease.take_if(|lease| !std::ptr::eq(lease.recorder, recorder));
        self.lease.iter_mut().for_each(|lease| recorder.drop_if_outdated(&mut lease.feed));
        let kind = match &mut self.lease {
            Some(Lease { feed: Some(feed), kind, trade_at, .. }) => {
                if *kind == RingKind::Large || feed.producer.written() < *trade_at {
                    return;
                }
                *trade_at = feed.producer.written() + SMALL_WORDS as u64;
                RingKind::Large
            }
            _ => RingKind::Small,
        };
        if let Some(feed) = recorder.take_ring(kind) {
            let trade_at = feed.producer.written() + SMALL_WORDS as u64;
            self.lease = Some(Lease { recorder, feed: Some(feed), kind, trade_at });
        }
    }
}

/// The ring in which `run` goes on, if it takes this many words quickly. No two recorders share a ticket, so it is not
/// an earlier recorder's.
#[inline(always)]
fn quick_feed<'a>(
    lease: &'a mut Option<Lease>,
    run: &RunStamp,
    words: usize,
) -> Option<(&'a mut Producer, Option<Counter>)> {
    let Feed { producer, ticket, quick_until, counter, .. } = lease.as_mut()?.feed.as_mut()?;
    (*ticket == run.ticket && producer.written() + words as u64 <= quick_until.load(Relaxed))
        .then_some((producer, *counter))
}

/// If even the spills are full, the event is lost. The recording's next one gets a stamp, which shows the gap.
fn spill(recorder: &Recorder, run: &mut RunStamp, words: usize, record: impl Iterator<Item = u64>) {
    let mut spills = recorder.spills.lock();
    spills[0] = spills[0].take().filter(Feed::is_current).or_else(|| recorder.pool.take_if_free(RingKind::Spill));
    match spills.iter_mut().flatten().find_map(|spill| spill.producer.has_room(words).then_some(spill)) {
        Some(spill) => push_to(spill, recorder, run, record),
        None => run.ticket = NO_TICKET,
    }
}

/// The feed has room for a stamp and the record.
fn push_to(feed: &mut Feed, recorder: &Recorder, run: &mut RunStamp, record: impl Iterator<Item = u64>) {
    if feed.ticket != run.ticket {
        run.ticket = recorder.draw_ticket();
        feed.ticket = run.ticket;
        feed.producer.write(run.to_record());
    }
    feed.producer.write(record);
    recorder.publish(feed);
    // The event that crosses the mark for waking must come here.
    feed.quick_until.store(feed.producer.unbroken_room().min(feed.wake_at), Relaxed);
    feed.counter = recorder.clock.counter().filter(|_| !recorder.settings.limits_calls());
}
