//! The commands that read tapes, answer and end. They are also the tools of `mcp`.

use anyhow::Result;

use super::{diff, events, exceptions, find, info, lines, list, object, show, sql, stats, summary, tree, why, writes};
use crate::terminal::Finish;
use crate::terminal::output::Output;

#[derive(clap::Parser)]
pub enum Question {
    Summary(summary::Summary),
    Info(info::Info),
    List(list::List),
    Tree(tree::Tree),
    Show(show::Show),
    Lines(lines::Lines),
    Why(why::Why),
    Find(find::Find),
    Exceptions(exceptions::Exceptions),
    Object(object::Object),
    Writes(writes::Writes),
    Sql(sql::Sql),
    Events(events::Events),
    Stats(stats::Stats),
    Diff(diff::Diff),
}

impl Question {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        match self {
            Question::Summary(command) => command.run(out),
            Question::Info(command) => command.run(out),
            Question::List(command) => command.run(out),
            Question::Tree(command) => command.run(out),
            Question::Show(command) => command.run(out),
            Question::Lines(command) => command.run(out),
            Question::Why(command) => command.run(out),
            Question::Find(command) => command.run(out),
            Question::Exceptions(command) => command.run(out),
            Question::Object(command) => command.run(out),
            Question::Writes(command) => command.run(out),
            Question::Sql(command) => command.run(out),
            Question::Events(command) => command.run(out),
            Question::Stats(command) => command.run(out),
            Question::Diff(command) => command.run(out),
        }
    }
}
