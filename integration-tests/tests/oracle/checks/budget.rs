//! Under a budget, counts and recorded calls together are the whole log, each in its place.
//!
//! A late call has no serial. But it lies around the last call that the tape has counted or entered before its exit.

use std::collections::{BTreeMap, HashMap};

use calltape_integration_tests::text;
use serde_json::Value as Json;

use super::tree;
use crate::case::{Answer, Case, PastBudget, Verdict};
use crate::log::{Call, Serial};

struct Walk<'a> {
    case: &'a Case<'a>,
    answer: &'a Answer,
    children: HashMap<&'a Json, Vec<&'a Json>>,
    /// The log's, in the order entered.
    calls: Vec<&'a Call>,
    /// How many of those the tape has accounted for so far.
    reached: usize,
    writes: u64,
    counts: BTreeMap<String, u64>,
    found: PastBudget,
}

fn items(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().into_iter().flatten()
}

pub fn check(case: &Case<'_>) -> Verdict {
    if !case.limits.has_budget {
        return Ok(());
    }
    let (answer, log) = (&case.ask_about("usual", &["tree"], None, true)?, case.log());
    let found = PastBudget { counted: log.calls.keys().copied().collect(), ..PastBudget::default() };
    let (calls, children, counts) = (log.calls.values().collect(), HashMap::new(), BTreeMap::new());
    let mut walk = Walk { case, answer, children, calls, reached: 0, writes: 0, counts, found };
    answer.rows.iter().for_each(|row| walk.children.entry(&row["parent"]).or_default().push(row));
    walk.visit(&answer.rows[0], 0)?;

    let mut truth = BTreeMap::new();
    for call in walk.found.counted.iter().map(|serial| &log.calls[serial]) {
        *truth.entry(format!("{}.{}", call.class, call.method)).or_default() += 1;
    }
    answer.demand(walk.counts == truth, || format!("it counts {:?} for {truth:?}", walk.counts))?;
    let writes = if case.limits.has_fields { log.writes.len() as u64 } else { 0 };
    answer.demand(walk.writes == writes, || format!("it has or counts {} writes for {writes}", walk.writes))?;
    case.past_budget.get_or_init(|| walk.found);
    Ok(())
}

impl<'a> Walk<'a> {
    /// `depth` counts the program's calls around the row.
    fn visit(&mut self, row: &'a Json, depth: usize) -> Verdict {
        let is_ours = self.case.is_ours(&row["class"]);
        self.reached += usize::from(is_ours);
        self.take_events(row, &Json::Null);
        for child in self.children.remove(&row["id"]).unwrap_or_default() {
            self.visit(child, depth + usize::from(is_ours))?;
            self.take_events(row, &child["id"]);
        }
        if !is_ours {
            return Ok(());
        }
        let fault =
            || self.answer.fault(format!("by the end of {} it has {} calls, which is false", row["id"], self.reached));
        let serial =
            self.serial_at(depth).filter(|&it| row["late"] == true || it == tree::serial(row)).ok_or_else(fault)?;
        self.found.counted.remove(&serial);
        self.found.late.extend((row["late"] == true).then(|| (text(&row["id"]).to_owned(), serial)));
        Ok(())
    }

    /// Of the call at this depth that ends here: the last call so far lies under it, and the next does not.
    fn serial_at(&self, depth: usize) -> Option<Serial> {
        let around = |index: usize| {
            let lineage: Vec<_> = self.case.log().lineage(self.calls.get(index)?.serial).collect();
            lineage.iter().rev().nth(depth).map(|call| call.serial)
        };
        around(self.reached - 1).filter(|&serial| around(self.reached) != Some(serial))
    }

    fn take_events(&mut self, row: &Json, after: &Json) {
        let is_ours = |it: &&Json| self.case.is_ours(&it["class"]);
        for event in items(&row["events"]).filter(|event| event["after"] == *after) {
            for method in items(&event["counted"]["methods"]).filter(is_ours) {
                let (name, calls) =
                    (format!("{}.{}", text(&method["class"]), text(&method["method"])), &method["calls"]);
                *self.counts.entry(name).or_default() += calls.as_u64().unwrap();
                self.reached += calls.as_u64().unwrap() as usize;
            }
            self.writes += u64::from(event["event"] == "write" && is_ours(&event));
            self.writes +=
                items(&event["counted"]["sites"]).filter(is_ours).map(|it| it["writes"].as_u64().unwrap()).sum::<u64>();
        }
    }
}
