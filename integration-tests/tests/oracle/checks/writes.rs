//! The writes to a field, by the name of the class that declares it, inherits it or hides another.

use calltape_integration_tests::text;
use serde_json::Value as Json;

use crate::case::{Case, Gap, Verdict};
use crate::log::Write;

pub fn check(case: &Case<'_>) -> Verdict {
    let log = case.log();
    let names = log.types[2..].iter().flat_map(|class| class.declarers.iter().map(move |field| (class, field)));
    let (written, unwritten): (Vec<_>, Vec<_>) =
        names.partition(|(_, (field, _))| log.writes.iter().any(|it| it.field == **field));
    for (class, (field, declarer)) in [&written, &written, &unwritten].into_iter().filter_map(|names| case.pick(names))
    {
        let is_meant = |it: &&Write| {
            (&it.class, &it.field) == (*declarer, *field)
                && it.object.as_ref().is_none_or(|object| log.is_subtype(&object.class, &class.name))
        };
        // Without an object, the tape may not know which classes inherit a static field.
        let is_known = |it: &Write| it.object.is_some() || it.class == class.name;
        let reasons = |it| reasons_to_lack(case, it).into_iter().chain((!is_known(it)).then_some("unknown_name"));
        let truth: Vec<_> = log.writes.iter().filter(is_meant).map(|it| (it, reasons(it).collect())).collect();
        let is_used = truth.iter().any(|(it, _)| is_known(it));
        let answer = case.ask_by_name(&["writes", &format!("{}.{field}", class.name)], is_used)?;
        answer.compare(&answer.rows, &truth, |row, write| is_shown_as(case, write, row))?;
    }
    Ok(())
}

pub fn reasons_to_lack(case: &Case<'_>, write: &Write) -> Vec<Gap> {
    let mut reasons = case.reasons_to_lack(&case.log().calls[&write.call]);
    reasons.extend((!case.limits.has_fields).then_some("cut"));
    reasons.extend(case.limits.has_budget.then_some("loss"));
    reasons
}

pub fn is_shown_as(case: &Case<'_>, write: &Write, row: &Json) -> bool {
    let shown = &row["write"];
    case.may_stand_in(case.serial(row), write.call)
        && shown["class"] == *write.class
        && shown["field"] == *write.field
        && shown["object"].as_str() == write.object.as_ref().map(|it| it.to_string()).as_deref()
        && write.value.within(&write.field, case.limits).is_shown_as(text(&shown["value"]))
}
