//! A transaction and its statements, as the answer has them.

use calltape_format::CallId;
use serde::Serialize;
use ts_rs::TS;

use crate::{Likeness, Ordered};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TransactionOutcome")]
pub enum Ending {
    Committed,
    RolledBack,
    /// The commit threw.
    CommitFailed,
    /// It began, and the tape has no end for it.
    Open,
    /// The tape cannot tell what became of its statements.
    Unknown,
    /// No transaction was seen to begin or end: these ran in auto-commit, or in one that lies outside the recording.
    #[default]
    None,
}

#[derive(Default, Serialize, TS)]
pub struct Transaction {
    pub outcome: Ending,
    /// Why, if the outcome is not what the call that ended it suggests.
    pub note: Option<&'static str>,
    /// The calls that began and ended it.
    pub begin: Option<String>,
    pub end: Option<String>,
    pub thread: String,
    pub test: Option<String>,
    pub statements: Vec<Statement>,
    /// Executions of further statements than one transaction lists.
    pub more_executions: u64,
    #[serde(skip)]
    pub(super) start_ns: u64,
    #[serde(skip)]
    pub(super) unix_ns: i64,
    #[serde(skip)]
    pub(crate) likeness: Likeness,
}

impl Ordered for Transaction {
    fn order(&self) -> (u8, i64) {
        (0, self.unix_ns)
    }

    fn likeness(&self) -> Likeness {
        self.likeness
    }
}

/// One text, as one own method executed it.
#[derive(Serialize, TS)]
pub struct Statement {
    pub sql: String,
    /// The nearest own method around it.
    pub caller: Option<String>,
    pub count: u64,
    pub failures: u64,
    /// Executions that a rollback to a savepoint took back.
    pub undone: u64,
    pub total_ns: u64,
    /// The first few, and the first that failed.
    pub executions: Vec<Executed>,
}

#[derive(Serialize, TS)]
pub struct Executed {
    pub id: String,
    pub caller_id: Option<String>,
    /// The line that that call was on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub caller_line: Option<u32>,
    /// It and its caller, from which the line is found for the executions that are listed.
    #[serde(skip)]
    pub(super) calls: Option<(CallId, CallId)>,
    pub values: Vec<String>,
    /// Its entries, if it is a batch.
    pub batch: u64,
    pub duration_ns: u64,
    pub thrown: Option<String>,
    pub undone: bool,
}

#[derive(Default, Serialize, TS)]
pub struct Totals {
    pub executions: u64,
    pub failures: u64,
    pub total_ns: u64,
    pub commits: u64,
    pub rollbacks: u64,
    pub most_repeated: Option<Repeated>,
}

/// A statement that one transaction ran several times.
#[derive(Serialize, TS)]
pub struct Repeated {
    pub sql: String,
    pub count: u64,
}
