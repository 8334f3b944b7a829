//! The Java library, in JVMs that are set up in ways of their own.

use calltape_integration_tests::{Jdk, Program, Scenario, assert_like, built, project};

pub fn scenarios() -> Vec<Scenario> {
    vec![Scenario::of(no_option_lets_an_assertion_pass_in_vain).since(11)]
}

fn from_source(jdk: &Jdk, class: &str) -> Program {
    let source = project(&format!("integration-tests/programs/src/library/{class}.java"));
    Program::launched_by(jdk, &["-cp", &built("install/calltape/lib/calltape-api.jar"), &source.display().to_string()])
}

fn no_option_lets_an_assertion_pass_in_vain(jdk: &Jdk) {
    let cases = [
        ("exclude-methods=Mailer.send", "send SmtpMailer.send Mailer.send", "*cannot be counted*"),
        ("follow-async=false", "later", "*follow-async=false*"),
        ("quiet", "parse AssertsNone.parse", "*parse, whose calls are not recorded*"),
    ];
    for (option, names, reason) in cases {
        let program = from_source(jdk, "AssertsNone").option("start=api").option(option);
        let output = names.split(' ').fold(program, Program::argument).record_alone().process.text();
        assert_eq!(output.lines().count(), 2 * names.split(' ').count(), "{output}");
        assert!(!output.contains(" passed"), "{output}");
        output.lines().step_by(2).for_each(|of_own_tape| assert_like(of_own_tape, reason));
    }
}
