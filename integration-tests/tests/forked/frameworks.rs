//! Each test of each framework is one recording, with its own name, verdict and calls.

#[path = "frameworks_endings.rs"]
mod endings;
#[path = "frameworks_set_up.rs"]
mod set_up;

use std::collections::HashMap;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Recorded, Scenario, Tape, built, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::of(spock_has_a_test_for_each_feature_or_row),
        Scenario::of(kotest_has_its_tests_wherever_they_go_on).since(11),
        Scenario::of(cucumber_has_a_test_for_each_scenario_or_example),
        Scenario::of(archunit_has_a_test_for_each_rule),
        Scenario::of(parameterized_and_dynamic_tests_are_told_apart),
        Scenario::of(a_failed_set_up_is_a_recorded_failure),
        Scenario::of(a_parallel_run_has_each_tests_constructor),
        Scenario::of(testng_names_the_heir_and_counts_once_under_the_platform).since(11),
        Scenario::of(an_own_class_stays_own_in_a_sandbox),
    ];
    own.into_iter().chain(endings::scenarios()).chain(set_up::scenarios()).collect()
}

/// Takes folders of `build/frameworks`.
pub fn class_path(classes: &str, releases: &str) -> String {
    let jars = releases.split(' ').map(|release| built(&format!("frameworks/{release}/*")));
    let listeners = built("install/calltape/lib/calltape-junit.jar");
    [classes.to_owned(), listeners].into_iter().chain(jars).collect::<Vec<_>>().join(":")
}

pub fn launched(jdk: &Jdk, class_path: &str, main: &str, classes: &str) -> Program {
    let program = Program::launched_by(jdk, &["-cp", class_path, &format!("programs.frameworks.{main}")]);
    classes.split(' ').fold(program, Program::argument).flag("-XX:TieredStopAtLevel=1").option("tests")
}

pub fn on_platform(jdk: &Jdk, release: &str, classes: &str) -> Program {
    launched(jdk, &class_path(&built("frameworks/classes"), release), "Engines", classes)
}

pub fn in_parallel(program: Program) -> Program {
    let settings = ["enabled=true", "mode.default=concurrent", "config.strategy=fixed", "config.fixed.parallelism=4"];
    settings.iter().fold(program, |it, setting| it.flag(&format!("-Djunit.jupiter.execution.parallel.{setting}")))
}

fn title(span: &Value) -> String {
    let class = text(&span["class"]).trim_start_matches("programs.frameworks.");
    let is_class = span["kind"] == "container" && class.ends_with(text(&span["name"]));
    let parts = [class, span["within"].as_str().unwrap_or_default(), if is_class { "" } else { text(&span["name"]) }];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" > ")
}

