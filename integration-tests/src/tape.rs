//! Reads a tape as a script would: through the built command and its JSON.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Finished, built};

pub struct Tape {
    pub path: PathBuf,
    _directory: Option<Rc<TempDir>>,
}

pub fn calltape() -> Command {
    Command::new(built("install/calltape/bin/calltape"))
}

/// A JSON string.
#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

impl Tape {
    pub(crate) fn new(path: PathBuf, directory: Rc<TempDir>) -> Self {
        Tape { path, _directory: Some(directory) }
    }

    /// One that several tests share.
    pub fn at(path: &Path) -> Self {
        Tape { path: path.to_owned(), _directory: None }
    }

    /// Takes a subcommand and its arguments, but for the tape.
    pub fn run(&self, words: &str) -> Finished {
        let mut words = words.split_whitespace();
        Finished::of(calltape().args(words.next()).arg(&self.path).args(words))
    }

    /// Finding nothing is no failure.
    pub fn json(&self, words: &str) -> Vec<Value> {
        let finished = self.run(&format!("{words} --json"));
        let lines = if finished.status.code() == Some(1) { String::new() } else { finished.text() };
        lines.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }

    pub fn info(&self) -> Value {
        self.json("info").remove(0)
    }

    pub fn problems(&self) -> Vec<String> {
        serde_json::from_value(self.info()["problems"].take()).expect("a list of strings")
    }

    /// Recordings and calls.
    pub fn counts(&self) -> (u64, u64) {
        let info = self.info();
        (info["recordings"].as_u64().unwrap(), info["calls"].as_u64().unwrap())
    }

    /// Every call. It checks that each comes after its parent and, unless it was handed off, lies within its time.
    pub fn calls(&self) -> Vec<Value> {
        let calls = self.json("tree");
        let mut by_id = HashMap::<_, &Value>::new();
        let mut events = calls.iter().flat_map(|call| call["events"].as_array()).flatten();
        let has_coroutines = events.any(|event| event["event"] == "suspend");
        let times = |call: &Value| {
            let start = call["start_ns"].as_u64().unwrap();
            (start, start + call["duration_ns"].as_u64().unwrap() + call["set_up_ns"].as_u64().unwrap_or(0))
        };
        for call in &calls {
            if let Some(parent) = call["parent"].as_str().map(|id| by_id[id]) {
                let (inner, outer) = (times(call), times(parent));
                let stays = inner.1 <= outer.1 && (call["thread"] == parent["thread"] || has_coroutines);
                let is_within = outer.0 <= inner.0 && (stays || call["hand_off"].is_string());
                assert!(is_within, "{call}\nis not within\n{parent}");
            }
            by_id.insert(text(&call["id"]), call);
        }
        calls
    }

    /// The method of every call.
    pub fn methods(&self) -> Vec<String> {
        self.calls().iter().map(|call| text(&call["method"]).to_owned()).collect()
    }
}
