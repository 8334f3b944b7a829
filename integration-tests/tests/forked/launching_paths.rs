//! Paths in containers, which often have neither a locale nor a user's passwd entry.

use calltape_integration_tests::{Jdk, Program, Scenario, agent_jar, assert_like};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(a_name_keeps_its_letters_without_a_locale),
        Scenario::of(the_home_directory_is_that_of_the_environment),
    ]
}

fn busy(jdk: &Jdk) -> Program {
    Program::of(jdk, "limits.Busy").argument("1")
}

fn a_name_keeps_its_letters_without_a_locale(jdk: &Jdk) {
    for program in [
        busy(jdk).option("file=prüfung/日誌.tape"),
        busy(jdk).agent(&format!("{}=file=prüfung/日誌.tape", agent_jar())),
    ] {
        let program = program.env("LC_ALL", "C");
        assert_like(&program.record().process.stderr, "calltape: recording to */prüfung/日誌.tape\n");
        assert_eq!(program.tape("prüfung/日誌.tape").counts().0, 1);
    }
}

fn the_home_directory_is_that_of_the_environment(jdk: &Jdk) {
    let program = busy(jdk).flag("-Duser.home=?").option("file=~/c.tape");
    let home = program.path("home").display().to_string();
    program.clone().env("HOME", &home).record().process.text();
    assert_eq!(program.tape("home/c.tape").counts().0, 1);

    let line = "~/c.tape names the home directory, but there is none (set HOME); nothing is recorded, *";
    assert_like(&program.clone().env("HOME", "").record().process.complaints().join("\n"), line);
    assert!(!program.path("?").exists());
}
