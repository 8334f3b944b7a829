//! Faults that a test asks for. Only the feature `fault-injection` has them.

use std::thread::sleep;
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Sabotage {
    /// Once this many recordings have begun. Its first pass may come before any.
    WriterPanicsAfter(u64),
    WriterIsSlow,
    DiskStallsWhile(fn() -> bool),
}

impl Sabotage {
    /// The writer calls it when it is about to write.
    pub(crate) fn strike(self, recordings: u64) {
        match self {
            Sabotage::WriterPanicsAfter(count) => assert!(recordings < count, "sabotaged writer"),
            Sabotage::WriterIsSlow => sleep(Duration::from_millis(20)),
            Sabotage::DiskStallsWhile(is_stalled) => {
                while is_stalled() {
                    sleep(Duration::from_millis(5));
                }
            }
        }
    }
}
