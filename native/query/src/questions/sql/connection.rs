//! What the tape tells of one connection: whether it is in a transaction, and how that ends.

use calltape_format::RecordingId;

use super::control::Control;
use super::savepoints::Savepoints;
use super::{Ending, Transaction};
use crate::questions::jdbc::{Action, Savepoint, ServerState};

const UNDER_AUTO_COMMIT: &str = "auto-commit was on, so there was nothing to commit or roll back";
const ABORTED: &str = "a statement had failed, so PostgreSQL rolled back instead of committing";
const SETTING_UNKNOWN: &str = "the recording does not show whether auto-commit was on";
const MAY_BE_ABORTED: &str = "a statement failed, for which the database may have rolled back the rest";
const MAY_BE_COMMITTED: &str = "it changed the schema, before which many databases commit";
const SAVEPOINT_UNKNOWN: &str = "it rolled back to a savepoint that is not known";
const STEERED_UNSEEN: &str = "it was steered by SQL or by calls that cannot be followed";
const COMMIT_AFTER_LOSS: &str = "it was committed, but calls that the tape lacks may have rolled back part of it";
const ROLLBACK_AFTER_LOSS: &str = "it was rolled back, but calls that the tape lacks may have committed part of it";
const ROLLBACK_FAILED: &str = "the rollback did not succeed";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Returned,
    Threw,
    /// With an exception that may stand for more than its own statement.
    ThrewAndMayAbort,
    Unfinished,
}

/// A JDBC call on the connection.
pub(super) struct Occasion {
    pub id: String,
    /// The recording that it is in, or that its branch is under.
    pub root: Option<RecordingId>,
    pub exit: Exit,
}

/// Auto-commit may be switched between two recordings, so what one has shown is not certain in the next.
#[derive(Clone, Copy)]
struct AutoCommit {
    is_on: bool,
    root: Option<RecordingId>,
}

/// What bears on the ending of the transaction in hand.
#[derive(Default)]
struct Course {
    savepoints: Savepoints,
    /// A `BEGIN` suspends auto-commit until it ends.
    is_begun_by_sql: bool,
    may_be_aborted: bool,
    has_changed_schema: bool,
    has_unknown_savepoint: bool,
    is_steered_unseen: bool,
    /// The tape lacks calls after one of its statements.
    has_missed_calls: bool,
}

#[derive(Default)]
pub(super) struct Connection {
    pub transaction: Transaction,
    /// For the tracker to take.
    pub ended: Vec<Transaction>,
    /// When its latest call ended.
    pub used_ns: u64,
    is_postgresql: bool,
    auto_commit: Option<AutoCommit>,
    /// The tape has the call that made the present setting, so it should also have those that end transactions.
    is_steered_on_tape: bool,
    last_root: Option<RecordingId>,
    course: Course,
}

impl Connection {
    pub fn new(is_postgresql: bool) -> Self {
        Connection { is_postgresql, ..Connection::default() }
    }

    /// `list` adds an execution to the transaction that it belongs to.
    pub fn act(&mut self, action: &Action, occasion: &Occasion, list: impl FnOnce(&mut Transaction)) {
        if std::mem::replace(&mut self.last_root, occasion.root) != occasion.root {
            self.pass_to_another_recording();
        }
        match action {
            Action::Execute(execution) => self.execute(execution.sql.as_deref().and_then(Control::of), occasion, list),
            Action::Connect if self.auto_commit.is_none() => self.learn(true, occasion),
            Action::ShowAutoCommit(is_on) if !self.course.is_begun_by_sql => self.learn(*is_on, occasion),
            Action::Connect | Action::ShowAutoCommit(_) => {}
            Action::SetAutoCommit(is_on, server) => self.set_auto_commit(*is_on, *server, occasion),
            // PostgreSQL's driver refuses these under auto-commit, and the transaction goes on.
            Action::Commit(None) | Action::Rollback(None)
                if self.course.is_begun_by_sql && self.is_postgresql && occasion.exit != Exit::Returned => {}
            Action::Commit(server) => self.commit(*server, occasion),
            Action::Rollback(server) => self.roll_back(*server, occasion),
            _ if occasion.exit != Exit::Returned => self.note_failure(occasion),
            Action::SetSavepoint(it) => self.course.savepoints.set(it, &self.transaction.statements),
            Action::ReleaseSavepoint(it) => self.course.savepoints.release(it),
            Action::RollbackToSavepoint(it) => self.roll_back_to(it),
        }
    }

