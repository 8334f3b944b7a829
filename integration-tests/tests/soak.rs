//! Against code that nobody here wrote. `./dev soak` runs these; they take too long for CI.

use std::collections::BTreeSet;
use std::fs;

use calltape_integration_tests::{Jdk, Program, Scenario, built};

fn main() {
    let scenarios = [
        Scenario::of(every_woven_class_verifies).since(25),
        Scenario::of(commons_lang_passes_the_same_tests),
        Scenario::of(commons_collections_passes_the_same_tests),
    ];
    let trials = scenarios.into_iter().flat_map(Scenario::trials).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn every_woven_class_verifies(jdk: &Jdk) {
    let jars: BTreeSet<_> = fs::read_dir(built("soak/corpus")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let (mut classes, mut failures) = (0, Vec::new());
    for jar in &jars {
        let program =
            Program::launched_by(jdk, &["-cp", &built("soak/classes"), "soak.LinkAll", jar.to_str().unwrap()]);
        // With these, every kind of probe goes into every class.
        let program =
            program.option("record-fields=**").option("record-lines=**").option("start=api").option("cache=off");
        let (plain, recorded) = (program.run_plain().text(), program.record_alone());
        let (known, woven): (BTreeSet<_>, _) = (plain.lines().collect(), recorded.process.text());
        let (unlinked, count) = woven.trim_end().rsplit_once('\n').unwrap_or(("", woven.trim_end()));
        failures.extend(unlinked.lines().filter(|line| !known.contains(line)).map(String::from));
        failures.extend(recorded.tape.problems());
        classes += count.parse::<u64>().unwrap();
    }
    assert_eq!(failures, [""; 0]);
    assert!(jars.len() >= 50);
    println!("{classes} classes of {} jars verify", jars.len());
}

fn passes_the_same_tests(jdk: &Jdk, directory: &str, package: &str) {
    let class_path = format!("{}:{}", built("soak/classes"), built(&format!("soak/{directory}/*")));
    let opened = ["lang", "lang.reflect", "util", "time", "time.chrono"]
        .map(|it| format!("--add-opens=java.base/java.{it}=ALL-UNNAMED"));
    let program = Program::launched_by(jdk, &["-cp", &class_path, "soak.RunSuite", package]).patient();
    let program = opened.iter().fold(program, |program, flag| program.flag(flag));
    let program =
        program.option(&format!("methods={package}.**.*Test.*,{package}.**.*Test.*.*")).option("max-file-size=none");
    let outcomes =
        || fs::read_to_string(program.path("outcomes")).unwrap().lines().map(String::from).collect::<BTreeSet<_>>();
    program.run_plain().text();
    let plain = outcomes();
    let mut run = program.record_alone();
    // Some of these tests overflow the stack on purpose.
    run.process.stderr = run.process.stderr.split_inclusive('\n').filter(|line| !line.contains("raise -Xss")).collect();
    let (recordings, calls) = run.clean().counts();
    let recorded = outcomes();
    assert!(plain == recorded, "{:#?}", plain.symmetric_difference(&recorded).take(50).collect::<Vec<_>>());
    let passed = plain.iter().filter(|outcome| outcome.starts_with("SUCCESSFUL")).count();
    assert!(passed > 1000 && recordings as usize >= passed);
    println!("{package}: {passed} of {} tests pass in both runs; {recordings} recordings, {calls} calls", plain.len());
}

fn commons_lang_passes_the_same_tests(jdk: &Jdk) {
    passes_the_same_tests(jdk, "lang", "org.apache.commons.lang3");
}

fn commons_collections_passes_the_same_tests(jdk: &Jdk) {
    passes_the_same_tests(jdk, "collections", "org.apache.commons.collections4");
}
