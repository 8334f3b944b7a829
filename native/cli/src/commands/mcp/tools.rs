//! The tools, and the command line that a call of one stands for. Their parameters are the commands' flags.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Arg, ArgAction, CommandFactory};
use serde_json::{Map, Value, json};

use crate::commands::question::Question;
use crate::input::quantities;

/// The rows of an answer are gathered in memory before they are cut to size.
const MAX_LIMIT: u64 = 1000;
/// Of a first screen, so that it fits a default answer.
const SCREEN_ROWS: [(&str, &str); 2] = [("explain", "--rows=34"), ("tree", "--rows=24")];
const INTEGERS: [&str; 5] = ["limit", "depth", "rows", "line", "at"];
/// A client reads the list of tools before each question, so these are taken but left to the instructions.
const UNLISTED: [&str; 10] =
    ["recording", "request", "status", "thread", "from", "to", "min_duration", "width", "case_sensitive", "samples"];
/// So many rows of an answer are left out, as an answer that was cut has told.
pub(super) const SKIP: &str = "skip";
/// Files that it names are quoted in answers, so it is given by whoever starts the server.
const SOURCE: &str = "source";

pub(super) struct Tool {
    pub name: &'static str,
    description: &'static str,
}

const fn tool(name: &'static str, description: &'static str) -> Tool {
    Tool { name, description }
}

pub(super) const TOOLS: [Tool; 16] = [
    tool("explain", "Why a test failed: expected and actual, the calls that led there, the value's origin"),
    tool("summary", "Failures, repeated SQL, quadratic work, races, slow calls"),
    tool("info", "What the tapes hold and lack"),
    tool("list", "Recordings and tests, with their ids"),
    tool("tree", "Calls with values; app keeps own code, outline what is distinct"),
    tool("show", "One call in full"),
    tool("lines", "One call's source as it ran, with locals"),
    tool("why", "Where a call's result, or its value `name`, came from"),
    tool("find", "Calls that have a name or value"),
    tool("exceptions", "Throws, causes and catches"),
    tool("object", "The life of an object, such as Cart@4b1c"),
    tool("writes", "Writes to a field, such as Cart.total"),
    tool("sql", "SQL with values, by transaction or statement"),
    tool("events", "The application's events"),
    tool("stats", "Calls and time by method"),
    tool("diff", "Where this run parts from tape b, or test from against"),
];

impl Tool {
    fn command(&self) -> clap::Command {
        Question::command().find_subcommand(self.name).expect("each tool is a question").clone()
    }

    pub fn describe(&self) -> Value {
        let command = self.command();
        let property = |argument: &Arg| {
            let kind = match name_of(argument) {
                _ if is_switch(argument) => "boolean",
                name if INTEGERS.contains(&name) => "integer",
                _ => "string",
            };
            let choices: Vec<_> = argument.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
            let schema = if is_switch(argument) || choices.is_empty() {
                json!({ "type": kind })
            } else {
                json!({ "type": kind, "enum": choices })
            };
            (name_of(argument).to_owned(), schema)
        };
        let listed = parameters(&command).filter(|it| !UNLISTED.contains(&name_of(it)));
        let mut schema = json!({ "type": "object", "properties": listed.map(property).collect::<Map<_, _>>() });
        if let Some(required) = parameters(&command).find(|it| is_required(it)) {
            schema["required"] = json!([name_of(required)]);
        }
        json!({ "name": self.name, "description": self.description, "inputSchema": schema, "annotations": { "readOnlyHint": true } })
    }

    pub fn words(
        &self,
        arguments: &Map<String, Value>,
        tape: Option<&Path>,
        sources: &[PathBuf],
    ) -> Result<Vec<OsString>> {
        let (command, mut words) = (self.command(), vec!["calltape".into(), self.name.into()]);
        let mut positional = Vec::from_iter(tape.map(OsString::from));
        let names: Vec<_> = parameters(&command).map(name_of).chain([SKIP]).collect();
        if let Some(unknown) = arguments.keys().find(|name| !names.contains(&name.as_str())) {
            bail!("{} has no parameter {unknown}; it has {}", self.name, names.join(", "));
        }
        for parameter in parameters(&command) {
            let text = match arguments.get(name_of(parameter)) {
                None | Some(Value::Null) if is_required(parameter) => {
                    bail!("{} needs the parameter {}", self.name, name_of(parameter))
                }
                None | Some(Value::Null) => continue,
                Some(Value::String(text)) => text.clone(),
                Some(other) => other.to_string(),
            };
            if parameter.get_id() == "limit" && quantities::count(&text).is_ok_and(|limit| limit > MAX_LIMIT) {
                bail!("limit may be {MAX_LIMIT} at most");
            }
            match parameter.get_long() {
                None => positional.push(text.into()),
                Some(_) if is_switch(parameter) && text == "false" => {}
                Some(flag) if is_switch(parameter) && text == "true" => words.push(format!("--{flag}").into()),
                Some(flag) => words.push(format!("--{flag}={text}").into()),
            }
        }
        let screen = SCREEN_ROWS.iter().filter(|(name, _)| *name == self.name && !asks_for_size(arguments));
        words.extend(screen.map(|(_, flag)| flag.into()));
        if command.get_arguments().any(|argument| argument.get_id() == SOURCE) {
            words.extend(sources.iter().map(|path| OsString::from_iter([OsStr::new("--source="), path.as_os_str()])));
        }
        Ok(words.into_iter().chain(["--".into()]).chain(positional).collect())
    }
}

pub(super) fn asks_for_size(arguments: &Map<String, Value>) -> bool {
    ["limit", "rows", "depth", "all"]
        .iter()
        .any(|name| arguments.get(*name).is_some_and(|it| !it.is_null() && *it != false))
}

/// The tape comes from the server. Answers are text, which is several times shorter than JSON.
fn parameters(command: &clap::Command) -> impl Iterator<Item = &Arg> {
    let tape = command.get_positionals().next().map(Arg::get_id);
    command
        .get_arguments()
        .filter(move |it| Some(it.get_id()) != tape && it.get_id() != "json" && it.get_id() != SOURCE)
}

fn name_of(argument: &Arg) -> &str {
    argument.get_id().as_str()
}

/// It is the word that follows the tapes.
fn is_required(argument: &Arg) -> bool {
    argument.is_positional() && matches!(argument.get_action(), ArgAction::Append)
}

fn is_switch(argument: &Arg) -> bool {
    matches!(argument.get_action(), ArgAction::SetTrue)
}

#[test]
fn each_question_is_a_tool() {
    let questions: Vec<_> = Question::command().get_subcommands().map(|it| it.get_name().to_owned()).collect();
    assert_eq!(questions, TOOLS.map(|tool| tool.name));
}
