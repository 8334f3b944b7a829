//! The statements with their values, and what became of them, against the rows that the database holds.

use std::collections::BTreeMap;

use calltape_integration_tests::text;
use serde_json::Value as Json;

use crate::case::{Answer, Case, Verdict};
use crate::log::Execution;

const NOT_RECORDED: &str = "?";
/// Or more.
const URL_LENGTH: usize = 16;

fn items(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().unwrap().iter()
}

pub fn check(case: &Case<'_>) -> Verdict {
    let (answer, log) = (case.ask(&["sql"])?, case.log());
    answer.demand_no_loss_to_budget(case)?;
    // For each text: the executions, and the failures, that the answer has yet to count.
    let mut owed = BTreeMap::<&str, [i64; 2]>::new();
    for execution in &log.executions {
        let [count, failures] = owed.entry(&execution.sql).or_default();
        (*count, *failures) = (*count + 1, *failures + i64::from(execution.has_failed));
    }
    for transaction in &answer.rows {
        for statement in items(&transaction["statements"]) {
            let sql = text(&statement["sql"]);
            if !owed.contains_key(sql) && case.limits.loses && sql.starts_with('(') {
                continue;
            }
            let [count, failures] = owed.entry(sql).or_default();
            *count -= statement["count"].as_i64().unwrap();
            *failures -= statement["failures"].as_i64().unwrap();
            items(&statement["executions"]).try_for_each(|it| check_execution(case, &answer, transaction, sql, it))?;
        }
    }
    for (sql, counts) in owed.into_iter().filter(|it| it.1 != [0, 0]) {
        answer
            .demand(counts.iter().all(|it| *it >= 0), || format!("it has too many executions or failures of {sql}"))?;
        answer.excuse(case.limits.loses.then_some("loss").as_slice(), || format!("executions of {sql}"))?;
    }
    Ok(())
}

fn check_execution(case: &Case<'_>, answer: &Answer, transaction: &Json, sql: &str, shown: &Json) -> Verdict {
    let (log, loss) = (case.log(), case.limits.loses.then_some("loss"));
    let fault = |what: &str| format!("{what}: {sql} {shown}");
    let values: Vec<_> = items(&shown["values"]).map(text).collect();
    let is_it =
        |it: &&Execution| it.sql == sql && it.has_failed != shown["thrown"].is_null() && has_values(case, it, &values);
    let candidates: Vec<_> = log.executions.iter().filter(is_it).collect();
    answer.demand(!candidates.is_empty(), || fault("no execution was like this"))?;
    let is_whole = |it: &&Execution| {
        !values.contains(&NOT_RECORDED)
            && values.len() == 2 * usize::from(it.note.is_some())
            && shown["batch"] == if it.method == "executeBatch" { it.keys.len() } else { 0 }
    };
    if !candidates.iter().any(is_whole) {
        answer.excuse(loss.as_slice(), || fault("values or entries of"))?;
    }
    let outcome = text(&transaction["outcome"]);
    let is_said_to_stay =
        matches!(outcome, "committed" | "none") && shown["undone"] == false && shown["thrown"].is_null();
    let agrees = |it: &&Execution| it.keys.iter().all(|key| log.stayed.contains(key) == is_said_to_stay);
    let fault = || fault(&format!("the table belies the outcome {outcome} of"));
    match outcome {
        // The connection's URL may set auto-commit.
        "unknown" if case.limits.characters < URL_LENGTH && transaction["note"].is_string() => Ok(()),
        "unknown" => answer.excuse(loss.as_slice(), fault),
        _ if candidates.iter().any(agrees) => Ok(()),
        // These say only what the tape lacks, which is the truth unless it lacks calls.
        "none" | "open" => answer.excuse(loss.as_slice(), fault),
        _ => Err(answer.fault(fault())),
    }
}

/// A batch has those of its last entry.
fn has_values(case: &Case<'_>, execution: &Execution, shown: &[&str]) -> bool {
    let is_bound = |shown: &&str| {
        execution.keys.last().is_some_and(|key| key.to_string() == *shown)
            || execution.note.as_ref().is_some_and(|it| it.within("", case.limits).is_shown_as(shown))
    };
    shown.iter().filter(|it| **it != NOT_RECORDED).all(is_bound)
}
