//! The agent's options as flags of a subcommand.

use std::ffi::OsString;
use std::path::absolute;

use anyhow::{Result, anyhow, bail};
use calltape_options::{OptionSpec, Options, TABLE};
use clap::{Arg, ArgAction, ArgMatches};

/// A flag for each option in the agent's table.
pub struct AgentOptions(Vec<(&'static OptionSpec, String)>);

impl AgentOptions {
    pub fn settings(&self) -> impl Iterator<Item = (&'static OptionSpec, &str)> {
        self.0.iter().map(|(spec, value)| (*spec, value.as_str()))
    }

    /// For a JVM with another working directory than this one.
    pub fn with_whole_paths(&self) -> Result<Vec<(&'static OptionSpec, String)>> {
        let whole = |(spec, value): (&'static OptionSpec, &str)| {
            let value: OsString = match spec.name {
                "own-jars" => {
                    let jars = std::env::split_paths(value).filter(|jar| !jar.as_os_str().is_empty());
                    std::env::join_paths(jars.map(absolute).collect::<Result<Vec<_>, _>>()?)?
                }
                _ if spec.is_relative_path(value) => absolute(value)?.into(),
                _ => value.into(),
            };
            let not_text = |_| anyhow!("a JVM cannot be given a --{} with bytes that are not UTF-8 in it", spec.name);
            Ok((spec, value.into_string().map_err(not_text)?))
        };
        self.settings().map(whole).collect()
    }

    /// Refuses options that cannot work together.
    pub fn checked(&self) -> Result<Options> {
        let (options, mistakes) = Options::of_settings(self.0.iter().map(|(it, value)| (it.name, value.as_str())));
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
