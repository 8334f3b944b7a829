//! Calls past the budget are counted, and nothing else is lost. The oracle checks that on generated programs.

use std::collections::HashMap;

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, built, text};
use calltape_options::Allowance;
use serde_json::Value;

use crate::ahead_of_time::woven::{Workshop, printed};
use crate::frameworks::{class_path, in_parallel, launched, on_platform};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(threads_share_a_budget_and_no_count_is_lost),
        Scenario::of(threads_beyond_the_sheets_record_what_they_cannot_count),
        Scenario::of(a_loop_that_throws_is_bounded_and_a_new_kind_is_kept),
        Scenario::core(a_counted_call_still_tells_its_secrets),
        Scenario::core(a_counted_call_tells_the_secrets_within_its_values),
        Scenario::core(a_new_line_of_a_test_starts_afresh_on_all_its_threads),
        Scenario::of(each_test_keeps_the_same_calls_in_parallel),
        Scenario::of(a_block_within_a_test_is_recorded_in_full),
        Scenario::of(statements_are_whole_under_the_least_budget).since(17),
        Scenario::of(code_that_is_woven_ahead_counts_alike),
        Scenario::of(a_very_large_tape_is_told_of_the_budget).since(17),
    ]
}

/// Of a method: all its calls, and those that were only counted.
fn calls_of(tape: &Tape, method: &str) -> (u64, u64) {
    let row = tape.json(&format!("stats --method {method}")).remove(0);
    (row["calls"].as_u64().unwrap(), row["counted_calls"].as_u64().unwrap_or(0))
}

fn busy_threads(jdk: &Jdk, threads: u64, steps: u64) -> Tape {
    let program = Program::of(jdk, "limits.BusyThreads").option("budget=50");
    program.argument(&threads.to_string()).argument(&steps.to_string()).record().tape
}

fn threads_share_a_budget_and_no_count_is_lost(jdk: &Jdk) {
    assert_eq!(calls_of(&busy_threads(jdk, 8, 1_000_000), "step"), (8_000_000, 8_000_000 - 50));
}

fn threads_beyond_the_sheets_record_what_they_cannot_count(jdk: &Jdk) {
    let (all, counted) = calls_of(&busy_threads(jdk, 200, 100), "step");
    assert!(all == 20_000 && (5_000..19_000).contains(&counted), "{counted} of {all}");
}

fn a_loop_that_throws_is_bounded_and_a_new_kind_is_kept(jdk: &Jdk) {
    let tape = Program::of(jdk, "limits.HotThrows").option("budget=10").record().tape;
    assert_eq!(calls_of(&tape, "fail"), (5002, 5002 - 10 - 1000 - 2));
    let exceptions = tape.json("exceptions --limit 5000");
    assert_eq!(exceptions.len(), 10 + 1000 + 2);
    assert!(exceptions.iter().all(|it| it["origin"]["method"] == "fail"));
    assert_eq!([&exceptions[1010]["message"], &exceptions[1010]["fate"]], ["the last", "caught"]);
    assert!(tape.run("exceptions").stderr.contains("throws or catches only counted"));
}

fn a_counted_call_still_tells_its_secrets(jdk: &Jdk) {
    let tape = Program::of(jdk, "limits.CountedSecrets").option("budget=2").record().tape;
    assert_eq!([calls_of(&tape, "readPassword"), calls_of(&tape, "show")], [(50, 48), (1, 0)]);
    let tree = tape.run("tree --json").text();
    assert!(!tree.contains("canary") && tree.contains("blue"), "{tree}");
}

fn a_counted_call_tells_the_secrets_within_its_values(jdk: &Jdk) {
    let tape = Program::of(jdk, "limits.CarriedSecrets").option("budget=2").record().tape;
    assert_eq!([calls_of(&tape, "accept"), calls_of(&tape, "show")], [(1500, 1498), (1, 0)]);
    let tree = tape.run("tree").text();
    assert!(!tape.run("tree --json").text().contains("canary") && tree.contains("blue"), "{tree}");
}

