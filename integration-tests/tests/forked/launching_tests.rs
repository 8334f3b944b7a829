//! Under `keep-tapes=failed`, a tape goes only when its run is known to have passed.

use calltape_integration_tests::{Jdk, Program, Scenario, assert_like, built, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(junit_4_keeps_what_fails_outside_a_test),
        Scenario::of(testng_keeps_what_fails_outside_a_test).since(11),
        Scenario::of(the_platform_keeps_what_fails_outside_a_test),
        Scenario::of(a_run_that_is_cut_short_or_unheard_keeps_its_tape).since(11),
        Scenario::core(a_jvm_that_fails_after_its_tests_keeps_its_tape),
        Scenario::of(max_size_takes_the_middle_of_a_long_test),
        Scenario::of(a_passing_run_removes_its_tape).since(11),
    ]
}

/// Takes a folder of `build/frameworks`, and the names of classes within that framework's program.
fn tests(jdk: &Jdk, release: &str, classes: &str) -> Program {
    tests_with(&built("install/calltape/lib/calltape-junit.jar"), jdk, release, classes)
}

fn tests_with(listeners: &str, jdk: &Jdk, release: &str, classes: &str) -> Program {
    let main = match release.split('-').next() {
        Some("junit") => "programs.frameworks.JUnit4Cases",
        Some("testng") => "programs.frameworks.TestNgCases",
        _ => "programs.frameworks.PlatformCases",
    };
    let class_path = [&built("frameworks/classes"), &built(&format!("frameworks/{release}/*")), listeners].join(":");
    let program = Program::launched_by(jdk, &["-cp", &class_path, main]).flag("-XX:TieredStopAtLevel=1");
    classes.split(' ').fold(program, Program::argument).option("tests").option("keep-tapes=failed")
}

/// Checks who is said to have failed, and that each printed call is a failure on the tape. Returns those calls' trees.
#[track_caller]
fn failures(program: &Program, names: &[&str]) -> Vec<String> {
    let recorded = program.record_alone();
    let lines = recorded.process.complaints();
    let patterns = names.iter().map(|name| format!("{name} failed. See: * explain */run.tape --call *"));
    assert_like(&lines.join("\n"), &patterns.collect::<Vec<_>>().join("\n"));
    let failed = recorded.tape.json("list --failed");
    let trees = lines.iter().map(|line| {
        let call = line.rsplit(' ').next().unwrap();
        assert!(failed.iter().any(|it| text(&it["id"]) == call && it["span"]["outcome"] == "failed"), "{line}");
        assert!(recorded.tape.run(&format!("explain --call {call}")).text().contains(" failed"), "{line}");
        recorded.tape.run(&format!("tree --call {call} --app")).text()
    });
    trees.collect()
}

/// Each class fails by parsing its own name.
#[track_caller]
fn assert_blamed(program: &Program, classes_and_tests: &[(&str, &str)]) {
    let names: Vec<_> = classes_and_tests.iter().map(|(class, test)| format!("*Cases${class}{test}")).collect();
    let trees = failures(program, &names.iter().map(String::as_str).collect::<Vec<_>>());
    for ((class, _), tree) in classes_and_tests.iter().zip(trees) {
        assert!(tree.contains(&format!("\"{class}\") threw")), "{class}:\n{tree}");
    }
}

