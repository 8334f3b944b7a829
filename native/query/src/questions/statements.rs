//! JDBC statements by their text, whatever their transactions.

use std::cmp::Reverse;
use std::io;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::jdbc::Execution;
use super::sql::{Executed, each_execution};
use crate::gaps::Kind;
use crate::text::plural;
use crate::{Answer, Filter, Gaps, Reader};

const MAX_TEXTS: usize = 20_000;
const MAX_CALLERS: usize = 5;

#[derive(Serialize)]
pub struct StatementRow {
    pub sql: String,
    pub count: u64,
    pub failures: u64,
    pub total_ns: u64,
    /// The first of the own methods that were nearest around it.
    pub callers: Vec<String>,
    pub first: Executed,
}

/// Sums up any number of tapes.
#[derive(Default)]
pub struct Statements {
    by_text: FxHashMap<String, StatementRow>,
    uncounted: u64,
}

impl Statements {
    /// `only_own` leaves out the executions that have no own call around them.
    pub fn add(&mut self, reader: &Reader, filter: &Filter, only_own: bool) -> io::Result<Gaps> {
        each_execution(reader, filter, &mut |_, executed, sql, caller| {
            if caller.is_some() || !only_own {
                self.count(executed, sql.unwrap_or(Execution::default().text()), caller);
            }
            Ok(())
        })
    }

    fn count(&mut self, executed: Executed, sql: &str, caller: Option<String>) {
        if self.by_text.len() == MAX_TEXTS && !self.by_text.contains_key(sql) {
            self.uncounted += 1;
            return;
        }
        let (has_failed, duration_ns) = (executed.thrown.is_some(), executed.duration_ns);
        let new = || StatementRow {
            sql: sql.to_owned(),
            count: 0,
            failures: 0,
            total_ns: 0,
            callers: Vec::new(),
            first: executed,
        };
        let row = self.by_text.entry(sql.to_owned()).or_insert_with(new);
        (row.count, row.failures) = (row.count + 1, row.failures + u64::from(has_failed));
        row.total_ns += duration_ns;
        row.callers.extend(caller.filter(|it| row.callers.len() < MAX_CALLERS && !row.callers.contains(it)));
    }

    /// Those that failed first, and then the most frequent.
    pub fn into_answer(self, limit: usize, mut gaps: Gaps) -> Answer<StatementRow> {
        if self.uncounted > 0 {
            let text = format!("{} of further texts are not listed", plural(self.uncounted, "execution"));
            gaps.merge(Gaps::of(Kind::Rows, text));
        }
        let mut rows: Vec<_> = self.by_text.into_values().collect();
        rows.sort_by_cached_key(|row| (row.failures == 0, Reverse(row.count), row.sql.clone()));
        Answer::of(rows, limit, gaps)
    }
}
