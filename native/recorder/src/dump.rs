//! Copies what a running recorder has to an ordinary tape.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use calltape_format::{Tape, TapeHeader};

use crate::recorder::Signals;
use crate::{Recorder, retention};

/// The whole chunks of a tape. They stay readable, since a tape is only appended to or replaced by another file.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub file: Arc<File>,
    pub length: u64,
}

/// A moment that a dump is going to be about.
#[derive(Default)]
pub(crate) enum Moment {
    #[default]
    None,
    /// Its events are on the tape after this pass.
    By(u64),
    Saved(Snapshot),
}

impl Signals {
    /// Comes before `max-size` takes anything.
    pub fn save_moment(&mut self) {
        if matches!(self.moment, Moment::By(pass) if pass <= self.passes_done) {
            self.moment = self.snapshot.clone().map_or(Moment::None, Moment::Saved);
        }
    }
}

impl Recorder {
    /// Writes a closed tape with all that has been recorded up to now, but for what `keep` has discarded and what is
    /// past `max-age`. The calling thread does the work, so a slow `out` holds up nobody else.
    pub fn dump(&'static self, out: &mut impl Write) -> io::Result<()> {
        self.write_dump(self.snapshot()?, out)
    }

    /// Has the next [`Self::dump_with_moment`] show what happens now, however much is recorded until then.
    pub fn mark_moment(&self) {
        let mut signals = self.signals.lock();
        signals.moment = Moment::By(signals.passes_begun + 1);
    }

    /// Like [`Self::dump`], but it ends early if `max-size` has taken calls since the marked moment.
    pub fn dump_with_moment(&'static self, out: &mut impl Write) -> io::Result<()> {
        let now = self.snapshot();
        let moment = std::mem::take(&mut self.signals.lock().moment);
        self.write_dump(if let Moment::Saved(earlier) = moment { earlier } else { now? }, out)
    }

    fn write_dump(&self, Snapshot { file, length }: Snapshot, out: &mut impl Write) -> io::Result<()> {
        let tape = Tape::from_own_file(file, length, Vec::new()).map_err(io::Error::other)?;
        out.write_all(&TapeHeader::new(fastrand::u64(..)).to_bytes())?;
        tape.write_trimmed(&retention::bounds_of_dump(self), out)?;
        let mut end = Vec::new();
        self.ending().append(&mut end);
        out.write_all(&end).and_then(|()| out.flush())
    }

    fn snapshot(&'static self) -> io::Result<Snapshot> {
        self.undecided.sweep(self, true);
        self.await_pass().then_some(()).ok_or_else(|| io::Error::other("the disk does not answer"))?;
        self.signals.lock().snapshot.clone().ok_or_else(|| io::Error::other("the tape has been closed"))
    }
}