    /// The tape lacks calls since its latest one.
    pub fn miss_calls(&mut self) {
        self.course.has_missed_calls |= !self.transaction.statements.is_empty();
        self.auto_commit = None;
    }

    /// Calls between two recordings may have ended whatever was under way.
    fn pass_to_another_recording(&mut self) {
        if !self.is_open() {
            self.end(Ending::None, None, None);
        } else if !self.is_steered_on_tape && !self.course.is_begun_by_sql {
            self.auto_commit = None;
            self.end(Ending::Open, None, None);
        }
    }

    fn is_open(&self) -> bool {
        self.transaction.outcome == Ending::Open
    }

    /// Nothing where the tape cannot tell.
    fn is_in_transaction(&self, server: Option<ServerState>, occasion: &Occasion) -> Option<bool> {
        if self.course.is_begun_by_sql || matches!(server, Some(ServerState::Open | ServerState::Failed)) {
            return Some(true);
        }
        self.auto_commit.filter(|it| it.root == occasion.root).map(|it| !it.is_on)
    }

    fn execute(&mut self, control: Option<Control>, occasion: &Occasion, list: impl FnOnce(&mut Transaction)) {
        if control == Some(Control::Begin) && occasion.exit == Exit::Returned && !self.is_open() {
            self.begin(occasion);
            self.course.is_begun_by_sql = true;
        }
        list(&mut self.transaction);
        match control {
            Some(Control::Commit) => self.commit(None, occasion),
            Some(Control::Rollback) => self.roll_back(None, occasion),
            Some(Control::Unclear) => self.lose_track(),
            // The commit comes before the change, so also before its failure.
            Some(Control::ChangeSchema) if !self.is_postgresql => self.course.has_changed_schema = true,
            _ if occasion.exit != Exit::Returned => self.note_failure(occasion),
            Some(Control::SetSavepoint(it)) => self.course.savepoints.set(&it, &self.transaction.statements),
            Some(Control::ReleaseSavepoint(it)) => self.course.savepoints.release(&it),
            Some(Control::RollbackToSavepoint(it)) => self.roll_back_to(&it),
            Some(Control::Begin | Control::ChangeSchema) | None => {}
        }
    }

    fn note_failure(&mut self, occasion: &Occasion) {
        self.course.may_be_aborted |= occasion.exit == Exit::ThrewAndMayAbort;
    }

    fn lose_track(&mut self) {
        (self.course.is_steered_unseen, self.auto_commit) = (true, None);
    }

    /// The setting has been seen, and no call has switched it.
    fn learn(&mut self, is_on: bool, occasion: &Occasion) {
        let was_on = self.auto_commit.replace(AutoCommit { is_on, root: occasion.root }).map(|it| it.is_on);
        self.is_steered_on_tape &= was_on == Some(is_on);
        if is_on && self.is_open() {
            self.end(Ending::Unknown, Some(STEERED_UNSEEN), None);
        } else if !is_on && !self.is_open() {
            if was_on == Some(true) {
                self.end(Ending::None, None, None);
            }
            self.transaction.outcome = Ending::Open;
        }
    }

