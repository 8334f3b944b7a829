//! How the agent is given its options, and which file it takes.

#[path = "launching_paths.rs"]
mod paths;
#[path = "launching_scripts.rs"]
mod scripts;
#[path = "launching_stacks.rs"]
mod stacks;
#[path = "launching_tests.rs"]
mod tests;

use std::fs;
use std::process::Command;

use calltape_integration_tests::{
    Finished, Jdk, Process, Program, Scenario, agent_jar, assert_like, built, calltape, text,
};

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::core(main_is_recorded_under_java_jar),
        Scenario::of(the_agent_argument_wins_over_properties),
        Scenario::of(off_does_nothing),
        Scenario::of(a_delay_lets_later_calls_start_recordings),
        Scenario::of(only_a_tape_that_nobody_writes_is_replaced),
        Scenario::of(eight_jvms_with_the_same_options_get_eight_tapes),
        Scenario::core(run_passes_status_and_signals_through),
        Scenario::of(run_reaches_a_jvm_that_a_script_starts),
        Scenario::of(strict_jdks_have_nothing_to_warn_of).since(25),
    ];
    [own.into(), paths::scenarios(), scripts::scenarios(), stacks::scenarios(), tests::scenarios()]
        .into_iter()
        .flatten()
        .collect()
}

fn basics(jdk: &Jdk) -> Program {
    Program::launched_by(jdk, &["-jar", &built("programs/jars/basics.jar")])
}

fn tapes_of(program: &Program) -> Vec<String> {
    let names = fs::read_dir(program.path("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".tape")).collect()
}

fn main_is_recorded_under_java_jar(jdk: &Jdk) {
    let program = basics(jdk).option("file=");
    let stderr = program.record().process.stderr;
    let [name] = tapes_of(&program).try_into().unwrap();
    assert_like(&stderr, &format!("calltape: recording to */{name}\n"));
    let root = program.tape(&name).calls().remove(0);
    assert!(root["method"] == "main" && root["own"] == true && root["calls"].as_u64() > Some(10), "{root}");
}

fn the_agent_argument_wins_over_properties(jdk: &Jdk) {
    let program = basics(jdk).flag("-Dulyp.methods=Basics.main").option("methods=Basics.references");
    let program = program.agent(&format!("{}=methods=Basics.log; quiet;file=new/%p.tape", agent_jar()));
    assert_eq!(program.record().process.stderr, "");
    let name = fs::read_dir(program.path("new")).unwrap().next().unwrap().unwrap().file_name().into_string().unwrap();
    let tape = program.tape(&format!("new/{name}"));
    assert_eq!(name, format!("{}.tape", tape.info()["pid"]));
    let call = tape.json("show 1.1").remove(0);
    assert_eq!(call["method"], "log");
    assert_like(text(&call["started_from"][0]), "programs.calls.Basics.clearAndLog(Basics.java:*)");
}

fn off_does_nothing(jdk: &Jdk) {
    let program = basics(jdk).flag("-Dulyp.off");
    assert_eq!((program.record().process.stderr.as_str(), tapes_of(&program).len()), ("", 0));
}

fn a_delay_lets_later_calls_start_recordings(jdk: &Jdk) {
    let calls = Program::of(jdk, "calls.Ticks")
        .option("methods=Ticks.tick")
        .option("start=delay:2")
        .record_alone()
        .clean()
        .calls();
    assert_eq!(calls.last().unwrap()["args"][0]["text"], r#""late""#);
}

fn only_a_tape_that_nobody_writes_is_replaced(jdk: &Jdk) {
    let program = basics(jdk);
    fs::write(program.path("run.tape"), "notes").unwrap();
    let said = program.record_alone().process;
    assert_like(&said.complaints().join("\n"), "*/run.tape is not a tape and is left as it is; using run-*.tape");
    assert_eq!(fs::read_to_string(program.path("run.tape")).unwrap(), "notes");

    let hanging = Program::of(jdk, "limits.Endings").argument("hang");
    let mut process = hanging.start();
    process.await_output("hanging");
    let program = basics(jdk).option(&format!("file={}", hanging.path("run.tape").display()));
    let said = program.record_alone().process;
    assert_like(
        &said.complaints().join("\n"),
        "*/run.tape is being written by another JVM and is left as it is; using *",
    );
    assert_eq!(hanging.tape("run.tape").info()["main_class"], "programs.limits.Endings");

    drop(process);
    assert_like(
        &program.record_alone().process.complaints().join("\n"),
        "the last run at */run.tape did not close its tape; it is kept as */run.unclosed.tape",
    );
    assert_eq!(hanging.tape("run.unclosed.tape").info()["main_class"], "programs.limits.Endings");
    assert_eq!(hanging.tape("run.tape").info()["main_class"], "programs.calls.Basics");
}

fn eight_jvms_with_the_same_options_get_eight_tapes(jdk: &Jdk) {
    let program = Program::of(jdk, "limits.Busy").argument("100").option("file=");
    [(); 8].map(|()| program.start()).into_iter().for_each(|process| drop(process.finish().text()));
    let counts: Vec<_> = tapes_of(&program).iter().map(|name| program.tape(name).counts()).collect();
    assert_eq!(counts, [(1, 100_001); 8]);
}

fn run(program: &Program) -> Command {
    let mut command = calltape();
    command.current_dir(program.path("")).args(["run", "--file", "a b.tape", "--cache", &built("test-cache/calltape")]);
    command
}

fn run_passes_status_and_signals_through(jdk: &Jdk) {
    let program = basics(jdk);
    let endings = [
        "--methods",
        "Endings.end",
        "--",
        &jdk.tool("java"),
        "-cp",
        &built("programs/classes"),
        "programs.limits.Endings",
    ];
    assert_eq!(Finished::of(run(&program).args(endings).arg("exit")).status.code(), Some(3));
    let mut process = Process::start(run(&program).args(endings).arg("hang"));
    process.await_output("hanging");
    process.signal("TERM");
    assert_eq!(process.finish().status.code(), Some(143));
    assert_eq!(program.tape("a b.tape").methods(), ["end", "marker"]);
}

fn run_reaches_a_jvm_that_a_script_starts(jdk: &Jdk) {
    let program = basics(jdk);
    let script = format!("'{}' -jar '{}'", jdk.tool("java"), built("programs/jars/basics.jar"));
    Finished::of(run(&program).args(["--methods", "Basics.log", "--", "sh", "-c", &script])).text();
    assert_eq!(program.tape("a b.tape").methods(), ["log"]);
}

fn strict_jdks_have_nothing_to_warn_of(jdk: &Jdk) {
    let flags = [
        "--illegal-native-access=deny",
        "--sun-misc-unsafe-memory-access=deny",
        "-Xshare:on",
        "-XX:-EnableDynamicAgentLoading",
    ];
    let recorded = flags.into_iter().fold(basics(jdk), Program::flag).option("cache=off").option("quiet").record();
    assert_eq!(recorded.process.stderr, "");
    assert_eq!(recorded.clean().counts().0, 1);
}