fn a_new_line_of_a_test_starts_afresh_on_all_its_threads(jdk: &Jdk) {
    let tape = on_platform(jdk, "platform", "BudgetCases$Lines").record_alone().tape;
    for (test, last) in [("wrongAfterLoop", ["-7", "-49"]), ("onLongLivedThread", ["12", "144"])] {
        let calls = tape.json(&format!("tree --test {test}"));
        let square = calls.iter().rfind(|call| call["method"] == "square").unwrap();
        assert_eq!([text(&square["args"][0]["text"]), text(&square["result"]["text"])], last);
        let (all, counted) = calls_of(&tape, &format!("square --test {test}"));
        assert!(all == 5001 && counted > 4000, "{counted} of {all}");
    }
}

/// One of them also causes a static initialiser that calls the same method.
fn each_test_keeps_the_same_calls_in_parallel(jdk: &Jdk) {
    let serial = || on_platform(jdk, "platform", "BudgetCases$Many").option("budget=30");
    for program in [serial(), in_parallel(serial())] {
        let calls = program.record_alone().tape.json("tree");
        let mut kept = HashMap::<_, u64>::new();
        for call in calls.iter().filter(|call| call["method"] == "square" && call["set_up"] != true) {
            *kept.entry(text(&call["parent"])).or_default() += 1;
        }
        assert_eq!(kept.into_values().collect::<Vec<_>>(), [30; 8]);
    }
}

fn a_block_within_a_test_is_recorded_in_full(jdk: &Jdk) {
    let classes = ["frameworks/classes", "install/calltape/lib/calltape-api.jar"].map(built).join(":");
    let tape = launched(jdk, &class_path(&classes, "platform"), "Engines", "BudgetCases$Block").record_alone().tape;
    assert_eq!(calls_of(&tape, "square"), (2 * 5000, 5000 - Allowance::OF_TESTS.own));
}

fn statements_are_whole_under_the_least_budget(jdk: &Jdk) {
    let statements = |budget: &str| {
        let tape = Program::workload(jdk, "Sql").argument("1").option(budget).record_alone().tape;
        let statements = tape.json("sql").remove(0)["statements"].take();
        let outline = |statement: &Value| {
            let values: Vec<_> =
                statement["executions"].as_array().unwrap().iter().map(|it| it["values"].clone()).collect();
            (statement["caller"].clone(), statement["count"].clone(), values)
        };
        (statements.as_array().unwrap().iter().map(outline).collect::<Vec<_>>(), tape.info()["counted_calls"].as_u64())
    };
    let ((whole, none), (cut, counted)) = (statements("budget=none"), statements("budget=1"));
    assert!(whole.len() == 3 && none == Some(0) && counted > Some(100_000), "{counted:?}");
    assert_eq!(cut, whole);
}

fn code_that_is_woven_ahead_counts_alike(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    shop.take_classes("programs/classes", "programs/limits/PastBudget");
    let line = printed(&shop.weave("--out woven classes", &[]), "On the class path");
    let ahead = shop.record(&line, "-Dcalltape.budget=2", "woven.tape");
    let by_agent = Program::launched_by(jdk, &["-cp", &built("programs/classes"), "programs.limits.PastBudget"]);
    let describe = calltape_integration_tests::snapshot::describe;
    assert_eq!(describe(&ahead), describe(&by_agent.option("budget=2").record_alone()));
}

fn a_very_large_tape_is_told_of_the_budget(jdk: &Jdk) {
    let says_so = |rounds: &str| {
        let recorded = Program::workload(jdk, "Fib").argument(rounds).record_alone();
        let size = std::fs::metadata(&recorded.tape.path).unwrap().len();
        (size > 100_000_000, recorded.process.complaints().iter().any(|line| line.contains("budget=")))
    };
    assert_eq!([says_so("1"), says_so("200")], [(false, false), (true, true)]);
}
