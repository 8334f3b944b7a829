mod maven;
mod report;

use std::ffi::OsString;

use anyhow::{Result, bail};
use calltape_control::RunEntry;
use calltape_options::{Options, Rerun};
use calltape_query::text::excerpt;

use crate::installation::{agent_flag, agent_jar, library, own_name};
use crate::launch::fork::ForkOptions;
use crate::launch::{AgentOptions, Logged, Tool, jit, rerun, stack, supervise};
use crate::platform;
use crate::terminal::{Finish, quoted};

/// A plain `java` has no module, and so no folder for its output.
const PLAIN_TAPES: &str = "calltape-tapes";

/// Record a project's tests, with no change to the project
///
/// The command is Maven, Gradle, or a `java` that runs a JUnit or TestNG launcher. Only the JVMs that run tests are
/// recorded, and the exit status is the command's. At the end each failed test is printed with the command that opens
/// it. Reading commands that are given no tape then open this run's.
#[derive(clap::Args)]
#[command(
    override_usage = "calltape test [--OPTION VALUE]... -- COMMAND...",
    mut_arg("file", |it| it.value_name("DIR").help("Where the tapes go [default: each module's target/calltape or build/calltape]")),
    mut_arg("keep-tapes", |it| it.help("With all, the JVMs whose tests have passed keep their tapes too [default: failed]")),
    mut_arg("max-size", |it| it.help("Stay within this size by dropping the oldest passing tests [default: 1 GiB; none with --keep-tapes all]")),
    mut_arg("quiet", |it| it.hide(true)),
    mut_arg("task", |it| it.hide(true)),
    mut_arg("tests", |it| it.hide(true)),
    after_help = "\
Examples:
  calltape test -- mvn verify
  calltape test --keep-tapes all --file tapes -- ./gradlew test --tests CartTest
  calltape test -- java -jar junit-platform-console-standalone.jar execute -cp classes --scan-classpath"
)]
pub struct Test {
    #[command(flatten)]
    options: AgentOptions,

    /// The build's command and its arguments
    #[arg(id = "program", required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Test {
    pub fn run(self) -> Result<Finish> {
        let (options, settings) = (self.options.checked()?, self.settings()?);
        let Some((place, tool)) = Tool::among(&self.command) else {
            bail!(
                "{} is not mvn, mvnw, gradle, gradlew or java; if a script runs one of those, put `calltape test --` there",
                excerpt(&self.command[0].to_string_lossy())
            );
        };
        let (launcher, arguments) = self.command.split_at(place + 1);
        let mut command = platform::command(&launcher[0]);
        command.args(&launcher[1..]);
        match tool {
            Tool::Maven => _ = command.args(maven::with_extension(arguments, &library("calltape-maven.jar")?)?),
            Tool::Gradle => _ = command.arg("--init-script").arg(library("calltape.init.gradle")?).args(arguments),
            Tool::Java => {
                // As an agent that does nothing, the jar comes onto the class path even beside `-jar`.
                command.args([library("calltape-junit.jar")?, agent_jar()?].map(|jar| agent_flag(&jar)));
                command.args(ForkOptions::new(&std::path::absolute(PLAIN_TAPES)?, true, settings.clone()).flags());
                command.args(jit::flags(&Vec::from_iter(arguments.iter().map(|it| it.to_string_lossy().into_owned()))));
                stack::pass_to_java(&mut command, arguments, options.stack_factor)?;
            }
        }
        let conclude = |logged: &Logged, status| {
            report::print(logged, status, &|test| self.rerun_command(test, &options));
            if tool == Tool::Java {
                // It goes only if it is empty.
                let _ = std::fs::remove_dir(PLAIN_TAPES);
            }
        };
        match supervise(&mut command, Some(RunEntry::Tests(settings)), conclude)? {}
    }

    fn rerun_command(&self, test: &Rerun, options: &Options) -> String {
        let mut words = Vec::new();
        for (spec, value) in self.options.settings() {
            // Without its token, the address would be refused.
            let needs_secret = spec.name == "control-address" && options.control_token_file.is_none();
            if !spec.is_secret() && !needs_secret && spec.name != "budget" {
                words.extend([format!("--{}", spec.name), value.to_owned()]);
            }
        }
        words.push("--".to_owned());
        words.extend(self.command.iter().map(|word| word.to_string_lossy().into_owned()));
        let rest = rerun::command_line(&words, &options.secrets);
        format!("{} test --rerun {} {rest}", own_name(), quoted(test.to_string()))
    }

    fn settings(&self) -> Result<Vec<(String, String)>> {
        let given =
            self.options.with_whole_paths()?.into_iter().filter(|(spec, it)| spec.is_switch() || !it.is_empty());
        let given = given.map(|(spec, value)| match spec.name {
            "file" if !value.ends_with(".tape") => (spec.name.to_owned(), ForkOptions::folder(&value)),
            name => (name.to_owned(), value),
        });
        Ok([("quiet".to_owned(), "true".to_owned())].into_iter().chain(given).collect())
    }
}
