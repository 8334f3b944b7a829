//! The options of a JVM that a build or `calltape test` starts.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path};

use calltape_options::{OptionSpec, Options};

/// Under `keep-tapes=failed`, the oldest passing tests make way beyond it.
const SIZE_BOUND: &str = "1g";
const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// Of two settings of one option the later wins, but own jars add up. A misspelt name is left for the agent to report.
pub fn flags(tapes: &Path, runs_tests: bool, settings: impl IntoIterator<Item = (String, String)>) -> Vec<OsString> {
    let mut all = BTreeMap::<_, String>::new();
    for (name, value) in settings {
        let name = OptionSpec::named(&name).map_or(name, |spec| spec.name.to_owned());
        let earlier = all.get(&name).filter(|_| name == "own-jars").map(|jars| format!("{jars}{PATH_SEPARATOR}"));
        all.insert(name, earlier.unwrap_or_default() + &value);
    }
    all.entry("file".to_owned()).or_insert_with(|| as_file_option(tapes));
    if runs_tests {
        let kept = all.entry("keep-tapes".to_owned()).or_insert("failed".to_owned());
        let keeps_all = !Options::gather(&[("calltape.keep-tapes".to_owned(), kept.clone())], "").0.keeps_only_failed;
        let defaults = if keeps_all { &[][..] } else { &[("quiet", "true"), ("max-size", SIZE_BOUND)] };
        for (name, value) in defaults.iter().chain([&("tests", "true")]) {
            all.entry((*name).to_owned()).or_insert((*value).to_owned());
        }
    }
    all.into_iter().map(|(name, value)| format!("-Dcalltape.{name}={value}").into()).collect()
}

/// The option gives `%` a meaning.
fn as_file_option(directory: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", directory.to_string_lossy().replace('%', "%%"))
}
