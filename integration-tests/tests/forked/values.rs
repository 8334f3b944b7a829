//! Values, where a `.tree` file cannot say it.

#[path = "values_inheritance.rs"]
mod inheritance;
#[path = "values_writes.rs"]
mod writes;

use std::os::unix::fs::PermissionsExt;

use calltape_format::Tape;
use calltape_integration_tests::{Jdk, Program, Scenario, text};

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::core(no_secret_is_anywhere_in_a_private_tape),
        Scenario::of(identities_are_the_jvms_own_hashes),
        Scenario::core(a_copied_value_is_recorded_as_a_live_one_is).since(12),
        Scenario::core(code_that_was_compiled_on_standby_is_recorded),
    ];
    own.into_iter().chain(inheritance::scenarios()).chain(writes::scenarios()).collect()
}

fn a_copied_value_is_recorded_as_a_live_one_is(jdk: &Jdk) {
    let program = || Program::of(jdk, "values.Copied").option("methods=**.Copied.putLive");
    let other_limits = ["record-fields.depth=3", "recorder.max-string-length=9", "record-arrays.max-items=2"];
    let mut limited = other_limits.into_iter().fold(program(), Program::option).option("record-identity=false");
    if jdk.version >= 25 {
        limited = limited.flag("-XX:+UseCompactObjectHeaders");
    }
    for program in [program(), limited] {
        let calls = program.record_alone().clean().calls();
        assert_eq!(calls.len(), 2 * 600);
        for [live, copied] in calls.as_chunks().0 {
            assert_eq!(copied["args"], live["args"]);
            assert_eq!(copied["result"]["text"], live["args"][1]["text"]);
        }
        let hidden = calls.iter().filter(|call| text(&call["args"][1]["text"]) == "<redacted>").count();
        assert!((100..600).contains(&hidden), "{hidden}");
    }
}

fn code_that_was_compiled_on_standby_is_recorded(jdk: &Jdk) {
    let program = Program::of(jdk, "calls.CompiledFirst").flag("-Xbatch").option("methods=**.CompiledFirst.start");
    let tape = program.record_alone().clean();
    assert!(tape.calls().iter().map(|call| text(&call["method"])).eq(["start", "dispatch", "add"]));
    assert!(tape.run("tree").text().contains("total"), "the field write is missing");
}

fn no_secret_is_anywhere_in_a_private_tape(jdk: &Jdk) {
    let program = Program::of(jdk, "values.Secrets").flag("-Ddatabase.login=canary").env("DATABASE_LOGIN", "canary");
    let recorded = program.record().clean();
    assert_eq!(recorded.path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let tape = Tape::open(&recorded.path).unwrap();
    let definitions = tape.definitions();
    let mut everything = format!("{:?}{:?}", definitions.process, definitions.notes);
    everything += &recorded.run("tree --json").text();
    assert!(everything.contains("ada") && !everything.contains("canary"), "{everything}");
}

fn identities_are_the_jvms_own_hashes(jdk: &Jdk) {
    let recorded = Program::of(jdk, "values.Identified").record_alone();
    let (printed, calls) = (recorded.process.text(), recorded.clean().json("tree"));
    assert!(calls[1..].iter().map(|call| text(&call["args"][0]["identity"])).eq(printed.lines()));
}