fn junit_4_keeps_what_fails_outside_a_test(jdk: &Jdk) {
    for release in ["junit-4.12", "junit-4.13"] {
        for classes in ["SetUp Passing", "Passing SetUp"] {
            assert_blamed(&tests(jdk, release, classes), &[("SetUp", "")]);
        }
        let bare = tests(jdk, release, "Rule Passing TearDown Passing Initialiser").flag("-Dbare=true");
        assert_blamed(&bare, &[("Rule", ""), ("TearDown", ""), ("Initialiser", " > fine")]);

        // JUnit makes all runners before it runs any, and reports their errors in turn.
        let parameters = tests(jdk, release, "Passing Parameters");
        failures(&parameters, &["JUnit4Cases$Parameters > initializationError"]);
        let trees = parameters.tape("run.tape").run("tree --app").text();
        assert!(trees.contains(r#""Parameters") threw"#), "{trees}");
    }
}

fn testng_keeps_what_fails_outside_a_test(jdk: &Jdk) {
    for release in ["testng-7", "testng-6"] {
        for classes in ["Provider Passing", "Passing Provider"] {
            assert_blamed(&tests(jdk, release, classes), &[("Provider", " > takes")]);
        }
        let others = [
            ("LazyProvider", " > takes"),
            ("Maker", ""),
            ("Constructor", ""),
            ("SetUp", ""),
            ("TearDown", " > fine"),
            ("SuiteTearDown", ""),
            ("Listened", "*"),
        ];
        for (class, test) in others {
            assert_blamed(&tests(jdk, release, &format!("Passing {class}")), &[(class, test)]);
        }
    }
}

fn the_platform_keeps_what_fails_outside_a_test(jdk: &Jdk) {
    assert_blamed(&tests(jdk, "platform", "SetUp Passing Source"), &[("SetUp", ""), ("Source", " > takes(int)")]);
    let [tree] = failures(&tests(jdk, "platform", "Engine"), &["JUnit Jupiter"]).try_into().unwrap();
    assert!(tree.contains("Failed to close"), "{tree}");
    for (phase, name) in [("execution", "JUnit Jupiter"), ("discovery", "the test run")] {
        let setting = format!("-Djunit.platform.discovery.issue.failure.phase={phase}");
        let [tree] = failures(&tests(jdk, "platform", "Passing Missing").flag(&setting), &[name]).try_into().unwrap();
        assert!(tree.contains("DiscoveryIssueException"), "{tree}");
    }
}

#[track_caller]
fn assert_kept(program: &Program, reason: &str) {
    let recorded = program.record_alone();
    let said = recorded.process.complaints().pop().unwrap_or_default();
    assert_like(said, &format!("the tape is kept, since {reason}. See: * summary */run.tape"));
    assert_eq!(recorded.tape.info()["complete"], true);
}

fn a_run_that_is_cut_short_or_unheard_keeps_its_tape(jdk: &Jdk) {
    for release in ["junit-4.12", "testng-7", "platform"] {
        let recorded = tests(jdk, release, "Passing Exit").flag("-Dbare=true").record_alone();
        assert_like(&recorded.process.complaints().join("\n"), "*Cases$Exit failed: it ended the JVM. See: *");
        assert_eq!(recorded.tape.info()["failed_tests"], 1);
    }
    let unheard = "no test framework has reported a pass";
    assert_kept(&tests(jdk, "platform", "Passing Unheard"), unheard);
    assert_kept(&tests_with("absent.jar", jdk, "junit-4.13", "Passing"), unheard);
}

fn a_jvm_that_fails_after_its_tests_keeps_its_tape(jdk: &Jdk) {
    let ending = |how: &str| tests(jdk, "junit-4.13", "Passing").flag(&format!("-Dafterwards={how}"));
    assert_kept(&ending("exit"), "the JVM's exit status is not 0");
    assert_kept(&ending("halt"), "the JVM's exit status is not 0");
    let [tree] = failures(&ending("throw"), &["main"]).try_into().unwrap();
    assert!(tree.contains("NumberFormatException"), "{tree}");
}

fn a_passing_run_removes_its_tape(jdk: &Jdk) {
    let mut programs: Vec<_> = ["junit-4.12", "junit-4.13", "testng-6", "testng-7", "platform"]
        .map(|release| tests(jdk, release, "Passing Skipping"))
        .into();
    programs.push(tests(jdk, "junit-4.12", "Passing Skipping Ignored").flag("-Dbare=true"));
    for program in programs {
        let recorded = program.record_alone();
        recorded.process.text();
        assert_eq!((recorded.process.complaints(), recorded.tape.path.exists()), (vec![], false));
    }
}

fn max_size_takes_the_middle_of_a_long_test(jdk: &Jdk) {
    let program = tests(jdk, "platform", "Late").option("budget=none").option("max-size=8m");
    let [tree] = failures(&program, &["*Cases$Late > fails()"]).try_into().unwrap();
    assert!(tree.contains(r#""the cause")"#) && tree.contains(r#""Late") threw"#), "{tree}");

    let tape = program.tape("run.tape");
    let test = tape.json("tree --method Late.fails --depth 0").remove(0);
    let losses = test["events"].as_array().unwrap().iter().filter_map(|event| event["calls"].as_u64());
    let (dropped, kept) = (losses.sum::<u64>(), tape.json("stats --method Late.mix")[0]["calls"].as_u64().unwrap());
    assert!(dropped > 0 && dropped + kept == 1_500_000, "{dropped} dropped, {kept} kept");
    assert!(tape.path.metadata().unwrap().len() <= 8 << 20);
}
