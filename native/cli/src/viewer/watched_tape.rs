//! One tape on show. It notices when its file grows or is replaced.

use std::io;
use std::time::SystemTime;

use calltape_format::{Change, Follower, Tape};
use calltape_query::tapes::TapeFile;

use super::facts::TapeFacts;

/// A longer tape is shown first, and checked for damage meanwhile.
const CHECKED_AT_ONCE_BYTES: u64 = 32 << 20;

pub struct WatchedTape {
    pub file: TapeFile,
    pub facts: TapeFacts,
    /// Nothing if the file has to be opened again in any case.
    stamp: Option<Stamp>,
    /// While its JVM writes it.
    follower: Option<Follower>,
    check: Check,
}

/// Its length and time, where those can be read.
type Stamp = Option<(u64, SystemTime)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Check {
    Due,
    Begun,
    FoundDamage,
}

impl WatchedTape {
    /// It is opened by the first [`Self::look`].
    pub fn new(file: TapeFile) -> Self {
        WatchedTape { facts: TapeFacts::new(&file), file, stamp: None, follower: None, check: Check::Due }
    }

    /// A tape that was alone gets a name for its ids when another comes, and then keeps it.
    pub fn rename(&mut self, file: TapeFile) {
        if self.file.id_prefix.is_none() {
            (self.facts.name, self.file) = (file.id_prefix.clone(), file);
        }
    }

    /// What it has become, if it has changed.
    pub fn look(&mut self) -> Option<io::Result<Tape>> {
        if let Some(mut follower) = self.follower.take()
            && let Ok(change) = follower.poll()
        {
            let grown = (change != Change::Nothing).then(|| follower.tape().clone());
            // Once it is over, its stamp is found to have changed, and it is opened like any other.
            (self.follower, self.stamp) = ((!follower.is_over()).then_some(follower), None);
            return grown.inspect(|tape| self.facts.take_from(tape)).map(Ok);
        }
        let stamp = self.file.path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
        (self.stamp.replace(stamp) != Some(stamp)).then(|| {
            self.check = Check::Due;
            self.open()
        })
    }

    pub fn open(&mut self) -> io::Result<Tape> {
        if let Some(follower) = &self.follower {
            return Ok(follower.tape().clone());
        }
        let is_trusted = self.check != Check::FoundDamage
            && self.stamp.flatten().is_some_and(|(bytes, _)| bytes > CHECKED_AT_ONCE_BYTES);
        let opened = self.file.open(!is_trusted);
        self.facts.error = opened.as_ref().err().map(ToString::to_string);
        let tape = opened?;
        let follower = (!tape.is_complete()).then(|| Follower::open(&self.file.path).ok()).flatten();
        self.follower = follower.filter(|follower| !follower.is_over());
        let tape = self.follower.as_ref().map_or(tape, |follower| follower.tape().clone());
        self.facts.take_from(&tape);
        self.facts.has_writer = self.follower.is_some();
        Ok(tape)
    }

    /// Returns true once for a tape that was opened without a check for damage.
    pub fn begin_check(&mut self) -> bool {
        let is_due = self.check == Check::Due && self.facts.complete && self.facts.bytes > CHECKED_AT_ONCE_BYTES;
        if is_due {
            self.check = Check::Begun;
        }
        is_due
    }

    /// Returns false if the file has changed since the check began.
    pub fn take_damaged(&mut self, tape: &Tape) -> bool {
        let is_current = self.check == Check::Begun;
        if is_current {
            self.check = Check::FoundDamage;
            self.facts.take_from(tape);
        }
        is_current
    }
}
