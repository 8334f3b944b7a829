//! What the writer is asked for and how far it has got. Producers, the writer and the closing thread wait on it.

use calltape_format::activity::ActivityEncoder;

use crate::file::Snapshot;

#[derive(Default)]
pub(crate) struct WriterState {
    pub work_wanted: bool,
    /// Why recording stopped early.
    pub fault: Option<String>,
    pub has_ended: bool,
    /// The tape is to be removed once it is closed.
    pub is_tape_unwanted: bool,
    pub passes_begun: u64,
    pub passes_done: u64,
    /// The tape as of the last pass, until it is closed.
    pub snapshot: Option<Snapshot>,
    pub moment: MarkedMoment,
    pub tape_bytes: u64,
    pub activity: ActivityEncoder,
}

/// A moment that a dump is going to be about.
#[derive(Default)]
pub(crate) enum MarkedMoment {
    #[default]
    None,
    /// Its events are on the tape after this pass.
    By(u64),
    Saved(Snapshot),
}

impl WriterState {
    /// Comes before `max-size` takes anything.
    pub fn save_moment(&mut self) {
        if matches!(self.moment, MarkedMoment::By(pass) if pass <= self.passes_done) {
            self.moment = self.snapshot.clone().map_or(MarkedMoment::None, MarkedMoment::Saved);
        }
    }
}
