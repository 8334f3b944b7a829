//! The files of a running JVM are cut, deleted or taken over, or their disk stops answering.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, agent_jar, assert_like, built, project};

use super::running::{Running, roots};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(cutting_or_deleting_the_files_ends_nothing_and_the_last_call_outlives_a_kill),
        Scenario::core(a_cut_mapping_of_the_applications_own_is_still_its_error),
        Scenario::core(the_jni_checker_has_no_signal_handler_to_warn_of),
        Scenario::of(a_restart_keeps_the_tape_of_a_crash_and_of_a_failure),
        Scenario::core(a_run_has_failed_if_its_status_says_so_whatever_was_recorded),
        Scenario::of(an_older_jvm_leaves_the_files_of_a_newer_one_alone),
        Scenario::of(a_stalled_disk_holds_up_neither_threads_nor_commands_nor_the_exit),
        Scenario::of(a_disk_that_is_stalled_from_the_start_lets_the_application_run),
    ]
}

const OPTIONS: &str = "methods=**.Desk.order,**.Desk.churn;recorder.max-string-length=1024";

fn await_that(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(240), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn cutting_or_deleting_the_files_ends_nothing_and_the_last_call_outlives_a_kill(jdk: &Jdk) {
    for (damage, said) in [
        (": > run.tape.rings", "*/run.tape.rings was truncated, so * may be missing; recording goes on"),
        ("rm run.tape.rings", ""),
        (": > run.tape", "*/run.tape was truncated *; recording goes on in */run.tape"),
        ("rm run.tape*", "*/run.tape was deleted *; recording goes on in */run-rescued-*.tape"),
    ] {
        let mut desk = Running::desk_with_agent(jdk, OPTIONS);
        desk.order([1]);
        desk.dump("before.dump");
        Finished::of(Command::new("sh").args(["-c", damage]).current_dir(desk.program.path(""))).text();
        desk.ask("churn 2");
        desk.dump("after.dump");
        let tape = desk.program.tape(desk.control("status")["tape"].as_str().unwrap());
        desk.order([2]);
        desk.process.signal("KILL");
        assert_like(&desk.process.finish().complaints().join("\n"), said);
        let orders: Vec<_> =
            tape.json("tree --method order --depth 0").iter().map(|it| it["args"][0]["text"].clone()).collect();
        assert_eq!(orders, ["1", "2"], "{damage}");
    }
}

fn a_cut_mapping_of_the_applications_own_is_still_its_error(jdk: &Jdk) {
    let recorded = Program::of(jdk, "limits.CutMapping").record();
    assert_eq!(recorded.process.text(), "InternalError\n");
}

fn the_jni_checker_has_no_signal_handler_to_warn_of(jdk: &Jdk) {
    let program = Program::of(jdk, "limits.CutMapping").flag_after_agent("-Xcheck:jni").argument("1500");
    let said = program.record_alone().process.text();
    assert!(!said.contains("Warning: SIGBUS"), "{said}");
}

fn a_restart_keeps_the_tape_of_a_crash_and_of_a_failure(jdk: &Jdk) {
    let program = Program::of(jdk, "limits.Endings").option("methods=Endings.end");
    let mut killed = program.clone().argument("hang").start();
    killed.await_output("hanging");
    drop(killed);
    for (how, said) in [
        ("throw", "the last run at */run.tape did not close its tape; it is kept as */run.unclosed.tape"),
        ("return", "the last run at */run.tape did not end well; it is kept as */run.failed.tape"),
        ("return", ""),
    ] {
        assert_like(&program.clone().argument(how).record_alone().process.complaints().join("\n"), said);
    }
    let kept = ["run.unclosed.tape", "run.failed.tape", "run.tape"].map(|name| roots(&program.tape(name)).concat());
    assert_eq!(kept, [r#"end("hang")"#, r#"end("throw")"#, r#"end("return")"#]);
}

fn a_run_has_failed_if_its_status_says_so_whatever_was_recorded(jdk: &Jdk) {
    for how in ["exit", "throw", "halt"] {
        let program = Program::of(jdk, "limits.Endings").option("methods=Endings.marker");
        assert!(!program.clone().argument(how).record_alone().process.status.success());
        program.clone().argument("return").record_alone().process.text();
        assert_eq!(program.tape("run.failed.tape").methods(), ["marker"], "{how}");
    }
}

fn an_older_jvm_leaves_the_files_of_a_newer_one_alone(jdk: &Jdk) {
    let mut older = Running::desk_with_agent(jdk, &format!("{OPTIONS};max-size=1m"));
    let tape = older.program.tape("run.tape");
    older.process.signal("STOP");
    fs::remove_file(&tape.path).unwrap();
    let mut newer = Running::desk_with_agent(jdk, &format!("{OPTIONS};file={}", tape.path.display()));
    older.process.signal("CONT");
    older.ask("churn 3");
    older.finish();
    newer.order([7]);
    newer.process.signal("KILL");
    newer.process.finish();
    assert_eq!(roots(&tape), ["order(7)"]);
}

/// Gives the directory `disk`, and the variables under which a write to it hangs while it has a file `stall`.
fn stalling_disk(program: &Program) -> [(&'static str, String); 3] {
    let (library, disk) = (program.path("stalled_disk.so"), program.path("").canonicalize().unwrap().join("disk"));
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).arg(&library);
    Finished::of(rustc.arg(project("integration-tests/preload/stalled_disk.rs"))).text();
    fs::create_dir(&disk).unwrap();
    [("LD_PRELOAD", library), ("STALLED_DISK", disk.clone()), ("XDG_CACHE_HOME", disk)]
        .map(|(name, path)| (name, path.display().to_string()))
}

fn a_stalled_disk_holds_up_neither_threads_nor_commands_nor_the_exit(jdk: &Jdk) {
    let place = Program::launched_by(jdk, &[]);
    let (environment, stall, tape) = (stalling_disk(&place), place.path("disk/stall"), place.tape("disk/run.tape"));
    let agent = format!("-javaagent:{}={OPTIONS};file={}", agent_jar(), tape.path.display());
    let arguments = [&agent, "-cp", &built("programs/classes"), "programs.flight.Desk"];
    let mut desk = Running::start_with(jdk, &arguments, &environment);
    desk.order([1]);

    fs::write(&stall, "").unwrap();
    desk.ask("churn 20");
    assert_eq!(desk.control("status")["state"], "stalled");
    fs::remove_file(&stall).unwrap();
    await_that(|| desk.control("status")["state"] == "recording");
    desk.order([2]);
    let calls = desk.dump("after.tape").json("tree --call 2.1");
    let loss = calls[0]["events"].as_array().unwrap().last().unwrap();
    assert_eq!(loss["reason"], "stall");
    assert_eq!(calls.len() as u64 - 1 + loss["calls"].as_u64().unwrap(), 20 * 1024);

    fs::write(&stall, "").unwrap();
    desk.ask("churn 20");
    assert_eq!(desk.control("stop")["state"], "stalled");
    desk.process.signal("TERM");
    let finished = desk.process.finish();
    assert_eq!(finished.status.code(), Some(143));
    let stalled = "the disk does not answer, so calls are dropped until */run.tape can be written";
    let over = "the disk did not answer for a time; at least * calls were dropped meanwhile";
    assert_like(&finished.complaints().join("\n"), &[stalled, over, stalled].join("\n"));
    assert_like(&tape.problems().join("\n"), &["the disk did not answer until the end; *", over].join("\n"));
}

fn a_disk_that_is_stalled_from_the_start_lets_the_application_run(jdk: &Jdk) {
    let program = Program::of(jdk, "limits.Busy").argument("1").option("file=disk/run.tape");
    let environment = stalling_disk(&program);
    fs::write(program.path("disk/stall"), "").unwrap();
    let recorded = environment.iter().fold(program, |program, (name, value)| program.env(name, value)).record();
    let line = "cannot write */run.tape (the disk does not answer); nothing is recorded, the application continues";
    assert_like(&recorded.process.complaints().join("\n"), line);
}
