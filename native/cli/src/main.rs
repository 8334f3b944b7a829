//! The `calltape` command. Each subcommand has a file in `commands`.

mod commands;
mod input;
mod output;
mod rows;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::commands::{info, list, recover, run, show, tree};
use crate::output::Output;

/// Records every call under a chosen method of a JVM, and reads the tapes.
#[derive(Parser)]
#[command(
    name = "calltape",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  calltape run --file run.tape -- java -jar app.jar
  calltape tree run.tape
  calltape show run.tape 1.7

Exit status: 0 done, 1 nothing found, 2 error."
)]
enum Command {
    Run(run::Run),
    Info(info::Info),
    List(list::List),
    Tree(tree::Tree),
    Show(show::Show),
    Recover(recover::Recover),
}

/// How a command that did not fail ended.
enum Finish {
    Done,
    /// With what was looked for.
    NothingFound(String),
}

fn main() -> ExitCode {
    let mut out = Output::stdout();
    let result = match Command::parse() {
        Command::Run(command) => command.run(),
        Command::Info(command) => command.run(&mut out),
        Command::List(command) => command.run(&mut out),
        Command::Tree(command) => command.run(&mut out),
        Command::Show(command) => command.run(&mut out),
        Command::Recover(command) => command.run(&mut out),
    };
    let flushed = out.flush();
    match result.and_then(|finish| Ok(flushed.map(|()| finish)?)) {
        Ok(Finish::Done) => ExitCode::SUCCESS,
        Ok(Finish::NothingFound(what)) => {
            output::warn(&what);
            ExitCode::from(1)
        }
        // The reader has seen enough, as with `| head`.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::warn(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
