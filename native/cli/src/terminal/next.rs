//! What to ask next: a command for a person, or a tool with its arguments for a coding assistant.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use calltape_query::text::printable;
use serde_json::Value;

use super::quoted;

static IS_FOR_ASSISTANT: AtomicBool = AtomicBool::new(false);

/// For all that this process says from now on.
pub fn speak_to_assistant() {
    IS_FOR_ASSISTANT.store(true, Ordering::Relaxed);
}

pub fn is_for_assistant() -> bool {
    IS_FOR_ASSISTANT.load(Ordering::Relaxed)
}

#[derive(Clone, Default)]
pub struct Next {
    /// Empty for the flags of the command in hand.
    command: &'static str,
    tapes: Vec<PathBuf>,
    /// Each with its parameter's name, and whether a command line has that as a flag.
    arguments: Vec<(&'static str, Value, bool)>,
}

impl Next {
    pub fn of(command: &'static str, tapes: &[PathBuf]) -> Self {
        Next { command, tapes: tapes.to_vec(), arguments: Vec::new() }
    }

    /// What follows the tapes without a flag.
    pub fn word(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.arguments.push((name, value.into(), false));
        self
    }

    /// A switch takes `true`, and is left out for `false`.
    pub fn flag(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.arguments.extend(
            Some((name, value.into(), true)).filter(|(_, value, _)| ![Value::Null, false.into()].contains(value)),
        );
        self
    }

    pub fn flags(self, flags: impl IntoIterator<Item = (&'static str, Value)>) -> Self {
        flags.into_iter().fold(self, |next, (name, value)| next.flag(name, value))
    }
}

impl Display for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::from_iter((!self.command.is_empty()).then(|| self.command.to_owned()));
        if is_for_assistant() {
            let pairs = self.arguments.iter().map(|(name, value, _)| format!("\"{}\":{value}", name.replace('-', "_")));
            words.push(format!("{{{}}}", printable(&pairs.collect::<Vec<_>>().join(","))));
            return f.write_str(&words.join(" "));
        }
        words.extend(self.tapes.iter().map(quoted));
        for (name, value, is_flag) in &self.arguments {
            let text = value.as_str().map_or_else(|| value.to_string(), quoted);
            words.push(match value {
                _ if !is_flag => text,
                Value::Bool(_) => format!("--{name}"),
                _ if text.trim_start_matches(['\'', '"']).starts_with('-') => format!("--{name}={text}"),
                _ => format!("--{name} {text}"),
            });
        }
        write!(f, "{}{}", if self.command.is_empty() { "" } else { "calltape " }, words.join(" "))
    }
}
