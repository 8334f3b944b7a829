//! The calls in which a text, a number or a name appears.

use std::collections::BTreeMap;

use crate::case::{Case, Gap, OPTIONAL, Verdict};
use crate::generator::{self, METHODS, NUMBERS, WORDS};
use crate::limits::Limits;
use crate::log::{Call, Serial};
use crate::value::Value;

const PARTS: [&str; 5] = ["this", "argument", "result", "exception", "write"];

pub fn check(case: &Case<'_>) -> Verdict {
    let [input, _] = generator::inputs(case.seed);
    let end_of_text = input.text.rsplit("long ").next().unwrap().to_owned();
    let inputs = [end_of_text, input.secret, input.number.to_string(), input.list.last().unwrap().clone()];
    let constants = WORDS.map(String::from).into_iter().chain(NUMBERS.map(|it| it.to_string()));
    check_value(case, &case.pick(inputs).unwrap(), &PARTS)?;
    check_value(case, &case.pick(constants).unwrap(), case.pick(PARTS.chunks(1).chain([&PARTS[..]; 3])).unwrap())?;

    let name = case.pick(METHODS).unwrap();
    let is_named = |call: &Call| format!("{}.{}", call.class, call.method).to_lowercase().contains(name);
    let calls = case.log().calls.values().filter(|call| is_named(call));
    compare(case, name, &["name"], calls.map(|call| (call.serial, case.reasons_to_lack_row(call))).collect())
}

fn check_value(case: &Case<'_>, needle: &str, parts: &[&str]) -> Verdict {
    let reasons = |call| {
        let limits = case.limits;
        let is_in = |part| parts.contains(&part) && is_hit(case, call, needle, &[part], limits);
        let is_in_outcome = is_in("result") || is_in("exception");
        let mut reasons =
            if is_in_outcome { case.reasons_to_lack_row(call) } else { case.reasons_to_lack_inputs(call) };
        reasons.extend((limits.has_budget && !is_in_outcome && is_in("write")).then_some("loss"));
        if !is_hit(case, call, needle, parts, limits) {
            let takes_some =
                |limits| hits(case, call, needle, parts, limits) < hits(case, call, needle, parts, &Limits::none());
            reasons.extend(limits.each_on_values().iter().filter(|it| takes_some(&it.1)).map(|it| it.0));
        }
        reasons
    };
    let calls = case.log().calls.values().filter(|call| is_hit(case, call, needle, parts, &Limits::none()));
    let mut truth: BTreeMap<_, _> = calls.map(|call| (call.serial, reasons(call))).collect();
    let marks: Vec<_> = parts.iter().copied().filter(|part| ["exception", "write"].contains(part)).collect();
    for call in case.log().calls.values().filter(|call| is_hit(case, call, needle, &marks, case.limits)) {
        for stand_in in case.stand_ins(call.serial) {
            truth.entry(stand_in).or_insert_with(|| vec![OPTIONAL]);
        }
    }
    compare(case, needle, parts, truth.into_iter().collect())
}

fn compare(case: &Case<'_>, needle: &str, parts: &[&str], truth: Vec<(Serial, Vec<Gap>)>) -> Verdict {
    let words = ["find", needle, "--in", &parts.join(","), "--method", &format!("s{}", case.seed)];
    let answer = case.ask_by_name(&words, !truth.is_empty())?;
    let mut shown: Vec<_> = answer.rows.iter().map(|row| case.serial(row)).collect();
    shown.sort_unstable();
    answer.compare(&shown, &truth, PartialEq::eq)
}

fn is_hit(case: &Case<'_>, call: &Call, needle: &str, parts: &[&str], limits: &Limits) -> bool {
    hits(case, call, needle, parts, limits) > 0
}

/// How many of the call's values have it.
fn hits(case: &Case<'_>, call: &Call, needle: &str, parts: &[&str], limits: &Limits) -> usize {
    let (log, needle) = (case.log(), needle.to_lowercase());
    let is_it = |value: &Value| match value {
        Value::Text(text, _) | Value::Exception(_, Some(text), _) => text.to_lowercase().contains(&needle),
        Value::Int(number) => number.to_string() == needle,
        _ => false,
    };
    let writes = log.writes.iter().filter(|it| it.call == call.serial && limits.has_fields);
    let values = (call.this.iter().map(|it| ("this", "", it)))
        .chain(call.arguments.iter().map(|(name, it)| ("argument", name.as_str(), it)))
        .chain(call.outcome.iter().map(|it| (if call.has_thrown { "exception" } else { "result" }, "", it)))
        .chain(log.catches.iter().filter(|it| it.call == call.serial).map(|it| ("exception", "", &it.exception)))
        .chain(writes.map(|it| ("write", it.field.as_str(), &it.value)));
    values.filter(|(part, name, value)| parts.contains(part) && value.within(name, limits).has(&is_it)).count()
}
