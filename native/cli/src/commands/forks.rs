//! What the Gradle plugin and the Maven extension have this command do, around the JVMs that a task forks.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use calltape_control::{RunEntry, RunLog};
use calltape_options::Rerun;

use crate::installation::agent_flag;
use crate::launch::fork::ForkOptions;
use crate::launch::{crashes, history, jit, rerun, stack};
use crate::terminal::output::{Output, warn};
use crate::terminal::{Finish, quoted};

/// For build tools
#[derive(clap::Subcommand)]
pub enum Forks {
    /// Make room for new tapes, and print the forks' further flags and variables, each ended by NUL
    ///
    /// It must run with their environment, in their working directory. It prints nothing if a rerun leaves the task out.
    Prepare {
        #[arg(long, value_name = "JAR")]
        agent: PathBuf,

        #[arg(long, value_name = "DIR")]
        tapes: PathBuf,

        #[arg(long, value_name = "DIR")]
        last_failed: PathBuf,

        /// The forks run tests
        #[arg(long)]
        tests: bool,

        /// An option of the agent
        #[arg(long, value_name = "NAME=VALUE")]
        set: Vec<String>,

        /// A word of the command that runs the build again. The last one lacks only the value of `rerun`
        #[arg(long, value_name = "WORD")]
        rerun_word: Vec<String>,

        /// The flags that the forks have already
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// Name the tests that were running when the forks died
    Conclude {
        tapes: PathBuf,

        /// What to print for `calltape`
        #[arg(long, value_name = "PATH")]
        command: PathBuf,
    },
    /// Say why tests run without the agent
    Unrecorded { reason: String },
}

impl Forks {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let of_run = RunLog::test_options();
        match (self, RunLog::inherited().filter(|_| of_run.is_some())) {
            (Forks::Prepare { agent, tapes, last_failed, tests, set, rerun_word, flags }, log) => {
                let of_build = set.iter().filter_map(|it| it.split_once('=')).map(|it| (it.0.into(), it.1.into()));
                let settings = of_build.chain(of_run.filter(|_| tests).unwrap_or_default());
                let mut java = Command::new("java");
                let options = ForkOptions::new(&tapes, tests, settings);
                let parsed = options.parsed();
                if tests && parsed.rerun.is_some_and(|rerun| rerun.leaves_out_task(&parsed.task)) {
                    return Ok(Finish::Done);
                }
                history::make_room(&tapes, &last_failed);
                java.arg(agent_flag(&agent)).args(options.flags());
                if log.is_none() && !rerun_word.is_empty() {
                    java.env(Rerun::COMMAND_VARIABLE, rerun::command_line(&rerun_word, &parsed.secrets));
                }
                java.args(if tests { jit::flags(&flags) } else { Vec::new() });
                stack::pass_to_fork(&mut java, &flags, parsed.stack_factor);
                print(out, &java)?;
            }
            (Forks::Conclude { tapes, command }, None) => {
                history::tapes_in(&tapes).iter().for_each(|tape| crashes::report(tape, &quoted(&command)))
            }
            (Forks::Unrecorded { reason }, None) => warn(&reason),
            // `calltape test` says these at its end.
            (Forks::Conclude { .. }, Some(_)) => {}
            (Forks::Unrecorded { reason }, Some(mut log)) => log.append(&RunEntry::Unrecorded(reason))?,
        }
        Ok(Finish::Done)
    }
}

fn print(out: &mut Output, java: &Command) -> std::io::Result<()> {
    let variables = java.get_envs().map(|(name, value)| [name, value.unwrap_or_default()].join("=".as_ref()));
    for word in java.get_args().map(OsString::from).chain(variables) {
        out.write_all(&[word.as_encoded_bytes(), b"\0"].concat())?;
    }
    Ok(())
}
