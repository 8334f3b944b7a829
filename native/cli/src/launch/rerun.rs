//! The command that runs a failed test again with no budget: the user's own, and the option `rerun`.

use calltape_format::Tape;
use calltape_format::definition::{Lack, Span};
use calltape_options::{OptionSpec, Rerun};
use calltape_secrets::{HIDDEN, Memory, SecretNames, Secrets};

use super::Tool;
use crate::terminal::quoted;

/// Words in the names of goals and tasks that put a build's result where others use it.
const PUBLISHING: [&str; 7] = ["deploy", "install", "jib", "publish", "push", "release", "upload"];
/// The flags whose value may be such a word.
const NAMING: [&str; 9] = ["-f", "-P", "-p", "-pl", "-rf", "-x", "--exclude-task", "--projects", "--tests"];

/// Nothing unless the budget has cut it, or set-up that it may rely on.
pub fn of_failure(tape: &Tape, span: &Span) -> Option<Rerun> {
    let definitions = tape.definitions();
    // A JVM that was killed has not said which of its tests were cut.
    let was_running = tape.running_at_death().iter().any(|it| it.call_id() == span.call_id());
    let may_be_cut = was_running && definitions.notes.iter().any(|note| note.lack() == Lack::Counted);
    let task = definitions.process.options.iter().find_map(|setting| setting.strip_prefix("task="));
    (span.wants_rerun() || may_be_cut).then(|| Rerun::new(task.unwrap_or_default(), span.selector()))
}

/// For a shell, and with no secret in it. The agent's own are left out, since no test needs them.
pub fn command_line(words: &[String], names: &SecretNames) -> String {
    let memory = Box::new(Memory::new());
    let words: Vec<_> = without_publishing(words).filter(|word| !sets_secret_option(word)).collect();
    let shown = words.iter().enumerate().map(|(place, word)| {
        let is_announced = words[..place].last().is_some_and(|flag| announces_secret(flag, names));
        let (lead, rest) = word.split_at(if word.starts_with("-D") || word.starts_with("-P") { 2 } else { 0 });
        // In a task's path or a class path, a colon assigns nothing.
        let is_path = rest.contains(':') && !rest.contains(['=', '@', ' ']);
        match (is_announced, is_path) {
            (true, _) => quoted(HIDDEN),
            (false, true) => quoted(word),
            (false, false) => quoted(format!("{lead}{}", Secrets::new(names, &memory).hide_in(rest))),
        }
    });
    shown.collect::<Vec<_>>().join(" ")
}

/// A rerun skips all other tests, and so must not publish what it has built.
fn without_publishing(words: &[String]) -> impl Iterator<Item = &str> {
    let (launcher, tool) = Tool::among(words).unwrap_or((0, Tool::Java));
    words.iter().enumerate().map(move |(place, word)| {
        let is_goal = place > launcher && !word.starts_with('-') && !NAMING.contains(&&*words[place - 1]);
        let publishes = |name: &str| is_goal && PUBLISHING.iter().any(|it| name.to_ascii_lowercase().contains(it));
        let task = word.rsplit(':').next().unwrap_or(word);
        match tool {
            Tool::Maven if publishes(word) => "verify",
            // Android has `testReleaseUnitTest`.
            Tool::Gradle if publishes(task) && !task.to_ascii_lowercase().contains("test") => "check",
            _ => word,
        }
    })
}

fn sets_secret_option(word: &str) -> bool {
    let property = word.strip_prefix("-D").or_else(|| word.strip_prefix("-P")).and_then(|it| it.split_once('='));
    property.and_then(|(name, _)| OptionSpec::named(name)).is_some_and(OptionSpec::is_secret)
}

/// To Gradle, `java` and JUnit's launcher, `-p` is no password.
fn announces_secret(flag: &str, names: &SecretNames) -> bool {
    flag.starts_with('-') && flag != "-p" && !flag.contains('=') && names.announces(flag.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &str) -> String {
        let words: Vec<_> = line.split(' ').map(String::from).collect();
        shlex::split(&command_line(&words, &SecretNames::default())).unwrap().join(" ")
    }

    #[test]
    fn secrets_are_not_shown() {
        assert_eq!(shown("mvn -Dcalltape.controlToken=0123456789abcdef test"), "mvn test");
        assert_eq!(
            shown("env API_KEY=k3y5ecret java -Dpassword=hunter22 -Purl=db://me:pa55word@host Main --token t0k3n"),
            "env API_KEY=<redacted> java -Dpassword=<redacted> -Purl=db://me:<redacted>@host Main --token <redacted>"
        );
    }

    #[test]
    fn nothing_is_published() {
        assert_eq!(shown("./mvnw -P release -pl deploy clean deploy"), "./mvnw -P release -pl deploy clean verify");
        assert_eq!(shown("gradle :deploy:testReleaseUnitTest :a:publish"), "gradle :deploy:testReleaseUnitTest check");
        assert_eq!(shown("java Main deploy"), "java Main deploy");
    }

    #[test]
    fn what_only_mentions_one_is() {
        let line = "gradle -p shop :auth-token:test --tests *PasswordTest -pl api-key verify -Dtest=TokenTest#it's";
        assert_eq!(shown(line), line);
    }
}
