//! The `calltape` command. Each layer uses only those before it:
//!
//! 1. `platform` runs other programs. `terminal` has stdout, stderr and the exit status.
//! 2. `installation`, which finds this command's files and Java, and `out_file`.
//! 3. `input`: a command's words, tapes and filters.
//! 4. `launch` starts recorded JVMs, and `viewer` serves the page.
//! 5. `commands`.

mod commands;
mod input;
mod installation;
mod launch;
mod out_file;
mod platform;
mod terminal;
mod viewer;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::{
    calls, completions, control, export, forks, mcp, question, recover, run, tail, test, view, weave,
};
use crate::input::command_line::{self, Manner};
use crate::terminal::output::Output;
use crate::terminal::{Finish, exit_status, gaps, output, progress, unread};

/// Records every call under a chosen method of a JVM, and reads the tapes.
#[derive(Parser)]
#[command(
    name = "calltape",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  calltape test -- mvn verify
  calltape explain
  calltape run --file run.tape -- java -jar app.jar
  calltape summary run.tape
  calltape tree run.tape --app
  calltape show run.tape 1.7

Exit status: 0 done, 1 nothing found or runs differ, 2 error."
)]
enum Command {
    Test(test::Test),
    Run(run::Run),
    #[command(flatten)]
    Control(control::Control),
    #[command(flatten)]
    Question(question::Question),
    View(view::View),
    Tail(tail::Tail),
    Export(export::Export),
    Mcp(mcp::Mcp),
    Recover(recover::Recover),
    Weave(weave::Weave),
    Completions(completions::Completions),
    #[command(hide = true)]
    Calls(calls::Calls),
    #[command(hide = true, subcommand)]
    Forks(forks::Forks),
}

impl Command {
    fn run(self, out: &mut Output) -> anyhow::Result<Finish> {
        match self {
            Command::Test(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Control(command) => command.run(out),
            Command::Question(command) => command.run(out),
            Command::View(command) => command.run(out),
            Command::Tail(command) => command.run(out),
            Command::Export(command) => command.run(out),
            Command::Mcp(command) => command.run(out),
            Command::Recover(command) => command.run(out),
            Command::Weave(command) => command.run(out),
            Command::Completions(command) => command.run(Command::command(), out),
            Command::Calls(command) => command.run(out),
            Command::Forks(command) => command.run(out),
        }
    }
}

fn main() -> ExitCode {
    let mut out = Output::stdout();
    let (command, Manner { is_json, width }) =
        command_line::parse::<Command>(std::env::args_os()).unwrap_or_else(|error| error.exit());
    out.width = width.or(out.width);
    let result = command.run(&mut out);
    progress::end();
    let (gaps, written) = gaps::conclude(&mut out, is_json && result.is_ok());
    let flushed = written.and_then(|()| out.flush());
    let status = exit_status(result.and_then(|finish| Ok(flushed.map(|()| finish)?)));
    gaps.iter().for_each(|gap| output::warn(gap));
    unread::ensure_none().map_or_else(|error| exit_status(Err(error)), |()| status)
}
