//! Where the probes of lines could harm a program, and where a call has no lines. The oracle checks what they record.

use std::fs;
use std::process::Command;

use calltape_format::StepKind;
use calltape_integration_tests::{Finished, Jdk, Program, Scenario, Tape, assert_like, built, project, text};
use regex_lite::Regex;
use serde_json::Value;

use crate::ahead_of_time::woven::{Workshop, printed};

const SOURCES: &str = "integration-tests/programs/src/main/java/programs/lines";

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(null_pointer_messages_stay).since(17),
        Scenario::core(probes_keep_no_object_alive),
        Scenario::of(hot_methods_with_monitors_are_still_compiled),
        Scenario::of(a_method_that_would_grow_too_large_has_a_row_and_no_lines),
        Scenario::core(a_class_without_debug_information_keeps_its_stores),
        Scenario::core(jacoco_changes_no_line_and_no_store),
        Scenario::of(code_that_is_woven_ahead_has_the_same_lines),
        Scenario::of(they_can_be_turned_off),
        Scenario::of(counted_calls_record_none),
        Scenario::of(no_secret_in_a_local_reaches_the_tape_or_the_rings),
    ]
}

/// Of the first call of that method.
fn id_of(tape: &Tape, method: &str) -> String {
    let call = tape.calls().into_iter().find(|call| call["method"] == method);
    text(&call.unwrap_or_else(|| panic!("{method} has no row"))["id"]).to_owned()
}

