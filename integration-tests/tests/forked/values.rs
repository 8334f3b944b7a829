//! Values, where a `.tree` file cannot say it.

use std::os::unix::fs::PermissionsExt;

use calltape_format::Tape;
use calltape_integration_tests::{Jdk, Program, Scenario, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![Scenario::core(no_secret_is_anywhere_in_a_private_tape), Scenario::of(identities_are_the_jvms_own_hashes)]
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
