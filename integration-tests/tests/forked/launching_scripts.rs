//! `calltape run` with a command that is not `java`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Process, Program, Scenario, assert_like, built, text};

use super::{basics, run, tapes_of};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(each_jvm_of_a_script_keeps_a_tape_and_the_run_lists_them),
        Scenario::of(a_scripts_ending_and_signals_pass_through),
        Scenario::of(a_script_inherits_what_the_run_did),
    ]
}

fn script(program: &Program, script: &str) -> Command {
    let mut command = run(program);
    command.args(["--", "sh", "-c", script]);
    command
}

fn each_jvm_of_a_script_keeps_a_tape_and_the_run_lists_them(jdk: &Jdk) {
    let program = basics(jdk);
    let java = format!("'{}' -cp '{}' programs.limits.Depth", jdk.tool("java"), built("programs/classes"));
    let lines =
        format!(r#"for n in 1 2 3 4; do {java} $n >&2; done; rm 'a b-4.tape'; stat -c '%a %n' "$CALLTAPE_RUN_LOG""#);
    let finished = Finished::of(&mut script(&program, &lines));

    let names = ["a b.tape", "a b-2.tape", "a b-3.tape"];
    assert_eq!(tapes_of(&program).len(), names.len());
    let listed: Vec<_> = finished.stderr.lines().rev().take(names.len()).collect();
    for ((number, name), line) in (1..).zip(names).zip(listed.into_iter().rev()) {
        assert_eq!(line, format!("calltape: tape {number} of 3: {}", program.path(name).display()));
        assert_like(text(&program.tape(name).calls()[0]["args"][0]["text"]), &format!(r#"*["{number}"]"#));
    }
    let list = finished.text();
    assert!(!Path::new(list.trim().strip_prefix("600 ").unwrap()).exists(), "{list}");
}

fn a_scripts_ending_and_signals_pass_through(jdk: &Jdk) {
    let program = basics(jdk);
    assert_eq!(Finished::of(&mut script(&program, "exit 7")).status.code(), Some(7));
    assert_eq!(Finished::of(run(&program).args(["--", "./absent"])).status.code(), Some(2));
    for (name, number) in [("TERM", 15), ("KILL", 9), ("PIPE", 13), ("SEGV", 11)] {
        let own = Finished::of(&mut script(&program, &format!("ulimit -c 0; kill -{name} $$")));
        assert_eq!(own.status.signal(), Some(number));
    }
    for name in ["TERM", "USR1"] {
        let mut process = Process::start(&mut script(&program, &format!("trap 'exit 5' {name}; {WAIT}")));
        process.await_output("waiting");
        process.signal(name);
        assert_eq!(process.finish().status.code(), Some(5));
    }

    let mut process = Process::start(&mut script(&program, &format!("exec 9>lock; flock 9; {WAIT}")));
    process.await_output("waiting");
    process.signal("KILL");
    assert_eq!(process.finish().status.signal(), Some(9));
    // The lock is free once the script has died too.
    Finished::of(Command::new("flock").arg(program.path("lock")).arg("true")).text();
}

const WAIT: &str = "echo waiting; while [ -d \"$PWD\" ]; do sleep 0.1; done";

fn a_script_inherits_what_the_run_did(jdk: &Jdk) {
    let program = basics(jdk);
    // With no `#!` line, only a shell can run it.
    fs::write(program.path("script"), "cat; exec grep -E '^Sig(Blk|Ign)' /proc/self/status").unwrap();
    let output = |prefix: &str| {
        let line = format!("chmod +x script; trap '' HUP; echo input | {prefix} ./script");
        Finished::of(Command::new("sh").args(["-c", &line]).current_dir(program.path(""))).text()
    };
    assert_eq!(output(&format!("'{}' run --", built("install/calltape/bin/calltape"))), output(""));
}
