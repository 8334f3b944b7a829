//! What the commands that write a file leave alone, and what they leave behind.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;

use calltape_format::ring::file::MAGIC;
use calltape_integration_tests::{Finished, Jdk, Program, Scenario, agent_jar, built};

use crate::ahead_of_time::woven::Workshop;

const SIGXFSZ: i32 = 25;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(an_export_replaces_no_tape_by_any_name),
        Scenario::of(an_export_goes_to_pipes_and_descriptors),
        Scenario::of(a_command_that_is_killed_while_it_writes_leaves_nothing),
        Scenario::of(weaving_again_removes_no_tape),
    ]
}

/// In the directory of `run.tape`.
fn recorded(jdk: &Jdk) -> Program {
    let program = Program::of(jdk, "calls.Basics");
    program.record_alone().clean();
    program
}

/// `calltape` in the line is the built command.
fn shell(program: &Program, line: &str) -> Finished {
    let path = format!("{}:{}", built("install/calltape/bin"), std::env::var("PATH").unwrap());
    Finished::of(Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(program.path("")))
}

fn files(program: &Program) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(program.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn an_export_replaces_no_tape_by_any_name(jdk: &Jdk) {
    let program = recorded(jdk);
    let tape = fs::read(program.path("run.tape")).unwrap();
    let damaged = [b"XXXX", &tape[4..]].concat();
    for (name, bytes) in [
        ("copy.bin", &tape[..]),
        ("damaged", &damaged),
        ("rings.old", &MAGIC.to_le_bytes()),
        ("run.tape.rings", b"torn"),
    ] {
        fs::write(program.path(name), bytes).unwrap();
    }
    symlink("run.tape", program.path("link")).unwrap();
    fs::hard_link(program.path("run.tape"), program.path("twin")).unwrap();
    let before = files(&program);
    let outputs = ["copy.bin", "damaged", "rings.old", "run.tape.rings", "link", "twin", "/dev/stdout >>twin"];
    let lines = outputs.map(|out| format!("run.tape --out {out}"));
    for line in lines.iter().map(String::as_str).chain(["copy.bin --out ./copy.bin"]) {
        for format in ["folded", "html"] {
            let refusal = shell(&program, &format!("calltape export --format {format} {line}"));
            assert!(files(&program) == before, "{line} has changed a file");
            assert!(refusal.stderr.contains("replaces neither a tape"), "{line}: {}", refusal.stderr);
        }
    }
    let replaced =
        shell(&program, "echo old >a.folded; calltape export run.tape --out a.folded >/dev/null; cat a.folded");
    assert_eq!(replaced.text(), shell(&program, "calltape export run.tape --format folded").text());
}

fn an_export_goes_to_pipes_and_descriptors(jdk: &Jdk) {
    let (program, export) = (recorded(jdk), "calltape export run.tape --format folded");
    let expected = shell(&program, export).text();
    for line in [
        format!("{export} --out /dev/stdout | cat"),
        format!("mkfifo pipe; {export} --out pipe >/dev/null & timeout 200 cat pipe"),
        format!("{export} --out /dev/fd/3 3>&1 >/dev/null"),
        format!("{export} --out /dev/fd/1"),
    ] {
        assert_eq!(shell(&program, &line).text(), expected, "{line}");
    }
}

/// The limit on a file's size ends a process in mid-write, as abruptly as `kill -9` does.
fn a_command_that_is_killed_while_it_writes_leaves_nothing(jdk: &Jdk) {
    let program = recorded(jdk);
    let agent = format!("{}=disk=false", agent_jar());
    let desk_program = Program::of(jdk, "flight.Desk").agent(&agent);
    let mut desk = desk_program.start();
    let pid = desk.await_output(" ready\n").split(' ').next().unwrap().to_owned();
    fs::write(program.path("earlier.html"), "whole").unwrap();
    let before = files(&program);
    for words in [
        "export run.tape --out earlier.html",
        "export run.tape --out new.html",
        "recover run.tape --out copy.tape",
        "recover run.tape",
        &format!("dump {pid} dump.tape"),
    ] {
        let killed = shell(&program, &format!("ulimit -c 0; ulimit -f 1; exec calltape {words}"));
        assert_eq!(killed.status.signal(), Some(SIGXFSZ), "{words}: {}", killed.stderr);
        let after = files(&program);
        assert!(after == before, "{words} has left {:?}", after.keys());
    }
}

fn weaving_again_removes_no_tape(jdk: &Jdk) {
    let (shop, tape) = (Workshop::new(jdk), fs::read(recorded(jdk).path("run.tape")).unwrap());
    shop.take_classes("programs/classes", "programs/calls/Basics");
    shop.write("classes/fixture.tape", &tape);
    shop.weave("classes --out woven", &[]).text();
    shop.write("woven/classes/crash.bin", &tape);
    let refusal = shop.weave("classes --out woven", &[]).stderr;
    assert!(refusal.contains("its classes/crash.bin is a tape"), "{refusal}");

    fs::remove_file(shop.path("woven/classes/crash.bin")).unwrap();
    shop.write("woven/.calltape-staging/half.jar", "left by a run that was killed");
    shop.weave("classes --out woven", &[]).text();
    assert!(!shop.path("woven/.calltape-staging").exists());
}
