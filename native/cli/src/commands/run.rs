use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use calltape_options::{OptionSpec, Options, TABLE};
use clap::{Arg, ArgAction, ArgMatches};

use crate::Finish;

/// Record a command
///
/// The command's exit status and signals pass through. If it is not `java` itself, the agent goes into
/// JAVA_TOOL_OPTIONS, and each JVM that the command starts writes a tape of its own.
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

/// A flag for each option in the agent's table.
pub struct AgentOptions(Vec<(&'static OptionSpec, String)>);

impl AgentOptions {
    pub fn settings(&self) -> impl Iterator<Item = (&'static OptionSpec, &str)> {
        self.0.iter().map(|(spec, value)| (*spec, value.as_str()))
    }

    /// Refuses options that cannot work together.
    pub fn checked(&self) -> Result<Options> {
        let properties: Vec<_> =
            self.0.iter().map(|(it, value)| (format!("calltape.{}", it.name), value.clone())).collect();
        let (options, mistakes) = Options::gather(&properties, "");
        match mistakes.first() {
            Some(mistake) => {
                bail!("--{}", mistake.trim_start_matches("calltape.").replacen("is ignored", "is refused", 1))
            }
            None => Ok(options),
        }
    }
}

impl clap::Args for AgentOptions {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(TABLE.iter().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for AgentOptions {
    /// A list that is given twice is joined. For any other option the last one counts.
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = TABLE.iter().filter_map(|spec| {
            let values: Vec<_> = matches.get_many::<String>(spec.name)?.cloned().collect();
            Some((spec, if spec.is_list() { values.join(",") } else { values.last()?.clone() }))
        });
        Ok(AgentOptions(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}

/// Unlike the agent, which must not stop an application, the command refuses a bad value before anything has run.
fn flag(spec: &'static OptionSpec) -> Arg {
    let check = |value: &str| match spec.apply(&mut Options::default(), value) {
        // clap would print a secret that is wrong, so that is left to `checked`.
        Err(reason) if !spec.is_secret() => Err(reason),
        _ => Ok(value.to_owned()),
    };
    let help = format!("{} [default: {}]", spec.help.trim_end_matches('.'), spec.default).replace('`', "");
    let flag = Arg::new(spec.name)
        .long(spec.name)
        .value_name(spec.value_name)
        .help(help)
        .value_parser(check)
        .action(ArgAction::Append);
    if spec.is_switch() {
        flag.num_args(0..=1).default_missing_value("true")
    } else {
        flag.allow_hyphen_values(spec.is_list() || spec.is_secret())
    }
}

impl Run {
    pub fn run(self) -> Result<Finish> {
        self.options.checked()?;
        let mut jvm_flags = vec![OsString::from("-javaagent:")];
        jvm_flags[0].push(agent_jar()?);
        jvm_flags
            .extend(self.options.settings().map(|(spec, value)| format!("-Dcalltape.{}={value}", spec.name).into()));

        let (program, arguments) = self.command.split_first().context("no command is given")?;
        let mut command = Command::new(program);
        if Path::new(program).file_stem().is_some_and(|name| name == "java" || name == "javaw") {
            command.args(jvm_flags);
        } else {
            let inherited = std::env::var_os("JAVA_TOOL_OPTIONS").into_iter();
            let flags: Vec<_> = inherited.chain(jvm_flags.iter().map(|flag| quoted(flag))).collect();
            command.env("JAVA_TOOL_OPTIONS", flags.join(OsStr::new(" ")));
        }
        Err(replace_process(command.args(arguments))).with_context(|| format!("cannot run {}", program.display()))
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

/// As the JVM reads JAVA_TOOL_OPTIONS: quotes of either kind, and no escapes.
fn quoted(flag: &OsStr) -> OsString {
    let text = flag.to_string_lossy();
    if text.contains(|character: char| character.is_whitespace() || "'\"".contains(character)) {
        format!("'{}'", text.replace('\'', r#"'"'"'"#)).into()
    } else {
        flag.to_owned()
    }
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
