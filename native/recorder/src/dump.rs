//! Copies what a running recorder has to an ordinary tape.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use calltape_format::{Tape, TapeHeader, chunk};

use crate::{Recorder, retention};

/// The whole chunks of a tape. They stay readable, since a tape is only appended to or replaced by another file.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub file: Arc<File>,
    pub length: u64,
}

impl Recorder {
    /// Writes a closed tape with all that has been recorded up to now, but for what `keep` has discarded and what is
    /// past `max-age`. The calling thread does the work, so a slow `out` holds up nobody else.
    pub fn dump(&'static self, out: &mut impl Write) -> io::Result<()> {
        self.undecided.sweep(self, true);
        let Snapshot { file, length } = self.snapshot()?;
        let tape = Tape::from_own_file(file, length, Vec::new()).map_err(io::Error::other)?;
        out.write_all(&TapeHeader::new(fastrand::u64(..)).to_bytes())?;
        tape.write_trimmed(&retention::bounds_of_dump(self), out)?;
        let mut end = Vec::new();
        chunk::append_end(&mut end);
        out.write_all(&end).and_then(|()| out.flush())
    }

    /// Waits for a pass that begins after this moment.
    fn snapshot(&self) -> io::Result<Snapshot> {
        let mut signals = self.signals.lock();
        let pass = signals.passes_begun + 1;
        signals.work_wanted = true;
        self.writer_wanted.notify_one();
        self.pass_done.wait_while(&mut signals, |signals| signals.passes_done < pass && !signals.writer_done);
        signals.snapshot.clone().ok_or_else(|| io::Error::other("the tape has been closed"))
    }
}
