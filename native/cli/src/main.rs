//! The `calltape` command. Each subcommand has a file in `commands`.

mod arguments;
mod commands;
mod gaps;
mod groups;
mod input;
mod last_run;
mod launch;
mod out_file;
mod output;
mod progress;
mod quantities;
mod rows;
mod selection;
mod unread;
mod viewer;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::commands::{
    calls, completions, control, diff, events, exceptions, export, find, forks, info, list, mcp, object, recover, run,
    show, sql, stats, summary, tail, test, tree, view, weave, writes,
};
use crate::output::Output;

/// Records every call under a chosen method of a JVM, and reads the tapes.
#[derive(Parser)]
#[command(
    name = "calltape",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  calltape test -- mvn verify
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
    Summary(summary::Summary),
    Info(info::Info),
    List(list::List),
    Tree(tree::Tree),
    View(view::View),
    Show(show::Show),
    Find(find::Find),
    Exceptions(exceptions::Exceptions),
    Object(object::Object),
    Writes(writes::Writes),
    Sql(sql::Sql),
    Events(events::Events),
    Tail(tail::Tail),
    Stats(stats::Stats),
    Diff(diff::Diff),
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

/// How a command that did not fail ended.
enum Finish {
    Done,
    /// With what was looked for.
    NothingFound(String),
    RunsDiffer,
}

impl Command {
    fn run(self, out: &mut Output) -> anyhow::Result<Finish> {
        match self {
            Command::Test(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Control(command) => command.run(out),
            Command::Summary(command) => command.run(out),
            Command::Info(command) => command.run(out),
            Command::List(command) => command.run(out),
            Command::Tree(command) => command.run(out),
            Command::View(command) => command.run(out),
            Command::Show(command) => command.run(out),
            Command::Find(command) => command.run(out),
            Command::Exceptions(command) => command.run(out),
            Command::Object(command) => command.run(out),
            Command::Writes(command) => command.run(out),
            Command::Sql(command) => command.run(out),
            Command::Events(command) => command.run(out),
            Command::Tail(command) => command.run(out),
            Command::Stats(command) => command.run(out),
            Command::Diff(command) => command.run(out),
            Command::Export(command) => command.run(out),
            Command::Mcp(command) => command.run(out),
            Command::Recover(command) => command.run(out),
            Command::Weave(command) => command.run(out),
            Command::Completions(command) => command.run(out),
            Command::Calls(command) => command.run(out),
            Command::Forks(command) => command.run(out),
        }
    }
}

fn main() -> ExitCode {
    let mut out = Output::stdout();
    let (command, is_json) = arguments::parse(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let result = command.run(&mut out);
    progress::end();
    let (gaps, written) = gaps::conclude(&mut out, is_json && result.is_ok());
    let flushed = written.and_then(|()| out.flush());
    let status = conclude(result.and_then(|finish| Ok(flushed.map(|()| finish)?)));
    gaps.iter().for_each(|gap| output::warn(gap));
    unread::ensure_none().map_or_else(|error| conclude(Err(error)), |()| status)
}

fn conclude(result: anyhow::Result<Finish>) -> ExitCode {
    match result {
        Ok(Finish::Done) => ExitCode::SUCCESS,
        Ok(Finish::RunsDiffer) => ExitCode::from(1),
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
