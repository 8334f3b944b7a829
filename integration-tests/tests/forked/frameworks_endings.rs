//! A test that ends the JVM is named, and counts as failed.

use std::os::unix::process::ExitStatusExt;

use calltape_integration_tests::{Finished, Jdk, Program, Recorded, Scenario, assert_like, built, calltape};

use super::{assert_outline, class_path, in_parallel, on_platform, outline};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(a_test_that_exits_has_failed),
        Scenario::of(only_the_test_that_exits_is_blamed),
        Scenario::of(run_names_the_test_that_crashed_the_jvm),
        Scenario::of(a_shared_test_of_a_killed_jvm_has_still_failed),
        Scenario::of(a_test_fails_once_its_jvm_is_ended_from_outside),
    ]
}

const B_FAILED: [&str; 2] = ["EndingCases$InTurn > a() passed:", "EndingCases$InTurn > b() failed: last"];

fn ending(jdk: &Jdk, class: &str, how: &str) -> Program {
    on_platform(jdk, "platform", &format!("EndingCases${class}")).flag(&format!("-Dending={how}"))
}

fn a_test_that_exits_has_failed(jdk: &Jdk) {
    for (how, status) in [("exit", 0), ("halt", 3)] {
        let recorded = ending(jdk, "InTurn", how).option("keep-tapes=failed").record_alone();
        assert_eq!(recorded.process.status.code(), Some(status));
        assert_outline(&recorded, &B_FAILED);
        assert_like(recorded.process.complaints()[0], "* > b() failed: it ended the JVM. See: *");
    }
}

fn only_the_test_that_exits_is_blamed(jdk: &Jdk) {
    let expected = ["EndingCases$Parallel > ends() failed: last", "EndingCases$Parallel > waits() unfinished:"];
    assert_outline(&in_parallel(ending(jdk, "Parallel", "task")).record_alone(), &expected);
}

fn run_names_the_test_that_crashed_the_jvm(jdk: &Jdk) {
    let program = ending(jdk, "InTurn", "crash");
    let mut run = calltape();
    run.args(["run", "--tests", "--file", "run.tape", "--", &jdk.tool("java"), "-Dending=crash"]);
    run.args(["-XX:-CreateCoredumpOnCrash", "-cp", &class_path(&built("frameworks/classes"), "platform")]);
    run.args(["programs.frameworks.Engines", "EndingCases$InTurn"]);
    let process = Finished::of(run.current_dir(program.path("")).env("XDG_CACHE_HOME", built("test-cache")));
    assert_eq!(process.status.code(), program.clone().flag("-XX:-CreateCoredumpOnCrash").run_plain().status.code());
    assert_like(process.complaints()[0], "* > b() failed: the JVM ended while it ran. See: *");
    let recorded = Recorded { process, tape: program.tape("run.tape") };
    assert_outline(&recorded, &B_FAILED);

    recorded.tape.run(&format!("recover --out {}", program.path("whole.tape").display())).text();
    assert_eq!(outline(&program.tape("whole.tape")), B_FAILED);
}

fn a_test_fails_once_its_jvm_is_ended_from_outside(jdk: &Jdk) {
    for signal in ["TERM", "KILL"] {
        let program = ending(jdk, "InTurn", "wait");
        let (mut process, tape) = (program.start(), program.tape("run.tape"));
        process.await_output("waiting");
        assert_eq!(outline(&tape)[1], "EndingCases$InTurn > b() unfinished: last");
        process.signal(signal);
        let process = process.finish();
        assert_eq!(outline(&tape), B_FAILED);
        assert_eq!(process.complaints().len(), usize::from(process.status.signal().is_none()));
        let info = tape.run("info").text();
        assert!(info.contains("b() failed: the JVM ended while it ran. See: calltape explain "), "{info}");
    }
}

fn a_shared_test_of_a_killed_jvm_has_still_failed(jdk: &Jdk) {
    let program = ending(jdk, "InTurn", "wait");
    let mut process = program.start();
    process.await_output("waiting");
    process.signal("KILL");
    process.finish();
    assert!(program.path("run.tape.rings").exists());
    program.tape("run.tape").run(&format!("export --failed --out {}", program.path("b.tape").display())).text();
    let shared = program.tape("b.tape");
    assert_eq!(outline(&shared), B_FAILED[1..]);
    let info = shared.run("info").text();
    assert!(info.contains("b() failed: the JVM ended while it ran") && info.contains("was not closed"), "{info}");
}