    fn set_auto_commit(&mut self, is_on: Option<bool>, server: Option<ServerState>, occasion: &Occasion) {
        let has_switched = occasion.exit == Exit::Returned;
        match is_on {
            None => return self.lose_track(),
            // Switching it on commits.
            Some(true) if self.is_open() && !self.course.is_begun_by_sql => self.commit(server, occasion),
            Some(false) if has_switched && !self.is_open() => self.begin(occasion),
            Some(false) if self.transaction.statements.is_empty() => self.transaction.begin = Some(occasion.id.clone()),
            Some(_) => {}
        }
        if let Some(is_on) = is_on.filter(|_| has_switched) {
            self.is_steered_on_tape = true;
            self.auto_commit = Some(AutoCommit { is_on, root: occasion.root });
            if is_on && !self.course.is_begun_by_sql {
                self.transaction.outcome = Ending::None;
            }
        }
    }

    fn begin(&mut self, occasion: &Occasion) {
        self.end(Ending::None, None, None);
        (self.transaction.outcome, self.transaction.begin) = (Ending::Open, Some(occasion.id.clone()));
    }

    fn commit(&mut self, server: Option<ServerState>, occasion: &Occasion) {
        let course = &self.course;
        let (ending, note) = match (self.is_in_transaction(server, occasion), occasion.exit) {
            _ if course.is_steered_unseen => (Ending::Unknown, Some(STEERED_UNSEEN)),
            (Some(false), _) => (Ending::None, Some(UNDER_AUTO_COMMIT)),
            (_, Exit::Unfinished) => (Ending::Open, None),
            (None, Exit::Threw | Exit::ThrewAndMayAbort) => (Ending::Unknown, Some(SETTING_UNKNOWN)),
            (_, Exit::Threw | Exit::ThrewAndMayAbort) => (Ending::CommitFailed, None),
            _ if server == Some(ServerState::Failed) => (Ending::RolledBack, Some(ABORTED)),
            _ if course.has_missed_calls => (Ending::Unknown, Some(COMMIT_AFTER_LOSS)),
            _ if course.may_be_aborted && server != Some(ServerState::Open) => (Ending::Unknown, Some(MAY_BE_ABORTED)),
            _ if course.has_unknown_savepoint => (Ending::Unknown, Some(SAVEPOINT_UNKNOWN)),
            // What ran stays, whether auto-commit was on or not.
            _ => (Ending::Committed, None),
        };
        self.end(ending, note, Some(occasion));
    }

    fn roll_back(&mut self, server: Option<ServerState>, occasion: &Occasion) {
        let (ending, note) = match self.is_in_transaction(server, occasion) {
            _ if self.course.is_steered_unseen => (Ending::Unknown, Some(STEERED_UNSEEN)),
            Some(false) => (Ending::None, Some(UNDER_AUTO_COMMIT)),
            _ if self.course.has_missed_calls => (Ending::Unknown, Some(ROLLBACK_AFTER_LOSS)),
            None => (Ending::Unknown, Some(SETTING_UNKNOWN)),
            Some(true) if occasion.exit != Exit::Returned => (Ending::Unknown, Some(ROLLBACK_FAILED)),
            Some(true) if self.course.has_changed_schema => (Ending::Unknown, Some(MAY_BE_COMMITTED)),
            Some(true) => (Ending::RolledBack, None),
        };
        self.end(ending, note, Some(occasion));
    }

    fn roll_back_to(&mut self, savepoint: &Savepoint) {
        let is_known = self.course.savepoints.roll_back(savepoint, &mut self.transaction.statements);
        self.course.has_unknown_savepoint |= !is_known;
        self.course.may_be_aborted = false;
    }

    fn end(&mut self, outcome: Ending, note: Option<&'static str>, occasion: Option<&Occasion>) {
        let is_off = self.auto_commit.is_some_and(|it| !it.is_on);
        let next = Transaction { outcome: if is_off { Ending::Open } else { Ending::None }, ..Transaction::default() };
        let (transaction, end) = (std::mem::replace(&mut self.transaction, next), occasion.map(|it| it.id.clone()));
        self.ended.push(Transaction { outcome, note, end, ..transaction });
        self.course = Course::default();
    }
}
