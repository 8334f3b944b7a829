//! A recursion that fits its stack without the agent also fits under `calltape run`.

use std::fs;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, built};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(run_scales_the_default_stack),
        Scenario::of(run_scales_a_stack_size_that_is_given),
        Scenario::of(a_factor_of_one_leaves_the_stack_as_it_is),
        Scenario::of(run_scales_the_stack_of_a_scripts_jvm).since(9),
        Scenario::of(run_scales_a_stack_size_in_an_argument_file).since(9),
    ]
}

/// So many plain frames fit into 1 MB and 96 MB, and woven ones do not. The second also overflows the scaled default.
const SHALLOW: u64 = 8_500;
const DEEP: u64 = 850_000;

struct Recursion<'a> {
    jdk: &'a Jdk,
    program: Program,
    depth: u64,
    variable: Option<(&'a str, &'a str)>,
    script: &'a [&'a str],
}

impl<'a> Recursion<'a> {
    fn of(jdk: &'a Jdk, depth: u64) -> Self {
        Recursion { jdk, program: Program::of(jdk, "limits.Depth"), depth, variable: None, script: &[] }
    }

    fn with(self, variable: &'a str, value: &'a str) -> Self {
        Recursion { variable: Some((variable, value)), ..self }
    }

    fn in_script(self) -> Self {
        Recursion { script: &["sh", "-c", r#""$@"; exit"#, "sh"], ..self }
    }

    #[track_caller]
    fn check(&self, flags: &[&str]) {
        self.check_launched_by(&[flags, &["-cp", &built("programs/classes"), "programs.limits.Depth"]].concat());
    }

    /// Interpreted frames have the same size in every run. The last argument is the program's, and no flag.
    #[track_caller]
    fn check_launched_by(&self, arguments: &[&str]) {
        let (java, depth) = (self.jdk.tool("java"), self.depth.to_string());
        let words = [self.script, &[&java, "-Xint"], arguments, &[&depth, "-Xss1k"]].concat();
        let output = |command: &mut Command| Finished::of(command.envs(self.variable)).text();
        let plain = output(Command::new(words[0]).args(&words[1..]).current_dir(self.program.path("")));
        assert!(plain.contains(&format!("depth {depth}")) && !plain.contains("overflow"), "{plain}");
        assert_eq!(
            output(super::run(&self.program).arg("--").args(&words)),
            plain,
            "{arguments:?} {:?}",
            self.variable
        );
    }
}

fn run_scales_the_default_stack(jdk: &Jdk) {
    Recursion::of(jdk, SHALLOW).check(&[]);
    // Neither size reaches the main thread.
    Recursion::of(jdk, SHALLOW).with("JAVA_TOOL_OPTIONS", "-Xss256k").check(&["-XX:ThreadStackSize=1024"]);
}

fn run_scales_a_stack_size_that_is_given(jdk: &Jdk) {
    Recursion::of(jdk, DEEP).check(&["-Xss256k", "-cp", "unused", "-Xss96M"]);
    Recursion::of(jdk, DEEP).check(&["-XX:ThreadStackSize=98304", "-DsparesMain=true"]);
    for variable in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"] {
        Recursion::of(jdk, DEEP).with(variable, "'-Xss96m'").check(&["-DsparesMain=true"]);
    }
}

fn run_scales_the_stack_of_a_scripts_jvm(jdk: &Jdk) {
    Recursion::of(jdk, SHALLOW).in_script().check(&[]);
    Recursion::of(jdk, DEEP).in_script().with("JDK_JAVA_OPTIONS", "-Xss96m").check(&[]);
}

fn run_scales_a_stack_size_in_an_argument_file(jdk: &Jdk) {
    let recursion = Recursion::of(jdk, DEEP);
    let flags = "# not -Xss1k\n\"-Xss\\\n  96m\"";
    let whole = format!("{flags} -cp '{}' programs.limits.Depth", built("programs/classes"));
    fs::write(recursion.program.path("flags"), flags).unwrap();
    fs::write(recursion.program.path("whole"), whole).unwrap();
    recursion.check(&["@flags"]);
    recursion.check_launched_by(&["@whole"]);
}

fn a_factor_of_one_leaves_the_stack_as_it_is(jdk: &Jdk) {
    let program = Program::of(jdk, "limits.Depth");
    for (factor, kilobytes) in [("1", "640"), ("3", "3072")] {
        let java = ["--", &jdk.tool("java"), "-Xss640k", "-XX:+PrintFlagsFinal", "-version"];
        let flags = Finished::of(super::run(&program).args(["--stack-factor", factor]).args(java)).text();
        let line = flags.lines().find(|line| line.contains(" ThreadStackSize ")).unwrap();
        assert_eq!(line.split_whitespace().nth(3), Some(kilobytes), "{line}");
    }
}
