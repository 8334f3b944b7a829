//! Tests that are a program and the tree that it must leave.
//!
//! `Name.tree` or `Name.variant.tree` lies beside the program's source. It may begin with a line of JVM `flags` and
//! one of `arguments`. The rest is what Calltape says, the tape's problems, and its trees with identities numbered
//! and repeats counted. With `CALLTAPE_BLESS=1` a run rewrites that rest.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::{Jdk, Program, Recorded, Scenario, is_like, project, text};

pub fn scenarios() -> Vec<Scenario> {
    let sources = project("integration-tests/programs/src");
    let files = walkdir::WalkDir::new(&sources).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let scenario = |file: std::path::PathBuf| {
        let relative = file.strip_prefix(&sources).unwrap().to_str().unwrap();
        let (source_set, name) = relative.trim_end_matches(".tree").split_once("/programs/").unwrap();
        let oldest_jdk = source_set.trim_matches(|it: char| !it.is_ascii_digit()).parse().unwrap_or(8);
        let (name, class) = (name.to_owned(), name.split('.').next().unwrap().replace('/', "."));
        let run = move |jdk: &Jdk| check(jdk, &class, &file);
        Scenario { name, oldest_jdk, newest_jdk: u32::MAX, is_core: true, obstacle: None, run: Arc::new(run) }
    };
    files.filter(|file| file.extension().is_some_and(|it| it == "tree")).map(scenario).collect()
}

fn check(jdk: &Jdk, class: &str, file: &Path) {
    let expected = fs::read_to_string(file).unwrap();
    let (mut program, mut found) = (Program::of(jdk, class), String::new());
    for line in expected.lines() {
        program = match line.split_once(' ') {
            Some(("flags", flags)) => flags.split(' ').fold(program, Program::flag),
            Some(("arguments", arguments)) => arguments.split(' ').fold(program, Program::argument),
            _ => break,
        };
        found += &format!("{line}\n");
    }
    found += if found.is_empty() { "" } else { "\n" };
    found += &describe(&program.record());
    if std::env::var_os("CALLTAPE_BLESS").is_some() {
        fs::write(file, found).unwrap();
    } else if found != expected {
        panic!("{}", similar::TextDiff::from_lines(&expected, &found).unified_diff().header("expected", "found"));
    }
}

/// All that a run left, as it stands in a `.tree` file.
pub fn describe(Recorded { process, tape }: &Recorded) -> String {
    process.text();
    assert_eq!(tape.info()["complete"], true);
    let mut lines: Vec<_> = process.complaints().iter().map(|line| format!("stderr: {line}\n")).collect();
    lines.extend(tape.problems().iter().map(|problem| format!("problem: {problem}\n")));
    let (expectations, calls): (Vec<_>, Vec<_>) =
        tape.calls().into_iter().partition(|call| call["class"] == "programs.Expect");
    if !expectations.is_empty() {
        check_expectations(&expectations);
        lines.push(format!("{} expectations hold\n", expectations.len()));
    }
    let mut children = HashMap::<_, Vec<_>>::new();
    calls.iter().for_each(|call| children.entry(call["parent"].as_str()).or_default().push(call));
    let roots = children.get(&None).into_iter().flatten();
    let trees = roots.map(|root| format!("on {}: {}", text(&root["thread"]), subtree(root, &children)));
    normalised(&(lines.concat() + &with_repeats_counted(trees.collect())))
}

