//! The trees of several tapes, on one clock.
//!
//! There is no room for a decoded chunk of each tape, and no time to decode one for each tree. So a tape is read some way
//! ahead, and its trees are drawn while their chunks are at hand.

use std::collections::VecDeque;
use std::io;

use super::network::{is_under_sender, tops_of};
use crate::{Filter, ParkedTopCall, Reader, Standing, TopCall, TopCalls};

/// For all tapes together.
const AHEAD_BYTES: usize = 12 << 20;

/// Gives each with the index of its tape, but for those that are shown under the sender of a request.
pub struct MergedTopCalls<'a> {
    readers: &'a [Reader],
    tops: Vec<Option<TopCalls<'a>>>,
    /// One for each tape that may have more.
    lanes: Vec<Lane>,
    has_sequels: bool,
}

/// The next tree.
pub enum Turn {
    Drawn(Vec<u8>),
    /// With the index of its tape.
    Undrawn(usize, TopCall),
}

struct Lane {
    tape: usize,
    /// Each with its time.
    ahead: VecDeque<(i64, Ahead)>,
    /// The bytes to read ahead next. They grow, since often only the first trees are wanted.
    reach: usize,
}

/// It holds no chunk.
enum Ahead {
    Drawn(Vec<u8>),
    Undrawn(ParkedTopCall),
}

impl<'a> MergedTopCalls<'a> {
    /// A tape that has no filter gives no tree.
    pub fn new(readers: &'a [Reader], filters: &[Option<Filter>]) -> io::Result<Self> {
        let tops = tops_of(readers, filters, Filter::clone)?;
        let tapes = (0..tops.len()).filter(|&tape| tops[tape].is_some());
        let lanes = tapes.map(|tape| Lane { tape, ahead: VecDeque::new(), reach: 1 }).collect();
        Ok(MergedTopCalls { readers, tops, lanes, has_sequels: true })
    }

    pub fn without_sequels(self) -> Self {
        MergedTopCalls { has_sequels: false, ..self }
    }

    /// `draw` is offered trees before their turn, and may decline one that is large.
    pub fn next_turn<E: From<io::Error>>(
        &mut self,
        mut draw: impl FnMut(usize, &TopCall) -> Result<Option<Vec<u8>>, E>,
    ) -> Result<Option<Turn>, E> {
        if let [Lane { tape, ref ahead, .. }] = self.lanes[..]
            && ahead.is_empty()
        {
            return Ok(self.next_of(tape)?.map(|top| Turn::Undrawn(tape, top)));
        }
        for lane in 0..self.lanes.len() {
            if self.lanes[lane].ahead.is_empty() {
                self.read_ahead(lane, &mut draw)?;
            }
        }
        self.lanes.retain(|lane| !lane.ahead.is_empty());
        let Some(Lane { tape, ahead, .. }) = self.lanes.iter_mut().min_by_key(|lane| lane.ahead[0].0) else {
            return Ok(None);
        };
        Ok(Some(match ahead.pop_front().expect("it is not empty").1 {
            Ahead::Drawn(bytes) => Turn::Drawn(bytes),
            Ahead::Undrawn(top) => Turn::Undrawn(*tape, top.fetch(&self.readers[*tape])?),
        }))
    }

    /// Those that it has not given. They need no order, so it goes through one tape after the other.
    pub fn count_rest(mut self) -> io::Result<u64> {
        let mut count = 0;
        for Lane { tape, ahead, .. } in std::mem::take(&mut self.lanes) {
            count += ahead.len() as u64;
            while self.next_of(tape)?.is_some() {
                count += 1;
            }
            self.readers[tape].rest();
        }
        Ok(count)
    }

    fn read_ahead<E: From<io::Error>>(
        &mut self,
        lane: usize,
        draw: &mut impl FnMut(usize, &TopCall) -> Result<Option<Vec<u8>>, E>,
    ) -> Result<(), E> {
        let (Lane { tape, reach, .. }, mut bytes) = (&self.lanes[lane], 0);
        let (tape, reach) = (*tape, *reach);
        while bytes < reach
            && let Some(top) = self.next_of(tape)?
        {
            let (unix_ns, drawn) = (top.unix_ns(), draw(tape, &top)?);
            // The queue may have twice the room that it uses.
            bytes += 2 * size_of::<(i64, Ahead)>() + drawn.as_ref().map_or(top.recording.bytes(), Vec::capacity);
            self.lanes[lane].ahead.push_back((unix_ns, drawn.map_or_else(|| Ahead::Undrawn(top.park()), Ahead::Drawn)));
        }
        self.lanes[lane].reach = (bytes * 16).min(AHEAD_BYTES / self.lanes.len());
        Ok(())
    }

    fn next_of(&mut self, tape: usize) -> io::Result<Option<TopCall>> {
        while let Some(top) = self.tops[tape].as_mut().and_then(TopCalls::next).transpose()? {
            let recording = top.call.as_ref().map_or(top.recording.id, |call| call.id.recording);
            if (self.has_sequels || top.standing != Standing::Sequel)
                && !is_under_sender(self.readers, &self.tops, (tape, recording))?
            {
                return Ok(Some(top));
            }
        }
        Ok(None)
    }
}

/// Among many tapes this is slow, and only for the first few trees.
impl Iterator for MergedTopCalls<'_> {
    type Item = io::Result<(usize, TopCall)>;

    fn next(&mut self) -> Option<Self::Item> {
        let undrawn = |turn| match turn {
            Turn::Undrawn(tape, top) => (tape, top),
            Turn::Drawn(_) => unreachable!("whoever draws trees asks for turns"),
        };
        self.next_turn(|_, _| Ok(None)).transpose().map(|turn| turn.map(undrawn))
    }
}
