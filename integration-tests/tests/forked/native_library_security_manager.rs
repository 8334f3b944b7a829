//! Under a security manager Calltape records, or says in one line what it lacks. The application runs as without it.

use std::fs;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Recorded, Scenario, agent_jar, assert_like, built, text};

use crate::ahead_of_time::woven::Workshop;

const OUTPUT: &str = "hello you\ngoodbye you\n";
const MAIN: &str = "programs.startup.Guarded";

pub fn scenarios() -> Vec<Scenario> {
    let scenarios = [
        Scenario::core(the_line_names_the_grant_that_lets_the_agent_record),
        Scenario::core(a_later_manager_leaves_a_weaver_that_has_started_alone),
        Scenario::core(the_weaver_starts_under_a_later_manager),
        Scenario::core(the_flight_recorder_throws_nothing_under_a_later_manager),
        Scenario::core(woven_classes_name_the_grant_that_lets_them_record),
    ];
    scenarios.map(|it| it.until(23)).into()
}

/// From a jar, which unlike a directory needs no permission once it is open. It has a cache of its own.
fn guarded(jdk: &Jdk, manager: &str) -> Program {
    let program = Program::launched_by(jdk, &["-cp", "app.jar", MAIN, manager]).option("cache=cache");
    let words = ["cf", "app.jar", "-C", &built("programs/classes"), "programs/startup"];
    Finished::of(Command::new(jdk.tool("jar")).args(words).current_dir(program.path(""))).text();
    program
}

fn grant_for(jar: &str) -> String {
    format!("grant codeBase \"file:{jar}\" {{ permission java.security.AllPermission; }};")
}

#[track_caller]
fn run(program: &Program) -> Recorded {
    let recorded = program.record();
    assert_eq!(recorded.process.text(), OUTPUT);
    recorded
}

#[track_caller]
fn assert_all_is_recorded(recorded: Recorded) {
    let methods = recorded.clean().methods();
    assert!(["greet", "seeOff"].iter().all(|wanted| methods.iter().any(|it| it == wanted)), "{methods:?}");
}

fn the_line_names_the_grant_that_lets_the_agent_record(jdk: &Jdk) {
    let (program, grant) = (guarded(jdk, "none").flag("-Djava.security.manager"), grant_for(&agent_jar()));
    let refused = run(&program);
    let lacking = r#"("java.util.PropertyPermission" "*" "read,write")"#;
    let line = format!(
        "the security manager denies Calltape {lacking}; its policy needs `{grant}`; nothing is recorded, the application continues"
    );
    assert_eq!((refused.process.complaints(), refused.tape.path.exists()), (vec![&*line], false));

    let program = program.flag("-Djava.security.policy=policy");
    let too_little = grant.replace("java.security.AllPermission", r#"java.util.PropertyPermission "*", "read,write""#);
    fs::write(program.path("policy"), too_little).unwrap();
    assert_like(&run(&program).process.complaints().join("\n"), "the security manager denies *getClassLoader*");

    fs::write(program.path("policy"), grant).unwrap();
    assert_all_is_recorded(run(&program));

    let off = guarded(jdk, "none").flag("-Djava.security.manager").agent(&format!("{}=off", agent_jar()));
    assert_eq!(run(&off).process.complaints(), [""; 0]);
}

fn installing(jdk: &Jdk, manager: &str) -> Program {
    let program = guarded(jdk, manager);
    if jdk.version > 17 { program.flag("-Djava.security.manager=allow") } else { program }
}

fn a_later_manager_leaves_a_weaver_that_has_started_alone(jdk: &Jdk) {
    for manager in ["standard", "strict"] {
        assert_all_is_recorded(run(&installing(jdk, manager)));
    }
}

/// The classes that load before the manager come from the cache, so the weaver is first needed under it.
fn with_late_weaver(jdk: &Jdk, manager: &str) -> Program {
    let program = installing(jdk, manager).option("exclude-types=**$Greeter,**$Porter,**$Visitor");
    program.record_alone().clean();
    program.option("exclude-types=")
}

fn the_weaver_starts_under_a_later_manager(jdk: &Jdk) {
    for manager in ["standard", "strict", "strict-for-a-while"] {
        assert_all_is_recorded(run(&with_late_weaver(jdk, manager)));
    }
}

fn the_flight_recorder_throws_nothing_under_a_later_manager(jdk: &Jdk) {
    let recorded =
        run(&installing(jdk, "standard").argument("calltape-jfr").option("jfr=true").flag("-Djava.io.tmpdir=."));
    assert_like(&recorded.process.complaints().join("\n"), "*the security manager denies Calltape *");
    assert!(recorded.tape.methods().contains(&"greet".to_owned()));
}

fn woven_classes_name_the_grant_that_lets_them_record(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    let app = guarded(jdk, "none");
    shop.weave(&format!("--out woven --main-class {MAIN}"), &[app.path("app.jar").display().to_string()]).text();
    let line = format!("java -cp woven/app.jar:woven/calltape-tables.jar:woven/calltape-runtime.jar {MAIN} none");
    let grant = grant_for(shop.path("woven/calltape-runtime.jar").to_str().unwrap());

    let refused = shop.record(&line, "-Djava.security.manager", "run.tape").process;
    assert_eq!(refused.text(), OUTPUT);
    assert_like(&refused.complaints().join("\n"), &format!("the security manager denies Calltape (*`{grant}`; *"));

    shop.write("policy", grant);
    let recorded = shop.record(&line, "-Djava.security.manager -Djava.security.policy=policy", "run.tape");
    assert_eq!(recorded.process.text(), OUTPUT);
    let calls = recorded.clean().calls();
    assert_like(text(&calls.last().unwrap()["args"][0]["text"]), r#"*Visitor@*name="you"*"#);

    let allow = if jdk.version > 17 { "-Djava.security.manager=allow" } else { "" };
    let later = shop.record(&line.replace(" none", " strict"), allow, "later.tape");
    assert_eq!(later.process.text(), OUTPUT);
    assert_all_is_recorded(later);
}