#[track_caller]
fn rows_of(tape: &Tape, method: &str) -> Vec<Value> {
    let printed = tape.run(&format!("lines {} --json", id_of(tape, method))).text();
    printed.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

/// Each as its name and its text.
fn stores(rows: &[Value]) -> Vec<(&str, &str)> {
    let stores = rows.iter().flat_map(|row| row["stores"].as_array().unwrap());
    stores.map(|store| (text(&store["name"]), text(&store["value"]["text"]))).collect()
}

/// The rows of `Squares.sum` as they are in any run. Its last store must be what the program has printed.
#[track_caller]
fn way_through_sum(tape: &Tape, printed: &str) -> String {
    let (mut rows, varying) = (rows_of(tape, "sum"), Regex::new(r#"@[0-9a-f]+|"identity":"\w+"|"at":\d+"#).unwrap());
    assert_eq!(stores(&rows).last().map(|(_, value)| *value), printed.lines().next());
    // JaCoCo turns a loop's test around. Its last run then lies within the cut, and the next row does not tell of it.
    let after_cut = 1 + rows.iter().position(|row| row["passes_left_out"].is_u64()).expect("a cut");
    rows[after_cut].as_object_mut().unwrap().retain(|key, _| key != "went_to" && key != "notes");
    rows.iter().map(|row| varying.replace_all(&format!("{row}\n"), "").into_owned()).collect()
}

fn usual_way_through_sum(jdk: &Jdk) -> String {
    let recorded = Program::of(jdk, "lines.Squares").record_alone();
    way_through_sum(&recorded.tape, &recorded.process.text())
}

#[track_caller]
fn assert_same_rows(found: &str, usual: &str) {
    assert!(found == usual, "{}", similar::TextDiff::from_lines(usual, found).unified_diff().context_radius(1));
}

#[track_caller]
fn assert_no_lines(tape: &Tape, method: &str, reason: &str) {
    let refusal = tape.run(&format!("lines {}", id_of(tape, method)));
    assert_eq!((refusal.status.code(), &refusal.stdout[..]), (Some(1), &[][..]));
    assert_like(refusal.stderr.trim_end(), &format!("* has no lines: {reason}"));
}

/// Takes the source of a class of the package `programs.lines`, and a flag such as `-g`.
fn compiled(jdk: &Jdk, class: &str, source: &str, debug_flag: &str) -> Program {
    let program = Program::launched_by(jdk, &["-cp", ".", &format!("programs.lines.{class}")]);
    let file = program.path(&format!("{class}.java"));
    fs::write(&file, source).unwrap();
    Finished::of(Command::new(jdk.tool("javac")).args([debug_flag, "-d"]).args([program.path(""), file])).text();
    program
}

fn source_of(class: &str) -> String {
    fs::read_to_string(project(&format!("{SOURCES}/{class}.java"))).unwrap()
}

fn null_pointer_messages_stay(jdk: &Jdk) {
    for debug_flag in ["-g", "-g:none"] {
        let recorded = compiled(jdk, "NullOperands", &source_of("NullOperands"), debug_flag).record();
        let messages = recorded.process.text();
        assert!(!messages.is_empty() && messages.lines().all(|line| line.contains(" because ")), "{messages}");
        assert_eq!(rows_of(&recorded.clean(), "fail").last().unwrap()["outcome"], "threw");
    }
}

fn probes_keep_no_object_alive(jdk: &Jdk) {
    let recorded = Program::of(jdk, "lines.Released").record();
    assert_eq!(recorded.process.text(), "collected\n".repeat(4));
    let rows = rows_of(&recorded.clean(), "release");
    assert_eq!(rows.iter().filter(|row| row["passes_left_out"].is_u64()).count(), 2, "both loops are cut");
}

fn hot_methods_with_monitors_are_still_compiled(jdk: &Jdk) {
    for compiler in ["-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"] {
        let flags = ["-Xbatch", compiler, "-XX:+PrintCompilation"];
        let program = flags.into_iter().fold(Program::of(jdk, "lines.HotLocks"), Program::flag);
        let recorded = program.option("budget=3").record_alone();
        let log = recorded.process.text();
        for method in ["straight", "looping"] {
            let lines: Vec<_> = log.lines().filter(|line| line.contains(&format!("HotLocks::{method}"))).collect();
            assert!(!lines.is_empty() && lines.iter().all(|line| !line.contains("SKIPPED")), "{method}: {lines:?}");
            assert!(!stores(&rows_of(&recorded.tape, method)).is_empty());
        }
    }
}

fn a_method_that_would_grow_too_large_has_a_row_and_no_lines(jdk: &Jdk) {
    // An increment takes three bytes, and several times that with its probe.
    let method = |name, increments| format!("static int {name}(int n) {{\n{}return n; }}", "n++;\n".repeat(increments));
    let methods = [method("small", 100), method("compilable", 2_000), method("huge", 15_000)].concat();
    let main = "public static void main(String[] args) { System.out.println(huge(compilable(small(0)))); }";
    let source = format!("package programs.lines; public class Large {{ {main} {methods} }}");
    let tape = compiled(jdk, "Large", &source, "-g").record().clean();
    assert_eq!(stores(&rows_of(&tape, "small")).len(), 100);
    assert_no_lines(&tape, "compilable", "*8,000 bytes*");
    assert_no_lines(&tape, "huge", "*64 KB");
    assert_eq!(tape.calls().last().unwrap()["result"]["text"], "17100");

    let rerun = compiled(jdk, "Large", &source, "-g").option("rerun=*").option("methods=Large.main").record().tape;
    assert_eq!(stores(&rows_of(&rerun, "compilable")).len(), 2_000);
}

fn a_class_without_debug_information_keeps_its_stores(jdk: &Jdk) {
    let [full, unnamed, bare] = ["-g", "-g:source,lines", "-g:none"].map(|debug_flag| {
        let recorded = compiled(jdk, "Squares", &source_of("Squares"), debug_flag).record();
        let (printed, tape) = (recorded.process.text(), recorded.clean());
        way_through_sum(&tape, &printed);
        (rows_of(&tape, "sum"), tape.run(&format!("lines {}", id_of(&tape, "sum"))).stderr)
    });
    let lines = |rows: &[Value]| rows.iter().map(|row| row["line"].as_u64().unwrap()).collect::<Vec<_>>();
    let numbers = |rows: &[Value]| stores(rows).iter().filter_map(|(_, it)| it.parse().ok()).collect::<Vec<i64>>();
    assert_eq!(lines(&unnamed.0), lines(&full.0));
    assert!(lines(&bare.0).iter().all(|line| *line == 0));
    for (rows, gaps) in [&unnamed, &bare] {
        assert_eq!(numbers(rows), numbers(&full.0));
        assert!(stores(rows).iter().all(|(name, _)| name.starts_with("<local")));
        assert!(gaps.contains("its locals have no names"), "{gaps}");
    }
    assert_eq!([&full, &unnamed, &bare].map(|(_, gaps)| gaps.contains("without line numbers")), [false, false, true]);
}

fn jacoco_changes_no_line_and_no_store(jdk: &Jdk) {
    let (usual, program) = (usual_way_through_sum(jdk), Program::of(jdk, "lines.Squares"));
    let jacoco = format!("-javaagent:{}=includes=programs.*", built("programs/jars/org.jacoco.agent.jar"));
    for program in [program.clone().flag(&jacoco), program.flag_after_agent(&jacoco)] {
        let recorded = program.record_alone();
        assert_same_rows(&way_through_sum(&recorded.tape, &recorded.process.text()), &usual);
    }
}

fn code_that_is_woven_ahead_has_the_same_lines(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    shop.take_classes("programs/classes", "programs/lines/Squares");
    let line = printed(&shop.weave("--out woven classes", &[]), "On the class path");
    let ahead = shop.record(&line, "", "woven.tape");
    assert_same_rows(&way_through_sum(&ahead.tape, &ahead.process.text()), &usual_way_through_sum(jdk));
}

/// Of all calls, and read past the command, which would not show those that it has no call for.
fn values_of_steps(tape: &Tape) -> usize {
    let tape = calltape_format::Tape::open(&tape.path).unwrap();
    let events = tape.event_chunks().flat_map(|chunk| tape.events(chunk).unwrap().events);
    events.filter_map(|event| event.step()).filter(|step| step.kind == StepKind::Value).count()
}

fn they_can_be_turned_off(jdk: &Jdk) {
    let tape = Program::of(jdk, "lines.Squares").option("record-lines=none").record().clean();
    assert_no_lines(&tape, "sum", "it was recorded with record-lines=none");
    assert_eq!(values_of_steps(&tape), 0);
}

fn counted_calls_record_none(jdk: &Jdk) {
    let steps_of_calls = |budget: u32| {
        let program = Program::of(jdk, "lines.Squares").option(&format!("budget={budget}"));
        values_of_steps(&program.record().tape)
    };
    let [one, two, three] = [1, 2, 3].map(steps_of_calls);
    assert!(two > one && three - two == two - one, "each recorded call adds its steps: {one}, {two}, {three}");
}

fn no_secret_in_a_local_reaches_the_tape_or_the_rings(jdk: &Jdk) {
    let program = Program::of(jdk, "lines.SecretLocals").option("packages=programs");
    let tape = program.record_alone().clean();
    let rows = ["named", "keyed", "inLongLoop", "piecemeal", "passedOn"].map(|method| rows_of(&tape, method)).concat();
    let decoded = Value::from(rows.clone()).to_string() + &tape.run("tree --json").text();
    let rings = String::from_utf8_lossy(&fs::read(program.path("copied.rings")).unwrap()).replace('\0', "");
    let shown = Regex::new(r"shown\d").unwrap();
    for (place, text) in [("tape", &decoded), ("rings", &rings)] {
        let secrets: Vec<_> = Regex::new(r#"qzqz|qz\d|'[qz]'|"index":"122"|"text":"113""#)
            .unwrap()
            .find_iter(text)
            .map(|it| it.as_str())
            .collect();
        assert_eq!(secrets, [""; 0], "in the {place}");
        for plain in shown.find_iter(&source_of("SecretLocals")) {
            assert!(text.contains(plain.as_str()), "no {} in the {place}", plain.as_str());
        }
    }
    let stores = stores(&rows);
    let text_of = |local| stores.iter().rfind(|(name, _)| *name == local).expect(local).1;
    for local in ["initial", "tail", "joined", "found", "replaced", "copy"] {
        assert_eq!(text_of(local), text_of("password"), "{local} is hidden like it");
    }
    assert!(Regex::new(r"^char\[\]@\w+$").unwrap().is_match(text_of("letters")), "an array has only its identity");
}
