use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};

use crate::installation::{agent_flag, agent_jar, own_name};
use crate::launch::{AgentOptions, Logged, crashes, jvm_flags, replace_process, stack, supervise};
use crate::platform;
use crate::terminal::Finish;
use crate::terminal::output::warn;

/// Record a command
///
/// The command's exit status and signals pass through. If it is not `java` itself, the agent goes into
/// JAVA_TOOL_OPTIONS, each JVM that the command starts writes a tape of its own, and those are listed at the end.
/// Threads get larger stacks, since woven methods need more.
#[derive(clap::Args)]
#[command(
    override_usage = "calltape run [--OPTION VALUE]... -- COMMAND...",
    after_help = "\
Patterns: ** spans packages, * and ? stay within a name, - excludes, commas part a list.

Examples:
  calltape run -- java -jar app.jar
  calltape run --file run.tape --methods '**.OrderService.place' -- java -cp app.jar com.acme.Main
  calltape run --methods 'com.acme.**.*Service.*' --exclude-packages org.slf4j -- ./start.sh"
)]
pub struct Run {
    #[command(flatten)]
    options: AgentOptions,

    /// The command and its arguments
    #[arg(id = "program", required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Run {
    pub fn run(self) -> Result<Finish> {
        let options = self.options.checked()?;
        let mut agent_flags = vec![agent_flag(&agent_jar()?)];
        agent_flags
            .extend(self.options.settings().map(|(spec, value)| format!("-Dcalltape.{}={value}", spec.name).into()));

        let (program, arguments) = self.command.split_first().context("no command is given")?;
        let mut command = platform::command(program);
        let is_java = Path::new(program).file_stem().is_some_and(|name| name == "java" || name == "javaw");
        if is_java {
            stack::pass_to_java(command.args(agent_flags), arguments, options.stack_factor)?;
        } else {
            jvm_flags::append(&mut command, jvm_flags::TOOL_OPTIONS, &agent_flags);
            stack::pass_to_descendants(command.args(arguments), options.stack_factor);
        }
        // Somebody must outlive a JVM that dies in a test, to name that.
        if is_java && !options.tests {
            match replace_process(&mut command)? {}
        }
        match supervise(&mut command, None, |logged, _| list_tapes(logged, options.quiet || is_java))? {}
    }
}

fn list_tapes(logged: &Logged, is_quiet: bool) {
    let tapes = logged.tapes();
    for (index, tape) in tapes.iter().enumerate() {
        crashes::report(tape, &own_name());
        if !is_quiet {
            warn(&format!("tape {} of {}: {}", index + 1, tapes.len(), tape.display()));
        }
    }
}
