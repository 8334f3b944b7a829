//! Plays one subtree, with each linked recording in the place where it hangs.

use std::io;
use std::rc::Rc;

use super::track::Handover;
use super::{Track, Visitor};
use crate::tree::calls::End;
use crate::tree::links::Link;
use crate::tree::selection::Scope;
use crate::{Call, Reader, Recording};

struct Playback {
    track: Track,
    recording: Rc<Recording>,
    stretch: usize,
    is_before_stretch: bool,
    /// The number of the first event not to play.
    stop: u64,
}

pub(crate) fn replay(reader: &Reader, top: &Call, scope: &Scope, visitor: &mut impl Visitor) -> io::Result<()> {
    let mut open = vec![Playback {
        track: Track::before(top, reader.thread_of(top)?, scope),
        recording: Rc::clone(&top.recording),
        stretch: top.entry.stretch,
        is_before_stretch: false,
        stop: top.end.position(&top.recording).1 + u64::from(matches!(top.end, End::Exit(_))),
    }];
    while let Some(mut playback) = open.pop() {
        // An exception that a task throws is known again where its result is taken.
        let exceptions = match playback.advance(reader, scope, visitor)? {
            Some((link, handover)) => {
                let (recording, exceptions) = (reader.linked(&link)?, std::mem::take(&mut playback.track.exceptions));
                let track = Track::new(&recording.stretches[0].run, Some(handover), scope);
                let stop = recording.last().end.events;
                open.extend([playback, Playback { track, recording, stretch: 0, is_before_stretch: true, stop }]);
                exceptions
            }
            None => {
                playback.track.abandon(0, scope, visitor);
                playback.track.exceptions
            }
        };
        if let Some(next) = open.last_mut() {
            next.track.exceptions = exceptions;
        }
    }
    Ok(())
}

impl Playback {
    /// Plays to its end or to the next link, which it returns.
    fn advance(
        &mut self,
        reader: &Reader,
        scope: &Scope,
        visitor: &mut impl Visitor,
    ) -> io::Result<Option<(Link, Rc<Handover>)>> {
        loop {
            let (stretch, start) =
                (&self.recording.stretches[self.stretch], reader.start_of(&self.recording, self.stretch)?);
            let (run, events) = (&stretch.run, &start.chunk.decoded);
            if std::mem::take(&mut self.is_before_stretch) {
                self.track.reach(events, stretch.index.into(), scope, visitor);
            }
            let index = |number: u64| {
                start.index + (number.clamp(run.start.events, run.end.events) - run.start.events) as usize
            };
            let link = self.track.play_to_link(
                (events, &[]),
                &mut (index(self.track.events())..index(self.stop)),
                scope,
                visitor,
            );
            if link.is_some() || run.end.events >= self.stop {
                return Ok(link);
            }
            (self.stretch, self.is_before_stretch) = (self.stretch + 1, true);
        }
    }
}
