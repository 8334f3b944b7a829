//! Each throw: where it began, how far it went, and what became of it.

use calltape_integration_tests::text;
use serde_json::Value as Json;

use crate::case::{Case, Verdict};
use crate::log::{Serial, Throw};
use crate::value::Value;

/// What H2 does within itself is not in the log, so its exceptions have only an end.
#[derive(Debug, PartialEq)]
struct Entry {
    name: String,
    origin: Option<Serial>,
    calls_left: Option<usize>,
    fate: String,
    /// A wrapped one ends in its wrapper.
    ended_in: Option<Serial>,
    wrapped_in: Option<String>,
    causes: Vec<String>,
}

fn name(exception: &Value) -> String {
    exception.reference().unwrap().to_string()
}

impl Entry {
    fn of_row(case: &Case<'_>, row: &Json) -> Self {
        let origin = case.is_ours(&row["origin"]["class"]).then(|| case.serial(&row["origin"]));
        let causes = row["causes"].as_array().unwrap().iter().filter(|_| origin.is_some());
        Entry {
            name: text(&row["name"]).to_owned(),
            origin: origin.filter(|_| !text(&row["type"]).starts_with("org.h2.")),
            calls_left: None,
            fate: text(&row["fate"]).to_owned(),
            ended_in: (row["fate"] != "wrapped").then(|| case.serial(&row["ended_in"])),
            wrapped_in: row["wrapped_in"].as_str().map(String::from),
            causes: causes.map(|it| text(&it["name"]).to_owned()).collect(),
        }
        .having_left(row["calls_left"].as_u64().unwrap() as usize - usize::from(row["fate"] == "escaped"))
    }

    fn of_throw(throw: &Throw) -> Self {
        let (fate, call) = *throw.course.last().unwrap();
        let causes = std::iter::successors(Some(&throw.exception), |it| it.cause());
        Entry {
            name: name(&throw.exception),
            origin: throw.origin,
            calls_left: None,
            fate: fate.to_owned(),
            ended_in: (fate != "wrapped").then_some(call),
            wrapped_in: throw.wrapped_in.as_ref().map(|it| it.to_string()),
            causes: causes.skip(1).map(name).collect(),
        }
        .having_left(throw.calls_left.len())
    }

    fn having_left(self, calls: usize) -> Self {
        match self.origin {
            Some(_) => Entry { calls_left: Some(calls), ..self },
            None => Entry { causes: Vec::new(), ..self },
        }
    }
}

pub fn check(case: &Case<'_>) -> Verdict {
    let answer = case.ask(if case.has_database { &["exceptions", "--app"] } else { &["exceptions"] })?;
    answer.demand_no_loss_to_budget(case)?;
    let (log, reasons) = (case.log(), case.reasons_to_lack_any());
    let is_blurred = |entry: &Entry| log.blurred.iter().any(|it| it.to_string() == entry.name);
    let shown: Vec<_> = answer.rows.iter().map(|row| Entry::of_row(case, row)).collect();
    let truth: Vec<_> = log.throws.iter().map(Entry::of_throw).collect();
    let mut missing: Vec<_> = truth.iter().collect();
    for row in &shown {
        if let Some(index) = missing.iter().position(|it| *it == row) {
            missing.remove(index);
            continue;
        }
        let may_be_part = !reasons.is_empty() || is_blurred(row);
        // A catch within H2 stands under the program's call if a limit has left H2's out.
        let is_drivers = case.limits.loses && row.origin.is_none() && row.fate == "caught" && case.has_database;
        let is_true = is_drivers || may_be_part && log.throws.iter().any(|it| is_part_of(case, row, it));
        let namesakes: Vec<_> = missing.iter().filter(|it| it.name == row.name).collect();
        answer.demand(is_true, || format!("it shows {row:?}, but there was {namesakes:?}"))?;
    }
    // However the throws of an object are told apart, they leave the same calls, and as many escape.
    let totals = |entries: &[Entry], name: &str| {
        let entries = entries.iter().filter(|it| it.name == name);
        (
            entries.clone().filter_map(|it| it.calls_left).sum::<usize>(),
            entries.filter(|it| it.fate == "escaped").count(),
        )
    };
    let is_made_up_for = |entry: &Entry| {
        is_blurred(entry)
            && shown.iter().any(|it| it.name == entry.name)
            && totals(&shown, &entry.name) == totals(&truth, &entry.name)
    };
    missing.iter().filter(|it| !is_made_up_for(it)).try_for_each(|it| answer.excuse(&reasons, || format!("{it:?}")))
}

/// Whether the row's end is one that the throw has come to at some time.
fn is_part_of(case: &Case<'_>, shown: &Entry, throw: &Throw) -> bool {
    let is_excluded = |call: &Serial| case.limits.excludes(&case.log().calls[call]);
    let is_there = |call: Serial| shown.ended_in.is_none_or(|shown| case.may_stand_in(shown, call));
    let has_come_to = |fate: &str| throw.course.iter().any(|it| it.0 == fate && is_there(it.1));
    shown.name == name(&throw.exception)
        && match shown.fate.as_str() {
            "unknown" => case.limits.loses,
            // A task's outermost recorded call is taken for its end.
            "unread" if throw.course.iter().any(|it| is_excluded(&it.1)) => true,
            "caught_unseen" => has_come_to("caught_unseen") || throw.course.iter().any(|it| is_excluded(&it.1)),
            fate => has_come_to(fate),
        }
}