fn check_expectations(calls: &[Value]) {
    let identity = Regex::new("@[0-9a-f]+").unwrap();
    let mut failures = Vec::new();
    for call in calls {
        let shown = identity.replace_all(text(&call["args"][0]["text"]), "");
        let expected = java_string(text(&call["args"][1]["text"]));
        let contents = shown.find(['[', '{']).map_or("", |bracket| &shown[bracket..]);
        if !is_like(&shown, &expected) && !is_like(contents, &expected) {
            failures.push(format!("{}: expected {expected}, found {shown}", call["args"][0]["type"]));
        }
    }
    failures.dedup();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn java_string(literal: &str) -> String {
    serde_json::from_str(literal).unwrap_or_else(|_| panic!("the expectation {literal} is too long"))
}

fn subtree(call: &Value, children: &HashMap<Option<&str>, Vec<&Value>>) -> String {
    let events_after = |callee: &Value| {
        let events = call["events"].as_array().into_iter().flatten();
        events.filter(|event| event["after"] == *callee).map(event_row).collect::<Vec<_>>()
    };
    let mut parts = events_after(&Value::Null);
    for callee in children.get(&call["id"].as_str()).into_iter().flatten() {
        parts.push(subtree(callee, children));
        parts.extend(events_after(&callee["id"]));
    }
    call_row(call) + &with_repeats_counted(parts).lines().map(|line| format!("  {line}\n")).collect::<String>()
}

fn with_repeats_counted(trees: Vec<String>) -> String {
    let count = |same: &[String]| match same.len() {
        1 => same[0].clone(),
        times => format!("{times} × {}", same[0]),
    };
    trees.chunk_by(String::eq).map(count).collect()
}

fn call_row(call: &Value) -> String {
    let (class, method) = (simple_name(&call["class"]), text(&call["method"]));
    let argument = |argument: &Value| {
        let captured = if argument["captured"] == true { "captured " } else { "" };
        format!("{captured}{}: {}", argument["name"].as_str().unwrap_or("_"), text(&argument["text"]))
    };
    let receiver = call["this"]["text"].as_str().filter(|_| method != "<init>").map(|this| format!("this: {this}"));
    let arguments: Vec<_> = receiver.into_iter().chain(call["args"].as_array().unwrap().iter().map(argument)).collect();
    let outcome = match text(&call["outcome"]) {
        "returned" if call["result"]["type"] == "void" => String::new(),
        "returned" => format!(" → {}", text(&call["result"]["text"])),
        "threw" if call["inferred"] == true => format!(" is inferred to have thrown {}", text(&call["thrown"]["text"])),
        "threw" => format!(" threw {}", text(&call["thrown"]["text"])),
        other => format!(" {other}"),
    };
    let link = call["hand_off"].as_str().map(|kind| format!("[{kind} on {}] ", text(&call["thread"])));
    format!("{}{class}.{method}({}){outcome}\n", link.unwrap_or_default(), arguments.join(", "))
}

fn event_row(event: &Value) -> String {
    match text(&event["event"]) {
        "catch" => {
            let exception = text(&event["exception"]["text"]).split(['(', ' ']).next().unwrap();
            format!("line {} catches {exception}\n", event["line"])
        }
        "write" => {
            let owner = event["object"]["text"].as_str().unwrap_or(simple_name(&event["class"]));
            let how = if event["reflective"] == true { "reflects" } else { "sets" };
            format!(
                "line {} {how} {owner}.{} = {}\n",
                event["line"],
                text(&event["field"]),
                text(&event["value"]["text"])
            )
        }
        "suspend" => format!("suspends, and resumes on {}\n", text(&event["resumed_on"])),
        _ => format!("{} left out by {}\n", event["calls"], text(&event["reason"])),
    }
}

fn simple_name(class: &Value) -> &str {
    text(class).rsplit('.').next().unwrap()
}

/// Numbers the identities, and hides the frames and thread ids that differ between JDKs.
fn normalised(text: &str) -> String {
    let mut numbers = HashMap::new();
    let numbered = Regex::new(r"@[0-9a-f]+\b").unwrap().replace_all(text, |identity: &Captures<'_>| {
        let next = numbers.len() + 1;
        format!("@{}", numbers.entry(identity[0].to_owned()).or_insert(next))
    });
    let without_thread_ids = Regex::new(r" #\d+").unwrap().replace_all(&numbered, " #N");
    let without_jdk = Regex::new(r" at java\.\S+\)").unwrap().replace_all(&without_thread_ids, " in the JDK");
    Regex::new(r"programs\.\S+\((\w+\.\w+:\d+)\)").unwrap().replace_all(&without_jdk, "$1").into_owned()
}
