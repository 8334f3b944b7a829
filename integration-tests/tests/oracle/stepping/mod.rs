//! The lines and locals on a tape must be those that a debugger sees, which steps through the program with no agent.
//!
//! What a failure needs stays in `build/oracle`.

mod comparison;
mod cuts;
mod expressions;
mod listing;
mod source;
mod statements;
mod visits;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, Tape, built, project, text};
use comparison::Tally;
use listing::Code;
use visits::Call;

use crate::batch::empty_directory;

/// They share a JVM.
const SEEDS_IN_BATCH: usize = 5;
const QUICK_SEEDS: [u64; 5] = [5, 6, 7, 8, 9];
/// What the quick set must come upon, lest a change to the generator leaves it with nothing hard.
const HARD_CASES: [&str; 5] = [
    "cut loops left by condition",
    "cut loops left by break",
    "cut loops left by return",
    "cut loops left by exception",
    "loops cut for their nest",
];
/// Only a method with more may go without lines for its size.
const MANY_INSTRUCTIONS: usize = 600;
const MOST_FAULTS: usize = 3;
const BRIEF_JVM: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

pub fn scenarios(seeds: Option<&[u64]>) -> Vec<Scenario> {
    let demanded: &[&str] = if seeds.is_none() { &HARD_CASES } else { &[] };
    let scenario = |seeds: &[u64]| {
        let (name, seeds) = (format!("stepping: seeds {}-{}", seeds[0], seeds[seeds.len() - 1]), seeds.to_vec());
        let run = move |jdk: &Jdk| {
            let tally = check(jdk, &seeds);
            println!("seeds {seeds:?}: {tally:?}");
            demanded.iter().for_each(|case| assert!(tally.get(*case) > Some(&0), "the seeds have no {case}"));
        };
        Scenario::of(run).named(name).since(17)
    };
    seeds.unwrap_or(&QUICK_SEEDS).chunks(SEEDS_IN_BATCH).map(scenario).collect()
}

fn check(jdk: &Jdk, seeds: &[u64]) -> Tally {
    let directory = empty_directory(&format!("stepping-{}-on-{}", seeds[0], jdk.version));
    let classes = compile(jdk, seeds, &directory);
    let methods = listing::read(&run_tool(jdk, "javap", &["-c", "-p"], files_in(&directory.join("classes/stepped"))));
    let mut stepper = Command::new(jdk.tool("java"));
    stepper.args(BRIEF_JVM).args(["-cp", &classes, "stepping.Stepper", &classes, "stepped.Main"]);
    let stops = Finished::of(stepper.env_remove("JAVA_TOOL_OPTIONS")).text();
    fs::write(directory.join("stops"), &stops).unwrap();
    let calls = visits::calls(&stops, &methods);

    let program = Program::launched_by(jdk, &["-cp", &classes, "stepped.Main"]).option("methods=stepped.Main.main");
    let program = BRIEF_JVM.into_iter().fold(program, Program::flag).option("budget=none");
    let jacoco = format!("-javaagent:{}=includes=stepped.*", built("programs/jars/org.jacoco.agent.jar"));
    let tally = check_tape(&program.record().clean(), &calls, &methods, &directory.join("alone"));
    check_tape(&program.flag(&jacoco).record().clean(), &calls, &methods, &directory.join("under-jacoco"));
    fs::remove_dir_all(directory).unwrap();
    tally
}

/// It leaves the tape and the faults in files with that stem.
fn check_tape(tape: &Tape, calls: &[Call<'_>], methods: &HashMap<String, Code>, stem: &Path) -> Tally {
    fs::copy(&tape.path, stem.with_extension("tape")).unwrap();
    let entries = tape.calls();
    let recorded = entries.iter().map(|entry| format!("{}.{}", text(&entry["class"]), text(&entry["method"])));
    assert_eq!(recorded.collect::<Vec<_>>(), calls.iter().map(|call| call.method).collect::<Vec<_>>());

    let (mut tally, mut faults) = (Tally::new(), Vec::new());
    for (call, entry) in calls.iter().zip(&entries) {
        let (id, code) = (text(&entry["id"]), &methods[call.method]);
        let is_size = |reason: String| reason.contains("8,000 bytes") || reason.contains("too large");
        if code.mnemonics.len() > MANY_INSTRUCTIONS && is_size(tape.run(&format!("lines {id}")).stderr) {
            *tally.entry("calls that are too large for lines".to_owned()).or_default() += 1;
            continue;
        }
        let cuts = cuts::of(&call.visits, code);
        let compared = comparison::compare(call, &cuts, entry, &tape.json(&format!("lines {id}")), &mut tally);
        faults.extend(compared.err().map(|fault| format!("call {id} of {}: {fault}", call.method)));
    }
    let (report, first) = (stem.with_extension("faults"), faults[..faults.len().min(MOST_FAULTS)].join("\n"));
    fs::write(&report, faults.join("\n")).unwrap();
    assert!(faults.is_empty(), "{} faults, which are all in {}\n{first}", faults.len(), report.display());
    tally
}

/// Returns the class path.
fn compile(jdk: &Jdk, seeds: &[u64], directory: &Path) -> String {
    fs::write(directory.join("Main.java"), source::main_class(seeds)).unwrap();
    for &seed in seeds {
        fs::write(directory.join(format!("Seed{seed}.java")), source::seed_class(seed)).unwrap();
    }
    let (mut sources, classes) = (files_in(directory), directory.join("classes").display().to_string());
    sources.extend(files_in(&project("integration-tests/programs/src/stepping")));
    run_tool(jdk, "javac", &["-g", "-proc:none", "-d", &classes], sources);
    classes
}

fn files_in(directory: &Path) -> Vec<PathBuf> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn run_tool(jdk: &Jdk, name: &str, flags: &[&str], files: Vec<PathBuf>) -> String {
    let jvm_flags = BRIEF_JVM.map(|flag| format!("-J{flag}"));
    Finished::of(Command::new(jdk.tool(name)).args(jvm_flags).args(flags).args(files)).text()
}
