//! The trees of several tapes, on one clock.

use std::io;

use super::is_under_sender;
use crate::{Filter, Reader, Top, Tops};

/// Gives each with the index of its tape, but for those that are shown under the sender of a request.
pub struct MergedTops<'a> {
    readers: &'a [Reader],
    tops: Vec<Option<Tops<'a>>>,
    heads: Vec<Option<Top>>,
}

impl<'a> MergedTops<'a> {
    /// A tape that has no filter gives no tree.
    pub fn new(readers: &'a [Reader], filters: &[Option<Filter>]) -> io::Result<Self> {
        let heads = readers.iter().map(|_| None).collect();
        Ok(MergedTops { readers, tops: super::tops_of(readers, filters, Filter::clone)?, heads })
    }

    fn step(&mut self) -> io::Result<Option<(usize, Top)>> {
        for tape in 0..self.heads.len() {
            while self.heads[tape].is_none()
                && let Some(top) = self.tops[tape].as_mut().and_then(Tops::next).transpose()?
            {
                let recording = top.call.as_ref().map_or(top.recording.id, |call| call.id.recording);
                self.heads[tape] = (!is_under_sender(self.readers, &self.tops, (tape, recording))?).then_some(top);
            }
        }
        let first = (0..).zip(&self.heads).filter_map(|(tape, head)| Some((head.as_ref()?.unix_ns(), tape))).min();
        Ok(first.and_then(|(_, tape): (_, usize)| Some((tape, self.heads[tape].take()?))))
    }
}

impl Iterator for MergedTops<'_> {
    type Item = io::Result<(usize, Top)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().transpose()
    }
}
