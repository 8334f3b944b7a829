//! The command that is printed for a failed test which the budget has cut. The plugin's tests have the build tools.

use std::fs;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, built, calltape, text};

const TOKEN: &str = "0123456789abcdefXYZ";
const ENGINES: &str = "programs.frameworks.Engines";

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(jupiter_reruns_the_method_or_else_the_class),
        Scenario::of(cut_set_up_is_a_gap_of_a_later_failure_and_the_rerun_has_it),
        Scenario::of(cut_set_up_counts_only_if_it_is_own_work_and_the_test_may_rely_on_it),
        Scenario::of(other_engines_rerun_what_they_can_select).since(11),
        Scenario::of(junit_4_and_testng_rerun_without_the_platform).since(11),
        Scenario::of(a_killed_or_flaky_test_gets_its_tape_too),
        Scenario::of(the_bare_agent_names_the_option),
    ]
}

fn class_path(release: &str) -> String {
    format!("{}:{}", built("frameworks/classes"), built(&format!("frameworks/{release}/*")))
}

/// A first run under `calltape test`.
struct Run {
    directory: Program,
    stderr: String,
}

impl Run {
    fn of(jdk: &Jdk, options: &str, release: &str, main: &str) -> Self {
        let directory = Program::launched_by(jdk, &[]);
        let mut command = calltape();
        command.args(["test", "--file", "my tapes", "--control-token", TOKEN]).args(options.split_whitespace());
        command.args(["--", &jdk.tool("java"), "-XX:TieredStopAtLevel=1", "-cp", &class_path(release)]);
        let mut run = Run { directory, stderr: String::new() };
        run.stderr = run.start(command.args(main.split(' '))).stderr;
        assert!(!run.stderr.contains(TOKEN), "{}", run.stderr);
        run
    }

    fn start(&self, command: &mut Command) -> Finished {
        Finished::of(command.current_dir(self.directory.path("")).env("XDG_CACHE_HOME", self.directory.path("cache")))
    }

    fn command_for(&self, failure: &str) -> Option<&str> {
        let mut lines = self.stderr.lines().skip_while(|line| !line.contains(&format!("{failure} failed")));
        lines.nth(2).unwrap_or_else(|| panic!("{failure}: {}", self.stderr)).strip_prefix("  Rerun in full: ")
    }

    /// The one about set-up, under the tree of a failed test.
    fn set_up_gap(&self, test: &str) -> Option<String> {
        let tree = self.directory.tape("my tapes").run(&format!("tree --failed --test {test} --app"));
        tree.stderr.lines().find(|line| line.contains("set-up that ran before")).map(String::from)
    }

