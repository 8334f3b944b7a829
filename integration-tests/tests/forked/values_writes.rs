//! Writes through updaters, handles and `Unsafe`. Each program prints those that it has made, and remarks after `#`.

use calltape_format::definition::Lack;
use calltape_integration_tests::{Jdk, Program, Recorded, Scenario, Tape, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(an_updater_records_what_it_has_stored),
        Scenario::core(threads_that_race_each_record_their_own_value),
        Scenario::core(a_var_handle_records_what_it_has_stored).since(11),
        Scenario::core(unsafe_records_whole_fields_and_notes_the_others),
        Scenario::core(a_way_to_write_that_has_no_probe_is_noted),
    ]
}

/// Returns the fields whose writes the tape says it may lack.
#[track_caller]
fn assert_printed_writes(program: Program) -> Vec<String> {
    let Recorded { process, tape } = program.flag("-Xcheck:jni").record();
    let written =
        |row: &serde_json::Value| format!("{} = {}", text(&row["write"]["field"]), text(&row["write"]["value"]));
    let found: Vec<_> = tape.json("writes Cell").iter().map(written).collect();
    assert_eq!(found, process.text().lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>());
    assert_eq!(process.complaints(), [""; 0]);
    noted_fields(&tape)
}

fn noted_fields(tape: &Tape) -> Vec<String> {
    let tape = calltape_format::Tape::open(&tape.path).unwrap();
    let notes = tape.definitions().notes.iter().filter(|note| note.lack() == Lack::Writes);
    notes.map(|note| note.field.replace("programs.values.", "")).collect()
}

fn an_updater_records_what_it_has_stored(jdk: &Jdk) {
    assert_eq!(assert_printed_writes(Program::of(jdk, "values.Updaters").option("methods=Updaters.run")), [""; 0]);
}

fn threads_that_race_each_record_their_own_value(jdk: &Jdk) {
    let recorded = Program::of(jdk, "values.Updaters").option("methods=Updaters.race").record_alone();
    let last: u32 = recorded.process.text().rsplit("# ").next().unwrap().trim().parse().unwrap();
    let rows = recorded.clean().json("writes Cell.count");
    let mut stored: Vec<u32> = rows.iter().map(|row| text(&row["write"]["value"]).parse().unwrap()).collect();
    stored.sort_unstable();
    assert_eq!(stored, (1..=last).collect::<Vec<_>>());
}

fn a_var_handle_records_what_it_has_stored(jdk: &Jdk) {
    assert_eq!(assert_printed_writes(Program::of(jdk, "values.VarHandles").option("methods=VarHandles.run")), [""; 0]);
}

fn unsafe_records_whole_fields_and_notes_the_others(jdk: &Jdk) {
    let program = Program::of(jdk, "values.UnsafeWrites").option("methods=UnsafeWrites.run");
    assert_eq!(assert_printed_writes(program), ["Cell.packed"]);
}

fn a_way_to_write_that_has_no_probe_is_noted(jdk: &Jdk) {
    let noted = assert_printed_writes(Program::of(jdk, "values.UnseenWrites").option("methods=UnseenWrites.run"));
    assert_eq!(noted, ["direct", "made", "bound", "referred"].map(|field| format!("UnseenWrites$Cell.{field}")));
}
