//! Values, where a `.tree` file cannot say it.

#[path = "values_compared.rs"]
mod compared;
#[path = "values_inheritance.rs"]
mod inheritance;
#[path = "values_secrets.rs"]
mod secrets;
#[path = "values_writes.rs"]
mod writes;

use std::os::unix::fs::PermissionsExt;

use calltape_format::Tape;
use calltape_integration_tests::{Jdk, Program, Scenario, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::core(no_secret_is_anywhere_in_a_private_tape),
        Scenario::of(a_value_under_a_secret_key_is_not_asked_for_its_text),
        Scenario::core(a_start_that_overflows_the_stack_leaves_no_recording_open).since(11),
        Scenario::core(an_enum_key_and_a_builders_method_name_a_secret),
        Scenario::of(a_cut_chain_of_causes_and_an_uncounted_queue_say_so),
        Scenario::of(identities_are_the_jvms_own_hashes),
        Scenario::core(a_copied_value_is_recorded_as_a_live_one_is).since(12),
        Scenario::core(code_that_was_compiled_on_standby_is_recorded),
    ];
    let others = [compared::scenarios(), inheritance::scenarios(), secrets::scenarios(), writes::scenarios()];
    own.into_iter().chain(others.into_iter().flatten()).collect()
}

fn a_copied_value_is_recorded_as_a_live_one_is(jdk: &Jdk) {
    // Identities differ from run to run.
    let usual = Program::of(jdk, "values.Copied").option("methods=**.Copied.put*").option("record-identity=false");
    let other_limits = ["record-fields.depth=3", "recorder.max-string-length=9", "record-arrays.max-items=2"];
    let mut limited = other_limits.into_iter().fold(usual.clone(), Program::option);
    if jdk.version >= 25 {
        limited = limited.flag("-XX:+UseCompactObjectHeaders");
    }
    // For each call: the key, the value and the result.
    let values = |program: Program| -> Vec<_> {
        let calls = program.record_alone().clean().calls();
        calls.iter().map(|call| [&call["args"][0], &call["args"][1], &call["result"]].map(Value::clone)).collect()
    };
    for program in [usual.clone(), limited] {
        let live = values(program.clone().with_fault("no-copies"));
        let (shipped, copied) = (values(program.clone()), values(program.with_fault("no-jni-reads")));
        assert_eq!([live.len(), shipped.len(), copied.len()], [2 * 600; 3]);
        live.iter().zip(&shipped).for_each(|(live, shipped)| assert_eq!(shipped, live));
        live.iter().zip(&copied).step_by(2).for_each(|(live, common)| assert_eq!(common, live));
        assert!(live.iter().zip(&copied).filter(|(live, copied)| copied != live).count() > 20, "JNI still reads");
        let hidden = live.iter().filter(|[_, value, _]| text(&value["text"]).contains("<redacted>")).count();
        assert!((60..900).contains(&hidden), "{hidden}");
    }
    let unread = values(usual.with_fault("no-copies,no-jni-reads"));
    assert!(unread.iter().all(|[key, ..]| !text(&key["text"]).contains("colour")), "the probe still copies");
}

fn code_that_was_compiled_on_standby_is_recorded(jdk: &Jdk) {
    let mut program = Program::of(jdk, "calls.CompiledFirst").flag("-Xbatch").option("methods=**.CompiledFirst.start");
    if jdk.version > 8 {
        program = program.flag("--add-opens=java.base/java.lang=ALL-UNNAMED");
    }
    let recorded = program.record_alone();
    assert_eq!(recorded.process.text(), "asleep: true\nasleep: false\n".repeat(2) + "200002\n");
    let tape = recorded.clean();
    assert!(tape.calls().iter().map(|call| text(&call["method"])).eq(["start", "dispatch", "add"].repeat(2)));
    assert_eq!(tape.run("tree").text().matches("total = ").count(), 2, "a field write is missing");
}

fn a_start_that_overflows_the_stack_leaves_no_recording_open(jdk: &Jdk) {
    let program = Program::of(jdk, "calls.StartsOnFullStack").flag("--add-opens=java.base/java.lang=ALL-UNNAMED");
    assert_eq!(program.option("methods=**.StartsOnFullStack.start").record_alone().process.stdout, b"open: 0\n");
}

fn a_value_under_a_secret_key_is_not_asked_for_its_text(jdk: &Jdk) {
    let program = Program::of(jdk, "values.Unprinted").option("methods=**.Unprinted.take");
    let recorded = program.option("print-types=**.Unprinted").record_alone();
    assert_eq!(recorded.process.text(), "map's colour\nentry's colour\n");
}

fn an_enum_key_and_a_builders_method_name_a_secret(jdk: &Jdk) {
    let calls = Program::of(jdk, "values.Unusual").record().clean().calls();
    let arguments = calls.iter().flat_map(|call| call["args"].as_array().unwrap());
    let shown: String = arguments.map(|argument| text(&argument["text"]).to_owned()).collect();
    assert_eq!(["canary", "<redacted>", "teal"].map(|part| shown.matches(part).count()), [0, 4, 3], "{shown}");
}

fn a_cut_chain_of_causes_and_an_uncounted_queue_say_so(jdk: &Jdk) {
    let tape = Program::of(jdk, "values.Unusual").option("methods=**.Unusual.take").record().clean();
    let calls = tape.calls();
    let [chain, queue] = [0, 1].map(|index| &calls[index]["args"][0]);
    let causes = std::iter::successors(Some(chain), |it| Some(&it["cause"]).filter(|cause| !cause.is_null()));
    assert_eq!(causes.filter(|it| it["truncated"] == true).count(), 1, "{chain}");
    assert!(text(&chain["text"]).ends_with('…'), "{chain}");
    assert!(queue["may_be_larger"] == true && queue["size"].as_u64() <= Some(150), "{queue}");
    assert!(tape.run("find root").stderr.contains("2 values cut short"));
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
