//! Copies what a running recorder has to an ordinary tape.

use std::io::{self, Write};

use calltape_format::{Tape, TapeHeader};

use super::recorder::Recorder;
use crate::file::Snapshot;
use crate::produce::await_pass;
use crate::shared::MarkedMoment;
use crate::write::bounds_of_dump;

impl Recorder {
    /// Writes a closed tape with all that has been recorded up to now, but for what `keep` has discarded and what is
    /// past `max-age`. The calling thread does the work, so a slow `out` holds up nobody else.
    pub fn dump(&'static self, out: &mut impl Write) -> io::Result<()> {
        self.write_dump(self.snapshot()?, out)
    }

    /// Has the next [`Self::dump_with_moment`] show what happens now, however much is recorded until then.
    pub fn mark_moment(&self) {
        let mut writer = self.shared().writer.lock();
        writer.moment = MarkedMoment::By(writer.passes_begun + 1);
    }

    /// Like [`Self::dump`], but it ends early if `max-size` has taken calls since the marked moment.
    pub fn dump_with_moment(&'static self, out: &mut impl Write) -> io::Result<()> {
        let now = self.snapshot();
        let moment = std::mem::take(&mut self.shared().writer.lock().moment);
        self.write_dump(if let MarkedMoment::Saved(earlier) = moment { earlier } else { now? }, out)
    }

    fn write_dump(&self, Snapshot { file, length }: Snapshot, out: &mut impl Write) -> io::Result<()> {
        let tape = Tape::from_own_file(file, length, Vec::new()).map_err(io::Error::other)?;
        out.write_all(&TapeHeader::new(fastrand::u64(..)).to_bytes())?;
        tape.write_trimmed(&bounds_of_dump(self.shared()), out)?;
        let mut end = Vec::new();
        self.shared().ending().append(&mut end);
        out.write_all(&end).and_then(|()| out.flush())
    }

    fn snapshot(&'static self) -> io::Result<Snapshot> {
        self.holders.sweep_thoroughly(&self.intake);
        await_pass(self.shared()).then_some(()).ok_or_else(|| io::Error::other("the disk does not answer"))?;
        self.shared().writer.lock().snapshot.clone().ok_or_else(|| io::Error::other("the tape has been closed"))
    }
}
