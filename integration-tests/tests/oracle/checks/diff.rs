//! Runs with equal inputs have no difference, and a change that reaches a recorded value is found.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value as Json;

use super::tree;
use crate::case::{Answer, Case, Verdict};
use crate::generator;
use crate::limits::Limits;
use crate::log::Log;
use crate::value::Value;

pub fn check(case: &Case<'_>) -> Verdict {
    let [changed, same, usual] = &case.logs;
    assert_eq!(trace(same, &Limits::none()), trace(usual, &Limits::none()), "seed {} is not repeatable", case.seed);
    check_pair(case, "same", same)?;
    check_pair(case, "changed", changed)?;
    let [input, changed_input] = generator::inputs(case.seed);
    if input.secret != changed_input.secret
        && !case.limits.loses
        && trace(changed, case.limits) == trace(usual, case.limits)
    {
        check_secret_leaves_no_trace(case)?;
    }
    Ok(())
}

fn check_pair(case: &Case<'_>, run: &str, other: &Log) -> Verdict {
    let against = Case::label(case.seed, run);
    // H2 has counters and clocks of its own.
    let words: Vec<_> =
        ["diff", "--against", &against].into_iter().chain(case.has_database.then_some("--app")).collect();
    let answer = case.ask_about("usual", &words, None, true)?;
    let first_change = |limits: &Limits| {
        let (a, b) = (trace(case.log(), limits), trace(other, limits));
        (a != b).then(|| format!("{:?}", a.iter().zip(&b).find(|(a, b)| a != b)))
    };
    let difference = answer.rows.iter().find(|row| row["kind"] != "none");
    let mut reasons = case.reasons_to_lack_any();
    let Some(change) = first_change(&Limits::none()) else {
        return difference.map_or(Ok(()), |row| excuse_difference(case, &answer, row));
    };
    if difference.is_some() {
        return Ok(());
    }
    reasons.extend(case.limits.has_budget.then_some("loss"));
    if first_change(case.limits).is_none() {
        let each_alone = case.limits.each_on_values();
        reasons.extend(each_alone.iter().filter(|it| first_change(&it.1) != Some(change.clone())).map(|it| it.0));
    }
    answer.excuse(&reasons, || format!("the change {change}"))
}

/// Limits may take other calls from each run, or the object or thread that would explain a name in a text.
fn excuse_difference(case: &Case<'_>, answer: &Answer, row: &Json) -> Verdict {
    let mut reasons = case.reasons_to_lack_any();
    reasons.extend(row.to_string().contains("…\\\" (").then_some("cut"));
    answer.excuse(&reasons, || format!("a reason for {row}, between runs that did the same"))
}

/// If a hash of the secret were stored, the two runs would differ in it.
fn check_secret_leaves_no_trace(case: &Case<'_>) -> Verdict {
    let [usual, changed] = [tree::ask(case, "usual")?, tree::ask(case, "changed")?];
    let values = |row: &Json| {
        let events = row["events"].as_array().into_iter().flatten().map(|it| &it["value"]);
        let values: Vec<_> = ["this", "args", "result"].iter().map(|part| &row[part]).chain(events).collect();
        steady(&serde_json::to_string(&values).unwrap())
    };
    let is_cut_anywhere = case.limits.characters < Limits::of_defaults().characters;
    let differing = usual.rows.iter().map(values).zip(changed.rows.iter().map(values)).find(|(a, b)| a != b);
    usual.demand(is_cut_anywhere || differing.is_none(), || format!("a hidden value has left a trace: {differing:?}"))
}

/// Without the identities and the names of threads. An input that only looks like one has no such class or pool.
fn steady(text: &str) -> String {
    static CHANCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(s\d+\.\w+)@[0-9a-f]+|pool-\d+-thread-\d+"#).unwrap());
    static IDENTITY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""identity":"[0-9a-f]+"|@[0-9a-f]+[\[\]{(,}"]|@[0-9a-f]+ at |"size":\d+"#).unwrap()
    });
    IDENTITY.replace_all(&CHANCE.replace_all(text, "$1"), "").into_owned()
}

fn steady_value(value: &Value) -> Value {
    let all = |values: &[Value]| values.iter().map(steady_value).collect();
    let class = |it: &crate::value::Reference| crate::value::Reference { identity: String::new(), ..it.clone() };
    match value {
        Value::Text(text, _) => {
            let text = steady(text);
            Value::Text(text.clone(), text.len())
        }
        Value::List(it, items, size) => Value::List(class(it), all(items), *size),
        Value::Object(it, fields) => {
            Value::Object(class(it), fields.iter().map(|it| (it.0.clone(), steady_value(&it.1))).collect())
        }
        Value::Bare(it) => Value::Bare(class(it)),
        Value::Exception(it, message, cause) => {
            Value::Exception(class(it), message.as_deref().map(steady), steady_value(cause).into())
        }
        Value::Null | Value::Int(_) | Value::Hidden => value.clone(),
    }
}

/// All that a tape has of a run under these limits on values, but for what is chance.
fn trace(log: &Log, limits: &Limits) -> Vec<String> {
    let shown = |name: &str, value: &Value| steady_value(value).within(name, limits).to_string();
    let calls = log.calls.values().map(|call| {
        let values: Vec<_> = call.values().map(|(name, value)| shown(name, value)).collect();
        format!("{}.{} {}", call.class, call.method, values.join(" "))
    });
    let writes = log.writes.iter().filter(|_| limits.has_fields).map(|it| {
        let owner = it.object.as_ref().map_or("", |it| &it.class);
        format!("{} writes {owner} {}.{} {}", it.call, it.class, it.field, shown(&it.field, &it.value))
    });
    let catches = log.catches.iter().map(|it| format!("{} catches {}", it.call, shown("", &it.exception)));
    let executions =
        log.executions.iter().map(|it| format!("{} {:?}", it.sql, it.note.as_ref().map(|it| shown("", it))));
    calls.chain(writes).chain(catches).chain(executions).collect()
}
