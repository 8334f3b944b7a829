//! An OS thread's way into the rings.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::event::Code;
use calltape_format::ring::{Draft, MAX_RECORD_WORDS, PLAIN_EVENT_WORDS, RunStamp, plain_event};
use calltape_format::value::Scalar;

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

    /// Puts the drafted event into a ring as the next of `run`. It waits while the ring is full.
    #[inline(always)]
    pub(crate) fn push(&mut self, recorder: &'static Recorder, run: &mut RunStamp, heading: Heading) {
        if let Some(Lease { feed: Some(feed), .. }) = &mut self.lease
            && feed.ticket == run.ticket
            && feed.producer.written() < feed.wake_at
            && feed.producer.has_room(self.draft.words())
        {
            feed.producer.write(self.draft.event(heading.code, heading.subject, heading.ticks));
            feed.producer.publish();
        } else {
            self.push_slowly(recorder, run, heading);
        }
    }

    /// Puts an event of scalars straight into the ring, if that takes no waiting, no lock and no new run.
    #[inline(always)]
    pub(crate) fn try_push(
        &mut self,
        run: &RunStamp,
        heading: Heading,
        values: impl Iterator<Item = Scalar>,
    ) -> Option<()> {
        let feed = self.lease.as_mut()?.feed.as_mut()?;
        (feed.ticket == run.ticket && feed.producer.written() < feed.wake_at).then_some(())?;
        let slots = feed.producer.free_slots::<PLAIN_EVENT_WORDS>()?;
        let Heading { code, subject, ticks } = heading;
        feed.producer.advance(plain_event(code, subject, ticks, values, |at, word| slots[at].store(word, Relaxed)));
        feed.producer.publish();
        Some(())
    }

    #[inline(never)]
    fn push_slowly(&mut self, recorder: &'static Recorder, run: &mut RunStamp, heading: Heading) {
        assert!(self.draft.words() <= MAX_RECORD_WORDS, "an event outgrew its budget");
        self.renew_lease(recorder);
        match &mut self.lease {
            Some(Lease { feed: Some(feed), .. }) if self.draft.words() <= feed.producer.capacity() / 2 => {
                push_to(feed, recorder, run, &self.draft, heading);
            }
            _ => recorder.with_shared_feed(|feed| push_to(feed, recorder, run, &self.draft, heading)),
        }
    }

    fn renew_lease(&mut self, recorder: &'static Recorder) {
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

fn push_to(feed: &mut Feed, recorder: &Recorder, run: &mut RunStamp, draft: &Draft, heading: Heading) {
    if !recorder.wait_for_room(feed, RunStamp::WORDS + draft.words()) {
        return;
    }
    if feed.ticket != run.ticket {
        run.ticket = recorder.draw_ticket();
        feed.ticket = run.ticket;
        feed.producer.write(run.to_record());
    }
    feed.producer.write(draft.event(heading.code, heading.subject, heading.ticks));
    recorder.publish(feed);
}
