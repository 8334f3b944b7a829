//! The summaries of several tapes as that of one run.

use std::cmp::Reverse;

use super::Summary;
use crate::questions::answer::keep_first;
use crate::questions::findings::{Finding, firsts_of_kinds_first};
use crate::questions::sql::Totals;
use crate::questions::varied::rank_together;
use crate::{CallBrief, Rows};

impl Summary {
    /// Takes in that of another tape. Each list keeps at most `limit` rows.
    pub fn merge(&mut self, other: Summary, limit: usize) {
        self.calls += other.calls;
        self.tests += other.tests;
        self.escaped_exceptions += other.escaped_exceptions;
        self.unread_exceptions += other.unread_exceptions;
        self.library_exceptions += other.library_exceptions;
        self.gaps.merge(other.gaps);
        self.service.merge(other.service, limit);
        add_totals(&mut self.sql, other.sql);

        let first_failure_ns = |failed: &Rows<CallBrief>| failed.rows.first().map_or(i64::MAX, |it| it.unix_ns);
        if first_failure_ns(&other.failed) < first_failure_ns(&self.failed) {
            self.trail = other.trail;
            let later = std::mem::replace(&mut self.failed, other.failed);
            self.failed.append(later);
        } else {
            self.failed.append(other.failed);
        }
        // The trail is that of the first row.
        self.failed.rows.get_mut(1..).unwrap_or_default().sort_by_key(|call| call.unix_ns);
        self.failed.rows.truncate(limit);

        self.exceptions.append(other.exceptions);
        rank_together(&mut self.exceptions.rows, limit);
        add_findings(&mut self.findings, other.findings, limit);
        self.threads.merge(other.threads, limit, |thread| Reverse(thread.calls));
        keep_first(&mut self.slowest_own, other.slowest_own, limit, |call| Reverse(call.duration_ns));
        keep_first(&mut self.slowest, other.slowest, limit, |slow| Reverse(slow.self_ns));
    }
}

/// Those of one kind and subject are one row, and the first of each kind stay first.
fn add_findings(all: &mut Rows<Finding>, others: Rows<Finding>, limit: usize) {
    all.total += others.total;
    for finding in others.rows {
        match all.rows.iter_mut().find(|it| (it.kind, &it.subject) == (finding.kind, &finding.subject)) {
            Some(known) => (known.more, all.total) = (known.more + 1 + finding.more, all.total - 1),
            None => all.rows.push(finding),
        }
    }
    all.rows = firsts_of_kinds_first(std::mem::take(&mut all.rows), |finding| finding.kind);
    all.rows.truncate(limit);
}

fn add_totals(all: &mut Totals, Totals { executions, failures, total_ns, commits, rollbacks, most_repeated }: Totals) {
    all.executions += executions;
    all.failures += failures;
    all.total_ns += total_ns;
    all.commits += commits;
    all.rollbacks += rollbacks;
    all.most_repeated = [most_repeated, all.most_repeated.take()].into_iter().flatten().max_by_key(|it| it.count);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::questions::findings::FindingKind::{self, Race, RepeatedStatement};

    fn findings(all: &[(FindingKind, &str)]) -> Rows<Finding> {
        let (text, period_ns) = (String::new, None);
        let finding = |&(kind, subject): &(_, &str)| Finding {
            kind,
            subject: subject.into(),
            text: text(),
            calls: Vec::new(),
            period_ns,
            more: 0,
        };
        Rows { rows: all.iter().map(finding).collect(), total: all.len() as u64 }
    }

    #[test]
    fn a_later_tapes_finding_of_another_kind_stays_and_an_equal_one_is_counted() {
        let mut all = findings(&[(RepeatedStatement, "a"), (RepeatedStatement, "b")]);
        add_findings(&mut all, findings(&[(Race, "c"), (RepeatedStatement, "a")]), 2);
        let rows: Vec<_> = all.rows.iter().map(|it| (it.subject.as_str(), it.more)).collect();
        assert_eq!((rows, all.total), (vec![("c", 0), ("a", 1)], 3));
    }
}
