//! However a JVM ends, every call that it had entered is on the tape.

use std::os::unix::process::ExitStatusExt;

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, assert_like, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(return_exit_throw_and_halt_close_the_tape),
        Scenario::core(sigterm_closes_the_tape),
        Scenario::core(a_hung_and_then_killed_jvm_is_read_and_recovered),
        Scenario::of(a_crash_leaves_every_call),
    ]
}

fn ending(jdk: &Jdk, how: &str) -> Program {
    let program = Program::of(jdk, "limits.Endings").option("methods=Endings.main,Endings.hook,Endings.spin");
    program.option("follow-async=false").argument(how)
}

#[track_caller]
fn assert_whole(tape: &Tape, outcome_of_main: &str, hook_ran: bool) {
    let recordings = tape.json("list");
    let root = |method| recordings.iter().find(|recording| recording["method"] == method);
    let main = root("main").unwrap();
    assert_eq!((text(&main["outcome"]), &main["calls"]), (outcome_of_main, &50_003.into()));
    let last = tape.json("show 1.50003").remove(0);
    assert_eq!(
        [&last["method"], &last["outcome"], &last["ancestors"][1]["outcome"]],
        ["marker", "returned", outcome_of_main]
    );
    assert!(root("spin").is_none_or(|daemon| daemon["outcome"] == "unfinished"));
    assert_eq!(root("hook").map(|hook| hook["calls"].clone()), hook_ran.then(|| 2.into()));
    assert_eq!(tape.problems(), [""; 0]);
}

fn has_rings(tape: &Tape) -> bool {
    tape.path.with_extension("tape.rings").exists()
}

fn return_exit_throw_and_halt_close_the_tape(jdk: &Jdk) {
    for (how, outcome) in [("return", "returned"), ("exit", "unfinished"), ("throw", "threw"), ("halt", "unfinished")] {
        let tape = ending(jdk, how).record().tape;
        assert_whole(&tape, outcome, how != "halt");
        assert!(tape.info()["complete"] == true && !has_rings(&tape), "{how}");
    }
}

fn sigterm_closes_the_tape(jdk: &Jdk) {
    let program = ending(jdk, "hang");
    let mut process = program.start();
    process.await_output("hanging");
    process.signal("TERM");
    assert_eq!(process.finish().status.code(), Some(143));
    assert_whole(&program.tape("run.tape"), "unfinished", true);
    assert_eq!(program.tape("run.tape").info()["complete"], true);
}

fn a_hung_and_then_killed_jvm_is_read_and_recovered(jdk: &Jdk) {
    let program = ending(jdk, "hang");
    let (mut process, tape) = (program.start(), program.tape("run.tape"));
    process.await_output("hanging");
    // Frozen at once, the writer has had no time for the last calls: they are in the rings alone.
    process.signal("STOP");
    assert_whole(&tape, "unfinished", false);
    assert_like(tape.run("recover").stderr.trim(), "calltape: a JVM is still writing *");
    process.signal("KILL");
    assert_eq!(process.finish().status.signal(), Some(9));
    assert!(tape.info()["complete"] == false && has_rings(&tape));
    let before = tape.counts();
    tape.run("recover").text();
    assert!(!has_rings(&tape));
    assert_eq!(tape.counts(), before);
    assert_whole(&tape, "unfinished", false);
}

fn a_crash_leaves_every_call(jdk: &Jdk) {
    let recorded =
        ending(jdk, "crash").flag("-XX:+IgnoreUnrecognizedVMOptions").flag("-XX:-CreateCoredumpOnCrash").record_alone();
    assert!(String::from_utf8_lossy(&recorded.process.stdout).contains("SIGSEGV"));
    assert_whole(&recorded.tape, "unfinished", false);
}
