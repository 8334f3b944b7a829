//! The tasks that wait to be run. One object may wait several times, and each run is then matched to the oldest hand-off.
//! Where that could be the wrong one, its runs are of unknown origin until each hand-off has had one.

use calltape_format::RecordingId;
use calltape_format::event::HandOffKind;
use calltape_jvm::Env;
use calltape_weaving::Runner;

use super::weak_table::{Key, WeakTable};
use super::{Keeper, Link};

#[derive(Default)]
pub struct Tasks {
    /// By the object that will be run.
    pub linked: WeakTable<Link>,
    /// An entry for each run that is still to come.
    doubtful: WeakTable<Waiting>,
}

/// What tells whether a run is that of a hand-off.
#[derive(Clone, Copy)]
struct Waiting {
    trunk: RecordingId,
    kind: HandOffKind,
    keeper: Keeper,
}

impl Waiting {
    fn of(link: &Link) -> Self {
        Waiting { trunk: link.hand_off.trunk(), kind: link.kind, keeper: link.keeper }
    }

    /// An executor may drop a task in silence, and two run theirs in any order.
    fn may_be_taken_for(self, later: Self) -> bool {
        let is_in_order = matches!(self.keeper, Keeper::Pool(_)) && self.keeper == later.keeper;
        !self.keeper.is_due() || !later.keeper.is_due() || self.trunk != later.trunk && !is_in_order
    }
}

impl Tasks {
    pub fn is_empty(&self) -> bool {
        self.linked.is_empty() && self.doubtful.is_empty()
    }

    pub fn has(&self, env: Env<'_>, task: Key<'_>) -> bool {
        self.oldest(env, task).is_some()
    }

    fn oldest(&self, env: Env<'_>, task: Key<'_>) -> Option<Waiting> {
        self.oldest_doubtful(env, task).or_else(|| Some(Waiting::of(&self.linked.oldest(env, task)?.1)))
    }

    fn oldest_doubtful(&self, env: Env<'_>, task: Key<'_>) -> Option<Waiting> {
        Some((!self.doubtful.is_empty()).then(|| self.doubtful.oldest(env, task))??.1)
    }

    /// Gives up the task's links if they cannot be told apart.
    pub fn settle(&self, env: Env<'_>, task: Key<'_>) {
        let are_alike = || {
            let ((first, oldest), (last, newest)) = (self.linked.oldest(env, task)?, self.linked.newest(env, task)?);
            Some(first != last && Waiting::of(&oldest).may_be_taken_for(Waiting::of(&newest)))
        };
        if self.oldest_doubtful(env, task).is_some() || are_alike() == Some(true) {
            while let Some(link) = self.linked.take_oldest(env, task) {
                self.doubtful.insert(env, task, Waiting::of(&link));
            }
        }
    }

    /// Counts a run off, if the task's runs are of unknown origin.
    pub fn take_doubtful(&self, env: Env<'_>, task: Key<'_>) -> bool {
        self.settle(env, task);
        !self.doubtful.is_empty() && self.doubtful.take_oldest(env, task).is_some()
    }

    /// Whether a run is its caller's own, although the object waits. `trunk` is that of the caller's work.
    pub fn is_called_directly(&self, env: Env<'_>, task: Key<'_>, runner: Runner, trunk: Option<RecordingId>) -> bool {
        self.oldest(env, task).is_some_and(|waiting| match runner {
            // The work has not left its tree, so it needs no link.
            Runner::Source => trunk == Some(waiting.trunk) && self.linked.take_oldest(env, task).is_some(),
            _ if waiting.kind != HandOffKind::Task => false,
            Runner::Drainer => false,
            Runner::Executor => waiting.keeper.is_hooked(),
            Runner::Anybody => waiting.keeper.is_hooked() || trunk.is_some_and(|trunk| trunk != waiting.trunk),
        })
    }

    pub fn clear(&self, env: Env<'_>) {
        self.linked.clear(env);
        self.doubtful.clear(env);
    }
}
