//! An OS thread's way into the rings.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::event::Code;
use calltape_format::ring::{Draft, MAX_RECORD_WORDS, PLAIN_EVENT_WORDS, PlainValues, RunStamp};

use crate::Recorder;
use crate::clock::Counter;
use crate::pool::{Feed, LARGE_WORDS, SMALL_WORDS};
use crate::ring::{Producer, claim_ahead_of};

/// Holds a ring from the thread's first event until it is dropped.
#[derive(Default)]
pub struct Lane {
    pub(crate) draft: Draft,
    lease: Option<Lease>,
}

struct Lease {
    recorder: &'static Recorder,
    /// Empty only while it is given back.
    feed: Option<Feed>,
    /// A thread that has written up to here is busy enough for a large ring.
    trade_at: u64,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(feed) = self.feed.take() {
            self.recorder.pool.give_back(feed);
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

    /// Puts the drafted event into a ring. It waits while the ring is full.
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
        record: impl Iterator<Item = u64>,
    ) {
        assert!(words <= MAX_RECORD_WORDS, "an event outgrew its budget");
        self.renew_lease(recorder);
        match &mut self.lease {
            Some(Lease { feed: Some(feed), .. }) if words <= feed.producer.capacity() / 2 => {
                push_to(feed, recorder, run, words, record);
            }
            _ => recorder.with_shared_feed(|feed| push_to(feed, recorder, run, words, record)),
        }
    }

    fn renew_lease(&mut self, recorder: &'static Recorder) {
        self.lease.take_if(|lease| !std::ptr::eq(lease.recorder, recorder));
        if !recorder.is_running() {
            return;
        }
        let wanted = match &mut self.lease {
            Some(Lease { feed: Some(feed), trade_at, .. }) => {
                if feed.producer.capacity() == LARGE_WORDS || feed.producer.written() < *trade_at {
                    return;
                }
                *trade_at = feed.producer.written() + SMALL_WORDS as u64;
                LARGE_WORDS
            }
            _ => SMALL_WORDS,
        };
        if let Some(feed) = recorder.or_fail(recorder.pool.borrow(wanted)).flatten() {
            let trade_at = feed.producer.written() + SMALL_WORDS as u64;
            self.lease = Some(Lease { recorder, feed: Some(feed), trade_at });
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
    (*ticket == run.ticket && producer.written() + words as u64 <= *quick_until).then_some((producer, *counter))
}

fn push_to(feed: &mut Feed, recorder: &Recorder, run: &mut RunStamp, words: usize, record: impl Iterator<Item = u64>) {
    if !recorder.wait_for_room(feed, RunStamp::WORDS + words) {
        return;
    }
    if feed.ticket != run.ticket {
        run.ticket = recorder.draw_ticket();
        feed.ticket = run.ticket;
        feed.producer.write(run.to_record());
    }
    feed.producer.write(record);
    recorder.publish(feed);
    // The event that crosses the mark for waking must come here.
    feed.quick_until = feed.producer.unbroken_room().min(feed.wake_at);
    feed.counter = recorder.clock.counter().filter(|_| !recorder.settings.limits_calls());
}
