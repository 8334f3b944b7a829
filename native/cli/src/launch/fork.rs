//! The options of a JVM that a build or `calltape test` starts.

use std::collections::BTreeMap;
use std::path::Path;

use calltape_options::{OptionSpec, Options};
use calltape_system::PATH_SEPARATOR;

/// Under `keep-tapes=failed`, the oldest passing tests make way beyond it.
const SIZE_BOUND: &str = "1g";

/// By name.
pub struct ForkOptions(BTreeMap<String, String>);

impl ForkOptions {
    /// Of two settings of one option the later wins, but own jars add up. A misspelt name is left for the agent to report.
    pub fn new(tapes: &Path, runs_tests: bool, settings: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut options = ForkOptions(BTreeMap::new());
        for (name, value) in settings {
            let name = OptionSpec::named(&name).map_or(name, |spec| spec.name.to_owned());
            let earlier = options.0.get(&name).filter(|_| name == "own-jars");
            let value = earlier.map_or_else(|| value.clone(), |jars| format!("{jars}{PATH_SEPARATOR}{value}"));
            options.0.insert(name, value);
        }
        // The option gives `%` a meaning.
        options.default_to("file", &Self::folder(&tapes.to_string_lossy().replace('%', "%%")));
        if runs_tests {
            options.default_to("tests", "true");
            options.default_to("keep-tapes", "failed");
        }
        if runs_tests && options.parsed().keeps_only_failed {
            options.default_to("quiet", "true");
            options.default_to("max-size", SIZE_BOUND);
        }
        options
    }

    /// As `file` takes one. A backslash at its end would escape the quote that a build tool puts around it.
    pub fn folder(path: &str) -> String {
        format!("{}/", path.trim_end_matches(std::path::is_separator))
    }

    pub fn flags(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, value)| format!("-Dcalltape.{name}={value}"))
    }

    pub fn parsed(&self) -> Options {
        Options::of_settings(self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))).0
    }

    fn default_to(&mut self, name: &str, value: &str) {
        self.0.entry(name.to_owned()).or_insert_with(|| value.to_owned());
    }
}
