//! An OS thread's way into the rings.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::event::Code;
use calltape_format::ring::{Draft, MAX_RECORD_WORDS, PLAIN_EVENT_WORDS, PlainValues, RunStamp};

use crate::Recorder;
use crate::pool::{Feed, LARGE_WORDS, SMALL_WORDS};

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
        let feed = feed_for(&mut self.lease, run)?;
        feed.producer.has_room(self.draft.words()).then_some(())?;
        let (first, rest) = self.draft.event_parts(heading.code, heading.subject, heading.ticks);
        feed.producer.write_parts(first, rest);
        feed.producer.publish();
        Some(())
    }

    /// The same for an event that needs no draft.
    #[inline(always)]
    pub(crate) fn try_push<const N: usize>(
        &mut self,
        run: &RunStamp,
        values: PlainValues<N>,
        heading: impl FnOnce() -> Heading,
    ) -> Option<()> {
        let feed = feed_for(&mut self.lease, run)?;
        let slots = feed.producer.free_slots::<PLAIN_EVENT_WORDS>()?;
        let Heading { code, subject, ticks } = heading();
        feed.producer.advance(values.put_event(code, subject, ticks, |at, word| slots[at].store(word, Relaxed)));
        feed.producer.publish();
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

/// The ring in which `run` goes on. No two recorders share a ticket, so it is not an earlier recorder's.
#[inline(always)]
fn feed_for<'a>(lease: &'a mut Option<Lease>, run: &RunStamp) -> Option<&'a mut Feed> {
    let feed = lease.as_mut()?.feed.as_mut()?;
    (feed.ticket == run.ticket && feed.producer.written() < feed.wake_at).then_some(feed)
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
}