/// Sorted: each test, and each other span that has failed or has steps, with what it gave `Cases.step` and `parse`.
fn outline(tape: &Tape) -> Vec<String> {
    let calls = tape.json("tree");
    let (mut roots, mut steps) = (HashMap::new(), HashMap::<_, String>::new());
    for call in &calls {
        let root = call["parent"].as_str().map_or(text(&call["id"]), |parent| roots[parent]);
        roots.insert(text(&call["id"]), root);
        if call["class"] == "programs.frameworks.Cases" && (call["method"] == "step" || call["method"] == "parse") {
            *steps.entry(root).or_default() += &format!(" {}", text(&call["args"][0]["text"]).trim_matches('"'));
        }
    }
    let line = |call: &Value| {
        let (span, steps) = (call.get("span").filter(|span| span.is_object())?, steps.get(text(&call["id"])));
        let is_told = span["kind"] == "test" || span["outcome"] != "passed" || steps.is_some();
        is_told.then(|| format!("{} {}:{}", title(span), text(&span["outcome"]), steps.cloned().unwrap_or_default()))
    };
    sorted(calls.iter().filter_map(line))
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Also checks that just the failures are printed and counted, and that each one's command opens it.
#[track_caller]
fn assert_outline(Recorded { process, tape }: &Recorded, expected: &[&str]) {
    assert_eq!(outline(tape), sorted(expected.iter().copied()), "{}", process.stderr);
    let failed = tape.json("list --failed");
    let lines = process.complaints();
    assert_eq!((lines.len(), &tape.info()["failed_tests"]), (failed.len(), &failed.len().into()), "{lines:#?}");
    for failure in &failed {
        let (start, end) = (title(&failure["span"]) + " failed", format!("run.tape --call {}", text(&failure["id"])));
        assert!(lines.iter().any(|line| line.starts_with(&start) && line.ends_with(&end)), "{start}: {lines:#?}");
    }
}

/// The JUnit Platform's own verdicts must be those on the tape.
#[track_caller]
fn assert_reported(program: &Program, expected: &[&str]) -> Tape {
    let recorded = program.record_alone();
    assert_outline(&recorded, expected);
    let output = recorded.process.text().to_lowercase().replace("successful", "passed");
    let spans = recorded.tape.json("list").into_iter().map(|mut recording| recording["span"].take());
    let outcomes = spans.filter(|span| span["kind"] == "test").map(|test| text(&test["outcome"]).to_owned());
    assert_eq!(sorted(outcomes), sorted(output.lines().filter_map(|line| line.strip_prefix("verdict "))));
    assert_eq!(recorded.tape.info()["unfinished_recordings"], 0);
    recorded.tape
}

fn spock_has_a_test_for_each_feature_or_row(jdk: &Jdk) {
    let expected = [
        "SpockCases > is right passed: setup 1",
        "SpockCases > is wrong failed: setup 2",
        "SpockCases > has rows [text: 3, #0] passed: setup 3",
        "SpockCases > has rows [text: 4, #1] failed: setup 4",
        "SpockCases > has hidden rows failed: setup 5 setup 6",
        "SpockCases > lacks rows failed: rows",
        "SpockCases > is timed passed: setup 8",
    ];
    let tape = assert_reported(&on_platform(jdk, "spock", "SpockCases"), &expected);
    let calls = tape.json("tree --test wrong --method $spock_feature_* --depth 1");
    assert_eq!(calls[1..3].iter().map(|call| &call["method"]).collect::<Vec<_>>(), ["parse", "verifyCondition"]);
}

fn kotest_has_its_tests_wherever_they_go_on(jdk: &Jdk) {
    let expected = [
        "KotestCases > is right passed: before 1 after",
        "KotestCases > is wrong failed: before 2 after",
        "KotestCases > outer > moves failed: before here there back after",
        "KotestCases > outer > is last passed: before last after",
        "KotestSetUpCases failed: spec",
    ];
    for release in ["kotest-5", "kotest-6"] {
        let program = on_platform(jdk, release, "KotestCases KotestSetUpCases");
        let recorded = program.flag("-Dkotest.framework.classpath.scanning.autoscan.disable=true").record_alone();
        assert_outline(&recorded, &expected);
        assert_eq!(recorded.tape.info()["unfinished_recordings"], 0);
    }
}

fn cucumber_has_a_test_for_each_scenario_or_example(jdk: &Jdk) {
    let expected = [
        "Prices > A number passed: setUp 1",
        "Prices > A table > Tea > Example #1.1 passed: setUp 2",
        "Prices > A table > Tea > Example #1.2 failed: setUp free",
    ];
    assert_reported(&on_platform(jdk, "cucumber", "CucumberCases"), &expected);
}

fn archunit_has_a_test_for_each_rule(jdk: &Jdk) {
    let expected =
        ["ArchUnitCases > KEPT passed:", "ArchUnitCases > BROKEN failed:", "ArchUnitCases > parses failed: rule"];
    assert_reported(&on_platform(jdk, "archunit", "ArchUnitCases"), &expected);
}

fn parameterized_and_dynamic_tests_are_told_apart(jdk: &Jdk) {
    let expected = [
        "JupiterCases$Names > even(String) > [1] passed: 1",
        "JupiterCases$Names > even(String) > [2] failed: even",
        "JupiterCases$Names > small(String) > [1] passed: 2",
        "JupiterCases$Names > small(String) > [2] failed: small",
        "JupiterCases$Names > shelves() > top > holds failed: top",
        "JupiterCases$Names > shelves() > low > holds failed: low",
        "JupiterCases$Names$Inner > again() > repetition 1 of 1 failed: again",
    ];
    let tape = assert_reported(&on_platform(jdk, "platform", "JupiterCases$Names"), &expected);
    let listed = tape.run("list --test low").text();
    assert!(listed.contains("Names.shelves low > holds") && !listed.contains("top"), "{listed}");
}

fn a_failed_set_up_is_a_recorded_failure(jdk: &Jdk) {
    let tape =
        assert_reported(&on_platform(jdk, "platform", "JupiterCases$SetUp"), &["JupiterCases$SetUp failed: setUp"]);
    assert_eq!(tape.info()["notes"], Value::Array(Vec::new()));
}

fn a_parallel_run_has_each_tests_constructor(jdk: &Jdk) {
    let expected = [
        "JupiterCases$Parallel > meets(TestInfo) > 1 passed: made 1",
        "JupiterCases$Parallel > meets(TestInfo) > 2 passed: made 2",
        "JupiterCases$Parallel > meets(TestInfo) > 3 passed: made 3",
        "JupiterCases$ParallelConstructor > a() failed: port",
        "JupiterCases$ParallelConstructor > b() failed: port",
        "JupiterCases$ParallelConstructor > c() failed: port",
    ];
    let program = on_platform(jdk, "platform", "JupiterCases$Parallel JupiterCases$ParallelConstructor");
    assert_reported(&in_parallel(program), &expected);
}

fn testng_names_the_heir_and_counts_once_under_the_platform(jdk: &Jdk) {
    let expected = [
        "TestNgCases$Heir > takes[0] passed: setUp 1",
        "TestNgCases$Heir > takes[1] failed: setUp row",
        "TestNgCases$OtherHeir > takes[0] passed: setUp 1",
        "TestNgCases$OtherHeir > takes[1] failed: setUp row",
    ];
    assert_reported(&on_platform(jdk, "testng-engine", "TestNgCases$Heir TestNgCases$OtherHeir"), &expected);
    for release in ["testng-6", "testng-7"] {
        let program =
            launched(jdk, &class_path(&built("frameworks/classes"), release), "TestNgCases", "Heir OtherHeir");
        assert_outline(&program.record_alone(), &expected);
    }
}

fn an_own_class_stays_own_in_a_sandbox(jdk: &Jdk) {
    let (directory, releases) = (built("frameworks/classes"), "platform testng-7");
    let in_jar = launched(jdk, &class_path("own.jar", releases), "Engines", "SandboxCases");
    Finished::of(Command::new(jdk.tool("jar")).arg("cf").arg(in_jar.path("own.jar")).args(["-C", &directory, "."]))
        .text();
    for program in [on_platform(jdk, releases, "SandboxCases"), in_jar] {
        let tape = assert_reported(&program, &["SandboxCases > loadsAgain() passed:"]);
        let is_own = |method: &str| tape.json(&format!("tree --method {method} --depth 0"))[0]["own"] == true;
        assert!(is_own("Till.run") && !is_own("NOPLoggerFactory.<init>"));
        assert_eq!(tape.json("writes Till.total").len(), 1);
    }
}
