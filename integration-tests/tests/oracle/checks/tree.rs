//! Each call, with its caller, its arguments and its outcome.

use std::collections::HashMap;

use calltape_integration_tests::text;
use serde_json::Value as Json;

use crate::case::{Answer, Case, Verdict};
use crate::log::{Call, Serial};

pub fn ask(case: &Case<'_>, run: &str) -> Verdict<Answer> {
    let hidden = ["--hide", "org.h2,oracle.Shared"];
    let mut answer = case.ask_about(run, &[&["tree"], &hidden[..]].concat(), None, true)?;
    answer.rows.retain(|row| row.get("class").is_some_and(|class| case.is_ours(class)));
    Ok(answer)
}

/// Of a call that is not late.
pub fn serial(row: &Json) -> Serial {
    row["args"][0]["text"].as_str().filter(|_| row["late"] != true).map_or(0, |digits| digits.parse().unwrap())
}

pub fn check(case: &Case<'_>) -> Verdict {
    let (answer, log) = (ask(case, "usual")?, case.log());
    let serial = |row: &Json| case.late_serial(row).unwrap_or_else(|| serial(row));
    let serials: HashMap<_, _> = answer.rows.iter().map(|row| (text(&row["id"]), serial(row))).collect();
    for row in &answer.rows {
        let call = log.calls.get(&serial(row)).ok_or_else(|| answer.fault(format!("there was no call {row}")))?;
        let is_shown = |serial: &Serial| serials.values().any(|it| it == serial);
        let parent = log.lineage(call.serial).skip(1).map(|it| it.serial).find(is_shown);
        let shown_parent = row["parent"].as_str().and_then(|id| serials.get(id)).copied();
        let is_named = row["class"] == *call.class && row["method"] == *call.method;
        answer.demand(is_named && shown_parent == parent, || format!("call {} is not {row}", call.serial))?;
        check_values(case, &answer, row, call)?;
    }
    let shown: Vec<_> = answer.rows.iter().map(serial).collect();
    let truth: Vec<_> = log.calls.values().map(|call| (call.serial, case.reasons_to_lack_row(call))).collect();
    answer.compare(&shown, &truth, PartialEq::eq)
}

fn check_values(case: &Case<'_>, answer: &Answer, row: &Json, call: &Call) -> Verdict {
    let is_unfinished = row["outcome"] == "unfinished" && case.limits.trims;
    let outcome =
        call.outcome.iter().filter(|_| !is_unfinished).map(|_| &row[if call.has_thrown { "thrown" } else { "result" }]);
    let shown = call.this.iter().map(|_| &row["this"]).chain(row["args"].as_array().unwrap()).chain(outcome);
    let missing = if case.is_late(call) { call.this.iter().count() + call.arguments.len() } else { 0 };
    for ((name, value), shown) in call.values().zip(shown).skip(missing) {
        let value = value.within(name, case.limits);
        let is_true = shown["text"].as_str().is_some_and(|text| value.is_shown_as(text));
        answer.demand(is_true, || format!("{} shows {} for {value}", row["id"], shown["text"]))?;
    }
    Ok(())
}
