//! `exceptions` against what programs say that they threw.

use calltape_integration_tests::{Jdk, Program, Scenario, built, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(each_throw_of_one_object_has_its_own_fate),
        Scenario::of(each_throw_of_hotspots_own_exception_counts),
        Scenario::core(what_ends_a_future_is_found_though_no_recorded_call_threw_it),
        Scenario::of(a_throw_that_a_test_expects_is_not_flagged).since(11),
    ]
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}

fn each_throw_of_one_object_has_its_own_fate(jdk: &Jdk) {
    let recorded = Program::of(jdk, "throwing.Reused").option("methods=Reused.case*").record();
    let (printed, tape) = (recorded.process.text(), recorded.clean());
    let mut found = String::new();
    for root in tape.json("list") {
        let rows = tape.json(&format!("exceptions --recording {}", root["recording"]));
        let own = rows.iter().filter(|row| row["message"] == "full");
        found += &format!("{} {}\n", text(&root["method"]), sorted(own.map(|row| text(&row["fate"]))).join(" "));
    }
    assert_eq!(found, printed);
    let escaped = tape.json("summary")[0]["escaped_exceptions"].clone();
    assert_eq!(escaped, printed.matches("escaped").count());
}

fn each_throw_of_hotspots_own_exception_counts(jdk: &Jdk) {
    let program = Program::of(jdk, "throwing.Hot").flag("-Xbatch").flag("-XX:-TieredCompilation");
    let recorded = program.option("methods=Hot.handle").record_alone();
    let (printed, tape) = (recorded.process.text(), recorded.clean());
    let summary = tape.json("summary").remove(0);
    let counts = format!("{} thrown, {} escaped", summary["exceptions"]["total"], summary["escaped_exceptions"]);
    assert_eq!(printed.trim(), format!("{counts}, reused: true"));
}

fn what_ends_a_future_is_found_though_no_recorded_call_threw_it(jdk: &Jdk) {
    let recorded = Program::of(jdk, "throwing.Periodic").option("methods=Periodic.schedule").record();
    assert_eq!(recorded.process.text(), "run 12 threw\n");
    let loss = "later runs of this periodic task are not recorded";
    let answer = recorded.tape.run("exceptions");
    assert!(answer.stderr.contains(loss), "{}", answer.stderr);
    let rows = recorded.tape.json("exceptions");
    let types = sorted(rows.iter().map(|row| text(&row["type"])));
    assert_eq!(types, ["java.lang.IllegalStateException", "java.util.NoSuchElementException"]);
    assert!(answer.text().contains("at Periodic.poll("));
    assert!(recorded.tape.run("summary").text().contains(loss));
}

/// Each message is the fate and the expectation that its test means it to have.
fn a_throw_that_a_test_expects_is_not_flagged(jdk: &Jdk) {
    for (release, suite, throws) in
        [("platform", "Platform", 10), ("junit-4.13", "JUnit4", 3), ("testng-7", "TestNg", 4)]
    {
        let jars =
            ["frameworks/classes", &format!("frameworks/{release}/*"), "install/calltape/lib/calltape-junit.jar"];
        let main = format!("programs.frameworks.ExpectingCases${suite}");
        let program = Program::launched_by(jdk, &["-cp", &jars.map(built).join(":"), &main]);
        let rows = program.flag("-XX:TieredStopAtLevel=1").option("tests").record_alone().tape.json("exceptions");
        let meant = |row: &Value| match text(&row["type"]) {
            // It keeps its message in a field of its own.
            "org.junit.AssumptionViolatedException" => Some("caught skip".to_owned()),
            _ => Some(row["message"].as_str()?.rsplit_once("meant: ")?.1.to_owned()),
        };
        let own = rows.iter().filter(|row| row["type"] != "java.lang.AssertionError");
        let (meant, found): (Vec<_>, Vec<_>) = own
            .filter_map(|row| {
                Some((meant(row)?, format!("{} {}", text(&row["fate"]), row["expected"].as_str().unwrap_or("-"))))
            })
            .unzip();
        assert_eq!((found.len(), &found), (throws, &meant), "{release}");
    }
}
