mod agent_options;
mod jvm_flags;
mod stack;
#[cfg(target_os = "linux")]
mod supervisor;
#[cfg(target_os = "linux")]
mod tape_list;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

pub use self::agent_options::AgentOptions;
use crate::Finish;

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
        #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
        let options = self.options.checked()?;
        let mut agent_flags = vec![OsString::from("-javaagent:")];
        agent_flags[0].push(agent_jar()?);
        agent_flags
            .extend(self.options.settings().map(|(spec, value)| format!("-Dcalltape.{}={value}", spec.name).into()));

        let (program, arguments) = self.command.split_first().context("no command is given")?;
        let mut command = Command::new(program);
        let is_java = Path::new(program).file_stem().is_some_and(|name| name == "java" || name == "javaw");
        // Somebody must outlive a JVM that dies in a test, to name that.
        #[cfg(target_os = "linux")]
        if (!is_java || options.tests) && !supervisor::take_up(&mut command)? {
            supervisor::end_like(tape_list::around(options.quiet || is_java, supervisor::run_again)?);
        }
        if is_java {
            stack::pass_to_java(command.args(agent_flags), arguments)?;
        } else {
            jvm_flags::append(&mut command, jvm_flags::TOOL_OPTIONS, &agent_flags);
            stack::pass_to_descendants(command.args(arguments));
        }
        Err(replace_process(&mut command)).with_context(|| format!("cannot run {}", program.display()))
    }
}

pub fn agent_jar() -> Result<PathBuf> {
    let command = std::env::current_exe()?.canonicalize()?;
    let jar = command.ancestors().nth(2).unwrap_or(&command).join("lib").join("calltape-agent.jar");
    if !jar.is_file() {
        bail!(
            "the agent is not at {}; keep bin and lib together, and put a link on the PATH rather than a copy",
            jar.display()
        );
    }
    Ok(jar)
}

/// Becomes the command, so that its status and signals need no passing on. It returns only if that fails.
#[cfg(unix)]
fn replace_process(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(command: &mut Command) -> std::io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
