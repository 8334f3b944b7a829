//! Exports that are meant for other people: with `--redact`, and as a small tape.

use std::fs;

use calltape_integration_tests::{Jdk, Program, Scenario, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![Scenario::of(a_shared_export_lacks_the_secrets_that_the_agent_let_through)]
}

/// The program passes `canary` under the built-in names, and has a `pin` of 4711 and a `user` called `ada`.
fn a_shared_export_lacks_the_secrets_that_the_agent_let_through(jdk: &Jdk) {
    let program = Program::of(jdk, "values.Secrets").option("redact=none");
    let tape = program.record_alone().clean();
    let export = |name: &str, flags: &str| {
        tape.run(&format!("export {flags} --out {}", program.path(name).display())).text();
        program.path(name)
    };
    let secrets_in = |shown: &str| ["canary", "pin=4711", "ada:"].map(|secret| shown.contains(secret));
    for (name, flags, is_there) in [("plain", "", true), ("redacted", "--redact pin --redact ada", false)] {
        export(&format!("{name}.tape"), flags);
        let calls = program.tape(&format!("{name}.tape")).json("tree");
        let methods: Vec<_> = calls.iter().map(|call| text(&call["method"])).collect();
        assert_eq!(methods.join(" "), "main <init> getApiKey logIn setHeader nextTokenName setHeader connect");
        let page = fs::read_to_string(export(&format!("{name}.html"), flags)).unwrap();
        for shown in [serde_json::to_string(&calls).unwrap(), page] {
            assert!(shown.contains("no secret") && secrets_in(&shown) == [is_there; 3], "{name}: {shown}");
        }
    }
}