    /// Pastes it into a shell. `expected` has the names of the tests that then run, and of the containers that fail.
    #[track_caller]
    fn assert_reruns(&self, failure: &str, expected: &[&str]) {
        let command = self.command_for(failure).unwrap_or_else(|| panic!("{failure}: {}", self.stderr));
        fs::remove_dir_all(self.directory.path("my tapes")).unwrap();
        let said = self.start(Command::new("sh").args(["-c", command])).stderr;
        let tape = self.directory.tape("my tapes");
        let spans = tape.json("list").into_iter().map(|mut recording| recording["span"].take());
        let told = spans.filter(|span| span["kind"] == "test" || span["outcome"] == "failed");
        let mut names: Vec<_> = told.map(|span| text(&span["name"]).to_owned()).collect();
        names.sort();
        assert_eq!(names, expected, "{command}\n{said}");
        assert!(!tape.run("tree --json").text().contains(r#""reason":"budget""#), "{command}");
        assert!(!said.contains("Rerun in full"), "{said}");
    }
}

fn jupiter_reruns_the_method_or_else_the_class(jdk: &Jdk) {
    let classes = ["Jupiter", "Sourced", "SetUp", "Constructed"].map(|name| format!("RerunCases${name}")).join(" ");
    let run = Run::of(jdk, "", "platform", &format!("{ENGINES} {classes}"));
    assert!(run.directory.tape("my tapes").run("tree --json").text().contains(r#""reason":"budget""#));
    assert_eq!(run.command_for("uncut()"), None);
    run.assert_reruns("inherited()", &["inherited()"]);
    run.assert_reruns("nested()", &["nested()"]);
    run.assert_reruns("row 2", &["row 1", "row 2"]);
    run.assert_reruns("made", &["made"]);
    run.assert_reruns("sourced", &["sourced"]);
    run.assert_reruns("$SetUp", &["RerunCases$SetUp"]);
    run.assert_reruns("late()", &["late()"]);

    let run = Run::of(jdk, "", "platform", &format!("{ENGINES} RerunCases$Launching"));
    for failure in ["launches()", "sourced"] {
        run.assert_reruns(failure, &["launches()"]);
        assert_eq!(run.directory.tape("my tapes").json("tree --method RerunCases.spend --depth 0").len(), 2);
    }
}

fn cut_set_up_is_a_gap_of_a_later_failure_and_the_rerun_has_it(jdk: &Jdk) {
    for (options, class, (test, failure), set_up, rerun) in [
        ("", "Initialised", ("second", "second()"), "Table.<clinit>", &["second()"][..]),
        ("", "Initialised", ("third", "entry 200"), "Table.<clinit>", &["entry 2", "entry 200"]),
        ("", "Prepared", ("prepared", "prepared()"), "Prepared", &["prepared()"]),
        ("--max-age 4s", "Aged", ("late", "late()"), "Table.<clinit>", &["late()"]),
    ] {
        let run = Run::of(jdk, options, "platform", &format!("{ENGINES} CutSetUpCases${class}"));
        let gap = run.set_up_gap(test).unwrap_or_else(|| panic!("{test} has no gap: {}", run.stderr));
        assert!(gap.contains(set_up), "{gap}");
        let has_set_up = run.directory.tape("my tapes").methods().iter().any(|method| method == "squares");
        assert_eq!(has_set_up, options.is_empty(), "{test}");
        run.assert_reruns(failure, rerun);
        assert_eq!(run.directory.tape("my tapes").json("find 200 --in argument --method square").len(), 1, "{test}");
    }
}

fn cut_set_up_counts_only_if_it_is_own_work_and_the_test_may_rely_on_it(jdk: &Jdk) {
    let place = Program::launched_by(jdk, &[]);
    let (jar, library) = (place.path("library.jar"), "programs/frameworks/CutSetUpCases$Library.class");
    let mut pack = Command::new(jdk.tool("jar"));
    Finished::of(pack.arg("cf").arg(&jar).args(["-C", &built("frameworks/classes"), library])).text();
    let class_path = format!("{}:{}", jar.display(), class_path("platform"));
    let classes = ["Prepared", "Unrelated", "Direct"].map(|name| format!("CutSetUpCases${name}")).join(" ");
    let run = Run::of(jdk, "", "platform", &format!("-cp {class_path} {ENGINES} {classes}"));
    let counted = run.directory.tape("my tapes").run("tree --method Unrelated.<clinit> --json").text();
    assert!(counted.contains(r#""reason":"budget""#), "{counted}");
    assert_eq!((run.command_for("unrelated()"), run.set_up_gap("unrelated")), (None, None));
    assert!(run.command_for("direct()").is_some(), "{}", run.stderr);
    assert!(run.set_up_gap("direct").is_some_and(|gap| gap.contains("Direct.<clinit>")));
}

fn other_engines_rerun_what_they_can_select(jdk: &Jdk) {
    let feature = "it's \"5%\" of #1, or é";
    Run::of(jdk, "--budget 1", "spock", &format!("{ENGINES} SpockRerunCases")).assert_reruns(feature, &[feature]);
    let run = Run::of(jdk, "", "testng-engine", &format!("{ENGINES} RerunCases$TestNg TestNgChainCases"));
    run.assert_reruns("second", &["first", "second"]);
    for release in ["kotest-5", "kotest-6"] {
        let main = format!("-Dkotest.framework.classpath.scanning.autoscan.disable=true {ENGINES}");
        let run = Run::of(jdk, "--budget 1", release, &format!("{main} KotestCases KotestSetUpCases"));
        run.assert_reruns("is wrong", &["is last", "is right", "is wrong", "moves"]);
    }
}

fn junit_4_and_testng_rerun_without_the_platform(jdk: &Jdk) {
    let cases = "programs.frameworks.RerunCases";
    let run = Run::of(jdk, "", "junit-4.12", &format!("org.junit.runner.JUnitCore {cases}$JUnit4 {cases}$JUnit4SetUp"));
    run.assert_reruns("rows[1]", &["rows[0]", "rows[1]"]);
    run.assert_reruns("$JUnit4SetUp", &["RerunCases$JUnit4SetUp"]);
    for release in ["testng-6", "testng-7"] {
        let classes = format!("{cases}$TestNg,programs.frameworks.TestNgChainCases");
        let main = format!("org.testng.TestNG -usedefaultlisteners false -testclass {classes}");
        let run = Run::of(jdk, "", release, &main);
        run.assert_reruns("alone", &["alone"]);
        run.assert_reruns("second", &["first", "second"]);
    }
}

fn a_killed_or_flaky_test_gets_its_tape_too(jdk: &Jdk) {
    Run::of(jdk, "", "platform", &format!("{ENGINES} RerunCases$Killed")).assert_reruns("halts()", &["halts()"]);
    Run::of(jdk, "", "platform", &format!("{ENGINES} RerunCases$Flaky")).assert_reruns("once()", &["once()"]);
}

fn the_bare_agent_names_the_option(jdk: &Jdk) {
    let class_path = format!("{}:{}", class_path("platform"), built("install/calltape/lib/calltape-junit.jar"));
    let program = || Program::launched_by(jdk, &["-cp", &class_path, ENGINES, "RerunCases$Jupiter"]).option("tests");
    let said = program().record_alone().process.stderr;
    let line = said.lines().skip_while(|line| !line.contains("inherited() failed. See: ")).nth(1).unwrap();
    let word = line.strip_prefix("  To rerun it in full, give the tests' JVM: ").unwrap_or_else(|| panic!("{said}"));
    let flag = Finished::of(Command::new("sh").args(["-c", &format!("printf %s {word}")])).text();
    let rerun = program().flag(&flag).record_alone();
    assert_eq!(rerun.process.text(), "verdict FAILED\n");
    assert_eq!(rerun.tape.methods().iter().filter(|method| *method == "step").count(), 150);
}
