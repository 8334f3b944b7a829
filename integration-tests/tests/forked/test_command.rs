//! `calltape test` with a plain `java`, and the commands that then need no tape. The plugin's tests have the build tools.

use std::fs;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, assert_like, built, calltape};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(a_failure_is_printed_at_the_end_and_read_with_no_tape_named),
        Scenario::of(a_pass_is_one_line_and_leaves_no_file),
        Scenario::of(what_is_no_build_is_refused),
    ]
}

/// A directory with a cache of its own for the list of runs.
struct Project<'a>(Program, &'a Jdk);

impl<'a> Project<'a> {
    fn new(jdk: &'a Jdk) -> Self {
        let project = Project(Program::launched_by(jdk, &[]), jdk);
        fs::create_dir(project.0.path("project")).unwrap();
        project
    }

    fn run(&self, command: &mut Command) -> Finished {
        Finished::of(command.current_dir(self.0.path("project")).env("XDG_CACHE_HOME", self.0.path("cache")))
    }

    fn calltape(&self, words: &str) -> Finished {
        self.run(calltape().args(words.split_whitespace()))
    }

    fn test(&self, options: &str, class: &str) -> Finished {
        self.test_within(options, &[], class)
    }

    /// With `-jar`, which lets no flag add to the class path.
    fn test_within(&self, options: &str, wrapper: &[&str], class: &str) -> Finished {
        let jars = fs::read_dir(built("frameworks/junit-4.13")).unwrap().map(|jar| jar.unwrap().path());
        let entries: String = jars.map(|jar| format!("\n  {}", jar.display())).collect();
        let class_path = format!("Class-Path: {}/{entries}\n", built("frameworks/classes"));
        fs::write(self.0.path("manifest"), format!("Main-Class: org.junit.runner.JUnitCore\n{class_path}")).unwrap();
        self.run(Command::new(self.1.tool("jar")).args(["cfm", "../tests.jar", "../manifest"])).text();
        let mut command = calltape();
        command.arg("test").args(options.split_whitespace()).arg("--").args(wrapper);
        command.args([&self.1.tool("java"), "-jar", "../tests.jar"]);
        self.run(command.arg(format!("programs.frameworks.{class}")))
    }
}

fn a_failure_is_printed_at_the_end_and_read_with_no_tape_named(jdk: &Jdk) {
    let project = Project::new(jdk);
    let run = project.test("", "SetUpCases$JUnit4");
    assert_eq!(run.status.code(), Some(1));
    let lines = [
        r#"calltape: SetUpCases$JUnit4 > fails failed: NumberFormatException: For input string: "test""#,
        "  See: * explain calltape-tapes/*.tape --call *.1",
        "calltape: recorded 1 test in 1 JVM (*); 1 failed; kept 1 tape in calltape-tapes\n",
    ];
    assert_like(&run.stderr, &lines.join("\n"));
    let printed = run.stderr.lines().nth(1).unwrap().trim_start_matches("  See: ");
    let tree = project.run(Command::new("sh").args(["-c", printed])).text();
    assert!(tree.contains(r#"parse(text: "test") threw"#), "{tree}");

    let without_tape = project.calltape("explain").text();
    assert_eq!(without_tape.split("Next: ").next(), tree.split("Next: ").next());
    let id = printed.rsplit(' ').next().unwrap();
    for words in ["list", "summary", "info", "exceptions", "stats", "find parse", &format!("show {id}")] {
        assert!(!project.calltape(words).text().is_empty(), "{words}");
    }
    assert_like(&project.calltape("find calltape-tapes").stderr, "*names tapes; after it, say what to look for*\n");
    fs::remove_dir_all(project.0.path("project/calltape-tapes")).unwrap();
    assert_like(&project.calltape("list").stderr, "calltape: the tapes of the last `calltape test` here are gone*\n");
}

fn a_pass_is_one_line_and_leaves_no_file(jdk: &Jdk) {
    let project = Project::new(jdk);
    assert_like(&project.calltape("list").stderr, "calltape: no tape is named, and `calltape test` has recorded *\n");
    let run = project.test("", "JUnit4Cases$Passing");
    run.text();
    assert_like(&run.stderr, "calltape: recorded 1 test in 1 JVM (*); none failed; kept no tape\n");
    assert_eq!(fs::read_dir(project.0.path("project")).unwrap().count(), 0);

    let run = project.test("--keep-tapes ALL --file kept", "JUnit4Cases$Passing");
    assert_like(&run.stderr, "calltape: recorded 1 test in 1 JVM (*); none failed; kept 1 tape in kept\n");
    assert!(project.calltape("list").text().contains("Passing.fine passed"));

    let run = project.test_within("", &["sh", "-c", r#""$0" "$@"; exit 3"#], "JUnit4Cases$Passing");
    assert_like(&run.stderr, "calltape: recorded 1 test in 1 JVM (*); none of those failed, but the command did; *\n");
}

fn what_is_no_build_is_refused(jdk: &Jdk) {
    let project = Project::new(jdk);
    let refusal = project.calltape("test -- touch ran");
    assert_like(&refusal.stderr, "calltape: touch is not mvn, mvnw, gradle, gradlew or java; *\n");
    assert_eq!((refusal.status.code(), project.0.path("project/ran").exists()), (Some(2), false));
}
