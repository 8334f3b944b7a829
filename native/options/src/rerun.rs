//! The option `rerun`: the one test that is to run, written `TASK/CLASS#METHOD`.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ANY_CLASS: &str = "*";

/// All else might not get through a build tool, or through a JVM's arguments in another locale.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b' ').remove(b'.').remove(b'$').remove(b'_').remove(b'-').remove(b':').remove(b'\'');

/// A part that is empty stands for all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rerun {
    pub task: String,
    pub class: String,
    pub method: String,
}

impl Rerun {
    /// Tells a build's forks the command that started the build, up to the place of this option's value.
    pub const COMMAND_VARIABLE: &str = "CALLTAPE_RERUN_COMMAND";

    pub fn new(task: &str, (class, method): (&str, &str)) -> Self {
        Rerun { task: task.to_owned(), class: class.to_owned(), method: method.to_owned() }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let (place, method) = text.split_once('#').unwrap_or((text, ""));
        let (task, class) = place.rsplit_once('/').unwrap_or(("", place));
        let class = match class {
            ANY_CLASS if method.is_empty() => "",
            _ if class.is_empty() || class.contains(ANY_CLASS) => {
                return Err("expected a class's full name, as in com.acme.CartTest#addsPot".to_owned());
            }
            _ => class,
        };
        let [task, class, method] = [task, class, method].map(|it| percent_decode_str(it).decode_utf8_lossy().into());
        Ok(Rerun { task, class, method })
    }

    pub fn leaves_out_task(&self, task: &str) -> bool {
        !self.task.is_empty() && self.task != task
    }

    /// The line that follows a failure's.
    pub fn line_with(command: &str) -> String {
        format!("  Rerun in full: {command}")
    }

    /// The same where no `calltape test` knows the command. `quote` makes a word for the shell.
    pub fn line(&self, build_command: Option<&str>, quote: impl Fn(&str) -> String) -> String {
        let value = quote(&self.to_string());
        match build_command {
            Some(command) => Self::line_with(&format!("{command}{value}")),
            None => format!("  To rerun it in full, give the tests' JVM: -Dcalltape.rerun={value}"),
        }
    }
}

impl fmt::Display for Rerun {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.task.is_empty() {
            write!(out, "{}/", escaped(&self.task))?;
        }
        match (self.class.as_str(), self.method.as_str()) {
            ("", _) => out.write_str(ANY_CLASS),
            (class, "") => out.write_str(&escaped(class)),
            (class, method) => write!(out, "{}#{}", escaped(class), escaped(method)),
        }
    }
}

/// An option's value loses the spaces and quotes around it.
fn escaped(name: &str) -> String {
    let mut text = utf8_percent_encode(name, ESCAPED).to_string();
    if let Some(last @ (b' ' | b'\'')) = text.bytes().last() {
        text.replace_range(text.len() - 1.., &format!("%{last:02X}"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Budget, Options};

    #[test]
    fn any_name_comes_back_from_its_text() {
        let cases = [
            ("", "a.B$C", "d", "a.B$C#d"),
            (":shop:test", "a.B", "", ":shop:test/a.B"),
            ("shop:test", "", "", "shop:test/*"),
            ("", "B", "it's \"5%\" of #1/é; ${x} ", "B#it's %225%25%22 of %231%2F%C3%A9%3B $%7Bx%7D%20"),
        ];
        for (task, class, method, text) in cases {
            let rerun = Rerun::new(task, (class, method));
            assert_eq!(rerun.to_string(), text);
            let (options, mistakes) = Options::gather(&[], &format!("rerun={text};budget=5"));
            assert_eq!((options.rerun, options.budget, mistakes), (Some(rerun), Budget::None, vec![]));
        }
    }

    #[test]
    fn a_pattern_or_a_method_alone_is_refused() {
        for text in ["#adds", "*Test", "*#adds", ":test/"] {
            assert!(Rerun::parse(text).is_err(), "{text}");
        }
    }
}
