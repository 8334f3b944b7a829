//! How often each method or class was called, and which calls `--method` means by a supertype.

use std::collections::BTreeMap;

use calltape_integration_tests::text;

use crate::case::{Answer, Case, Gap, Verdict};
use crate::log::Call;

pub fn check(case: &Case<'_>) -> Verdict {
    let log = case.log();
    let by_method = |call: &Call| format!("{}.{}", call.class, call.method);
    let reasons = |call: &Call| case.reasons_to_lack(call);
    match case.pick(["method", "class"]) {
        Some("class") => {
            compare(case, &case.ask(&["stats", "--by", "class"])?, log.calls.values(), |it| it.class.clone(), reasons)
        }
        _ => compare(case, &case.ask(&["stats"])?, log.calls.values(), by_method, reasons),
    }?;
    let is_plain = |call: &&Call| call.method.chars().all(char::is_alphabetic);
    let call = case.pick(log.calls.values().filter(is_plain)).unwrap();
    let receiver = call.this.as_ref().and_then(|it| log.type_named(&it.reference()?.class));
    let supertypes = receiver.into_iter().flat_map(|it| &it.supertypes).filter(|it| log.type_named(it).is_some());
    let pattern = format!("{}.{}", case.pick(supertypes).unwrap_or(&call.class), call.method);
    // Only its receiver tells whether a call is meant by another class than its own.
    let reasons =
        |call: &Call| if pattern == by_method(call) { reasons(call) } else { case.reasons_to_lack_inputs(call) };
    compare(case, &case.ask(&["stats", "--method", &pattern])?, log.calls_to(&pattern).into_iter(), by_method, reasons)
}

fn compare<'a>(
    case: &Case<'_>,
    answer: &Answer,
    calls: impl Iterator<Item = &'a Call>,
    name: impl Fn(&Call) -> String,
    reasons_to_lack: impl Fn(&Call) -> Vec<Gap>,
) -> Verdict {
    let mut truth = BTreeMap::<_, Vec<_>>::new();
    calls.for_each(|call| truth.entry(name(call)).or_default().push(call));
    let rows = answer.rows.iter().filter(|row| case.is_ours(&row["name"]));
    let shown: BTreeMap<_, _> = rows.map(|row| (text(&row["name"]), row["calls"].as_u64().unwrap() as usize)).collect();
    for (name, &count) in &shown {
        let calls = truth.get(*name).map_or(0, Vec::len);
        let may_be_fewer = truth.get(*name).into_iter().flatten().any(|it| !reasons_to_lack(it).is_empty());
        answer.demand(count == calls || count < calls && may_be_fewer, || {
            format!("{name} has {count} calls for {calls}")
        })?;
    }
    for (name, calls) in truth.iter().filter(|(name, calls)| shown.get(name.as_str()) != Some(&calls.len())) {
        let reasons: Vec<_> = calls.iter().flat_map(|call| reasons_to_lack(call)).collect();
        answer.excuse(&reasons, || format!("calls of {name}"))?;
    }
    Ok(())
}
