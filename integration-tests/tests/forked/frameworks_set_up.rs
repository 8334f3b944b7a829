//! What runs once for many tests is on the tape, and is charged to none of them.

use calltape_integration_tests::{Jdk, Program, Scenario, built, text};
use serde_json::Value;

use super::{assert_outline, class_path, on_platform};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(a_class_is_set_up_in_a_recording_of_its_own).since(11),
        Scenario::of(static_initialisers_are_not_charged_to_the_first_test),
        Scenario::of(springs_context_is_not_charged_to_the_first_test).since(17),
    ]
}

fn a_class_is_set_up_in_a_recording_of_its_own(jdk: &Jdk) {
    let launched = |release, main: &[&str]| {
        let class_path = class_path(&built("frameworks/classes"), release);
        let program = Program::launched_by(jdk, &[&["-cp", &class_path], main].concat());
        program.flag("-XX:TieredStopAtLevel=1").option("tests")
    };
    let junit_4 = ["org.junit.runner.JUnitCore", "programs.frameworks.SetUpCases$JUnit4"];
    let testng = ["org.testng.TestNG", "-testclass", "programs.frameworks.SetUpCases$TestNg"];
    for (program, class, test) in [
        (on_platform(jdk, "platform", "SetUpCases$Jupiter"), "Jupiter", "fails() failed: made test"),
        (launched("junit-4.12", &junit_4), "JUnit4", "fails failed: made test"),
        (launched("junit-4.13", &junit_4), "JUnit4", "fails failed: made test"),
        (launched("testng-7", &testng), "TestNg", "fails failed: test"),
    ] {
        let recorded = program.record_alone();
        assert_outline(
            &recorded,
            &[&format!("SetUpCases${class} passed: once"), &format!("SetUpCases${class} > {test}")],
        );
        let once =
            text(&recorded.tape.json("find once --method Cases.step")[0]["id"]).split('.').next().unwrap().to_owned();
        let tree = recorded.tape.run("tree --failed --app").text();
        assert!(tree.lines().any(|it| it.contains("set up earlier") && it.contains(&format!(" {once}.1"))), "{tree}");
    }
}

fn static_initialisers_are_not_charged_to_the_first_test(jdk: &Jdk) {
    let tape = on_platform(jdk, "platform", "SetUpCases$Statics").option("budget=none").record_alone().tape;
    // The test, its constructor and method, the lambda, `fill(2)` with its two, and the launcher's listener. Each
    // initialiser has itself and its `fill(N)`.
    let (own, set_up) = (8, 1002 + 102 + 12);
    let tests = ["first", "second"].map(|name| tape.json(&format!("list --test Statics.{name}")).remove(0));
    let weights: Vec<_> = tests.iter().map(|it| (it["calls"].as_u64(), it["set_up_calls"].as_u64())).collect();
    assert_eq!(weights, [(Some(own), Some(set_up)), (Some(own), None)]);

    let calls = tape.calls();
    let first = calls.iter().find(|call| call["id"] == tests[0]["id"]).unwrap();
    let table = calls.iter().find(|call| text(&call["class"]).ends_with("$Table")).unwrap();
    assert_eq!((&first["set_up_ns"], &first["duration_ns"]), (&table["duration_ns"], &tests[0]["duration_ns"]));
    assert_eq!(calls.iter().filter(|call| call["set_up"] == true).count() as u64, set_up);

    let fills = |words: &str| tape.json(&format!("stats --method fill {words}"))[0]["calls"].as_u64();
    assert_eq!((fills("--test first"), fills("")), (Some(3), Some(2 * 3 + set_up - 3)));
    let says_set_up = |words: &str| tape.run(words).complaints().iter().any(|it| it.contains("in set-up are left out"));
    assert!(says_set_up("stats --method fill --test first") && !says_set_up("stats --method fill --test second"));
    for words in ["tree --test first", "tree --test first --app"] {
        let tree = tape.run(words).text();
        assert!(tree.contains("set-up SetUpCases.Table.<clinit>()") && !tree.contains("1000"), "{tree}");
    }
    let failed = tape.run("tree --test third --app").text();
    assert!(failed.contains(r#"parse(text: "size") threw"#) && !failed.contains("not counted"), "{failed}");
}

fn springs_context_is_not_charged_to_the_first_test(jdk: &Jdk) {
    let class_path = ["suite/classes", "suite/lib/*", "bugs/classes", "install/calltape/lib/calltape-junit.jar"];
    let main = ["-cp", &class_path.map(built).join(":"), "bugs.RunTests", "workloads.lending.LoanControllerTest"];
    let tape = Program::launched_by(jdk, &main)
        .flag("-XX:TieredStopAtLevel=1")
        .option("tests")
        .option("budget=none")
        .record_alone()
        .tape;
    let first = tape.json("list").into_iter().find(|it| it["span"]["kind"] == "test").unwrap();
    let rows = tape.json(&format!("tree --app --call {}", text(&first["id"])));
    let context = rows.iter().find(|row| row["method"] == "loadContextInternal").unwrap();
    let number = |value: &Value| value.as_u64().unwrap();
    assert!(number(&context["calls"]) > 10 * number(&first["calls"]), "{context}\n{first}");
    assert!(number(&context["calls"]) <= number(&first["set_up_calls"]));
    assert!(number(&context["duration_ns"]) <= number(&first["set_up_ns"]));
    assert!(rows.iter().all(|row| row["parent"] != context["id"]));
}
