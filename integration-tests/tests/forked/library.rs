//! The Java library, in JVMs that are set up in ways of their own.

use std::fs;
use std::path::Path;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, assert_like, built, project};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(no_option_lets_an_assertion_pass_in_vain).since(11),
        Scenario::core(the_lone_jar_has_the_agent_attached_and_leaves_no_file),
        Scenario::core(threads_that_waited_before_the_agent_came_are_followed),
    ]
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

/// Runs a program that has only a copy of the library's jar. `home` gets that and the cache.
fn without_flag(jdk: &Jdk, class: &str, home: &Program, project_folder: &Path) -> Finished {
    fs::copy(built("install/calltape/lib/calltape-api.jar"), home.path("api.jar")).unwrap();
    let class_path = format!("{}:{}", home.path("api.jar").display(), home.path("").display());
    let source = project(&format!("integration-tests/programs/src/library/{class}.java"));
    Finished::of(Command::new(jdk.tool("javac")).args(["-cp", &class_path, "-d"]).arg(home.path("")).arg(source))
        .text();

    let mut java = Command::new(jdk.tool("java"));
    java.args(["-cp", &class_path, class]).current_dir(project_folder).env("XDG_CACHE_HOME", home.path("cache"));
    Finished::of(&mut java)
}

fn threads_that_waited_before_the_agent_came_are_followed(jdk: &Jdk) {
    let home = Program::launched_by(jdk, &[]);
    assert_eq!(without_flag(jdk, "HasOldPools", &home, &home.path("")).text(), "1\n".repeat(4));
}

fn the_lone_jar_has_the_agent_attached_and_leaves_no_file(jdk: &Jdk) {
    let (project_folder, home) = (tempfile::tempdir().unwrap(), Program::launched_by(jdk, &[]));
    let finished = without_flag(jdk, "HasNoFlag", &home, project_folder.path());
    assert_like(&finished.text(), "5\n5\nOf the writes to HasNoFlag.visits, * was running before the agent came, *\n");
    assert_eq!(finished.complaints(), [""; 0]);
    assert_eq!(fs::read_dir(&project_folder).unwrap().count(), 0);
    assert_eq!(fs::read_dir(home.path("cache/calltape/blocks")).unwrap().count(), 1);
}
