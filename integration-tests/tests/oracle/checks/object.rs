//! The life of an object and of an exception, in the order of time.

use std::cmp::Reverse;

use super::writes;
use crate::case::{Case, Verdict};
use crate::log::{Call, Serial, Write};
use crate::value::{Reference, Value};

#[derive(Debug)]
struct Episode<'a> {
    role: &'static str,
    call: Serial,
    write: Option<&'a Write>,
}

pub fn check(case: &Case<'_>) -> Verdict {
    let log = case.log();
    let objects = log.calls.values().filter(|it| it.method == "<init>").filter_map(|it| it.outcome.as_ref());
    let exceptions = log.throws.iter().filter(|it| it.origin.is_some()).map(|it| &it.exception);
    let chosen = [case.pick(objects), case.pick(exceptions)];
    chosen.into_iter().flatten().try_for_each(|it| check_object(case, it.reference().unwrap()))
}

fn check_object(case: &Case<'_>, object: &Reference) -> Verdict {
    let (log, is_it) = (case.log(), |value: &Value| value.reference() == Some(object));
    // An exception leaves several calls at one moment of the log, the innermost first.
    let mut truth = Vec::new();
    let mut add = |moment: usize, role, call: Serial, write: Option<_>| {
        let reasons = match write {
            Some(write) => writes::reasons_to_lack(case, write),
            None if ["receiver", "argument"].contains(&role) => case.reasons_to_lack_inputs(&log.calls[&call]),
            None => case.reasons_to_lack_row(&log.calls[&call]),
        };
        truth.push(((moment, Reverse(call)), (Episode { role, call, write }, reasons)));
    };
    for call in log.calls.values() {
        let mut roles = vec![role_in(call, is_it, true), role_in(call, is_it, !case.is_late(call))];
        roles.dedup();
        roles.into_iter().flatten().for_each(|(role, moment)| add(moment, role, call.serial, None));
    }
    for write in &log.writes {
        let role = if write.object.as_ref() == Some(object) {
            Some("written")
        } else {
            is_it(&write.value).then_some("stored")
        };
        role.into_iter().for_each(|role| add(write.moment, role, write.call, Some(write)));
    }
    log.catches.iter().filter(|it| is_it(&it.exception)).for_each(|it| add(it.moment, "caught", it.call, None));
    truth.sort_by_key(|it| it.0);
    let truth: Vec<_> = truth.into_iter().map(|it| it.1).collect();

    let mut answer = case.ask(&["object", &object.to_string()])?;
    // The log has no locals.
    answer.rows.retain(|row| case.is_ours(&row["class"]) && row["role"] != "held");
    answer.compare(&answer.rows, &truth, |row, it| {
        row["role"] == it.role
            && match it.write {
                Some(write) => writes::is_shown_as(case, write, row),
                None if it.role == "caught" => case.may_stand_in(case.serial(row), it.call),
                None => case.serial(row) == it.call,
            }
    })
}

/// A call has one row, at the moment that it first had the object.
fn role_in(call: &Call, is_it: impl Fn(&Value) -> bool, has_inputs: bool) -> Option<(&'static str, usize)> {
    let is_outcome = call.outcome.as_ref().is_some_and(&is_it);
    let roles = [
        (is_outcome && call.method == "<init>", "constructed", call.entered),
        (has_inputs && call.this.as_ref().is_some_and(&is_it), "receiver", call.entered),
        (has_inputs && call.arguments.iter().any(|it| is_it(&it.1)), "argument", call.entered),
        (is_outcome, if call.has_thrown { "thrown" } else { "returned" }, call.left),
    ];
    roles.into_iter().find(|it| it.0).map(|(_, role, moment)| (role, moment))
}
