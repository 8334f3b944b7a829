//! The tasks that wait to be run. One object may wait several times, and each run is then matched to the oldest hand-off.
//! Where that could be the wrong one, its runs are of unknown origin until each hand-off has had one.

use calltape_format::RecordingId;
use calltape_format::event::HandOffKind;
use calltape_jvm::Env;
use calltape_weaving::Runner;

use super::weak_table::{Key, Ticket, WeakTable};
use super::{Keeper, Link};

#[derive(Default)]
pub struct Tasks {
    /// By the object that will be run.
    pub linked: WeakTable<Link>,
    /// An entry for each run that is still to come.
    doubtful: WeakTable<Waiting>,
}

/// The recording in whose open call a task is run.
#[derive(Clone, Copy)]
pub struct Caller {
    pub trunk: RecordingId,
    /// It may be a loop that runs anybody's tasks.
    pub is_worker: bool,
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

    /// An executor may drop a task in silence, two run theirs in any order, and most timeouts are called off.
    fn may_be_taken_for(self, later: Self) -> bool {
        let is_timeout = |it: Self| !it.keeper.is_due() && it.kind != HandOffKind::Stage;
        let is_in_order = matches!(self.keeper, Keeper::Pool(_)) && self.keeper == later.keeper;
        is_timeout(self) || is_timeout(later) || self.trunk != later.trunk && !is_in_order
    }
}

/// The links that a run can be mistaken for.
#[derive(Clone, Copy, PartialEq)]
pub enum Rivals {
    All,
    /// The JDK is about to run the task. Another link may be on its way there, through an executor in front of the pool.
    Hooked,
}

impl Rivals {
    fn include(self, link: &Link) -> bool {
        self == Rivals::All || link.keeper.is_hooked()
    }
}

impl Tasks {
    pub fn is_empty(&self) -> bool {
        self.linked.is_empty() && self.doubtful.is_empty()
    }

    pub fn has(&self, env: Env<'_>, task: Key<'_>) -> bool {
        self.oldest(env, task).is_some()
    }

    pub fn awaits_future(&self, env: Env<'_>, task: Key<'_>) -> bool {
        self.oldest(env, task).is_some_and(|it| it.kind == HandOffKind::Stage)
    }

    fn oldest(&self, env: Env<'_>, task: Key<'_>) -> Option<Waiting> {
        self.oldest_doubtful(env, task).or_else(|| Some(Waiting::of(&self.linked.oldest(env, task)?.1)))
    }

    fn oldest_doubtful(&self, env: Env<'_>, task: Key<'_>) -> Option<Waiting> {
        Some((!self.doubtful.is_empty()).then(|| self.doubtful.oldest(env, task))??.1)
    }

    /// Gives up those of the task's links that cannot be told apart.
    pub fn settle(&self, env: Env<'_>, task: Key<'_>, rivals: Rivals) {
        let oldest = || self.linked.oldest_if(env, task, |it| rivals.include(it));
        let are_alike = || {
            let ((first, oldest), (last, newest)) =
                (oldest()?, self.linked.newest_if(env, task, |it| rivals.include(it))?);
            Some(first != last && Waiting::of(&oldest).may_be_taken_for(Waiting::of(&newest)))
        };
        if self.oldest_doubtful(env, task).is_some() || are_alike() == Some(true) {
            for link in std::iter::from_fn(oldest).filter_map(|(ticket, _)| self.linked.remove(env, ticket)) {
                self.doubtful.insert(env, task, Waiting::of(&link));
            }
        }
    }

    /// The link for a run. Where the JDK keeps none, somebody has filled its queue directly.
    pub fn next_link(&self, env: Env<'_>, task: Key<'_>, rivals: Rivals) -> Option<(Ticket, Link)> {
        let of_any = || (rivals != Rivals::All).then(|| self.linked.oldest(env, task))?;
        self.linked.oldest_if(env, task, |it| rivals.include(it)).or_else(of_any)
    }

    /// Counts a run off, if the task's runs are of unknown origin.
    pub fn take_doubtful(&self, env: Env<'_>, task: Key<'_>) -> bool {
        !self.doubtful.is_empty() && self.doubtful.take_oldest(env, task).is_some()
    }

    /// A pool has refused the task's newest hand-off, or dropped its oldest.
    pub fn withdraw(&self, env: Env<'_>, task: Key<'_>, is_newest: bool) {
        let found = if is_newest {
            self.linked.newest_if(env, task, |it| Rivals::Hooked.include(it))
        } else {
            self.next_link(env, task, Rivals::Hooked)
        };
        if found.and_then(|(ticket, _)| self.linked.remove(env, ticket)).is_none() {
            self.take_doubtful(env, task);
        }
    }

    /// Returns whether this trunk has waited for the callback.
    pub fn call_off(&self, env: Env<'_>, task: Key<'_>, trunk: RecordingId) -> bool {
        let linked = self.linked.oldest_if(env, task, |it| it.hand_off.trunk() == trunk);
        let doubtful =
            || (!self.doubtful.is_empty()).then(|| self.doubtful.oldest_if(env, task, |it| it.trunk == trunk))?;
        linked.and_then(|(ticket, _)| self.linked.remove(env, ticket)).is_some()
            || doubtful().and_then(|(ticket, _)| self.doubtful.remove(env, ticket)).is_some()
    }

    /// Whether all of its hand-offs came after the one that began this branch.
    pub fn is_given_after(&self, env: Env<'_>, task: Key<'_>, branch: RecordingId) -> bool {
        self.linked.oldest(env, task).is_some_and(|(_, link)| link.hand_off.branch() > branch)
    }

    /// Whether a run is its caller's own, although the object waits.
    pub fn is_called_directly(&self, env: Env<'_>, task: Key<'_>, runner: Runner, caller: Option<Caller>) -> bool {
        self.oldest(env, task).is_some_and(|waiting| match runner {
            _ if waiting.kind != HandOffKind::Task => false,
            Runner::Drainer | Runner::Source | Runner::SharedSource | Runner::Lender => false,
            Runner::Executor => waiting.keeper.is_hooked(),
            Runner::Anybody => {
                waiting.keeper.is_hooked() || caller.is_some_and(|it| it.trunk != waiting.trunk && !it.is_worker)
            }
        })
    }

    pub fn clear(&self, env: Env<'_>) {
        self.linked.clear(env);
        self.doubtful.clear(env);
    }
}
