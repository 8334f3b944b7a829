//! Adds the extension to those that Maven is given already.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::launch::jvm_flags::{self, OVERRIDING_OPTIONS, TOOL_OPTIONS};

const SETTING: &str = "maven.ext.class.path=";

pub fn with_extension(arguments: &[OsString], extension: &Path) -> Result<Vec<OsString>> {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let given = words.iter().rposition(|word| class_path_in(word).is_some());
    let earlier = given.map(|place| words[place].clone()).or_else(|| configured(&words));
    let earlier = earlier.as_deref().and_then(class_path_in).filter(|paths| !paths.is_empty());
    let paths = std::env::join_paths(earlier.into_iter().flat_map(std::env::split_paths).chain([extension.into()]))?;
    let lead = given.and_then(|place| words[place].split_once(SETTING)).map_or("-D", |(lead, _)| lead);
    let word = [lead.as_ref(), SETTING.as_ref(), paths.as_os_str()].into_iter().collect();
    let mut arguments = arguments.to_vec();
    match given {
        Some(place) => arguments[place] = word,
        None => arguments.insert(0, word),
    }
    Ok(arguments)
}

/// The word may follow a `-D` or `--define` of its own.
fn class_path_in(word: &str) -> Option<&str> {
    ["-D", "--define=", ""].iter().find_map(|lead| word.strip_prefix(lead)?.strip_prefix(SETTING))
}

/// The word that sets it outside the command line. Of these sources, each wins over those before it.
fn configured(arguments: &[String]) -> Option<String> {
    let folder = configuration_folder(arguments);
    let of_file = |name: &str| {
        let content = folder.as_ref().and_then(|folder| std::fs::read(folder.join(name)).ok()).unwrap_or_default();
        let lines = content.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii_start().starts_with(b"#"));
        lines.flat_map(words_of_line).collect()
    };
    let of_variable = |name| jvm_flags::words_of_variable(name).into_iter().map(|word| word.text).collect();
    let sources: [Vec<_>; 6] = [
        of_variable(TOOL_OPTIONS),
        of_file("jvm.config"),
        of_variable("MAVEN_OPTS"),
        of_variable(OVERRIDING_OPTIONS),
        of_file("maven.config"),
        of_variable("MAVEN_ARGS"),
    ];
    sources.into_iter().flatten().rfind(|word| class_path_in(word).is_some())
}

/// Maven 3.9 takes a line as one word, spaces and all. Earlier ones split it.
fn words_of_line(line: &[u8]) -> Vec<String> {
    let whole = String::from_utf8_lossy(line.trim_ascii());
    match class_path_in(&whole) {
        Some(paths) if !paths.contains(" -") && !paths.contains('"') => vec![whole.into_owned()],
        _ => jvm_flags::words(line, false).into_iter().map(|word| word.text).collect(),
    }
}

/// The nearest `.mvn` at or above the POM.
fn configuration_folder(arguments: &[String]) -> Option<PathBuf> {
    let pom = arguments.windows(2).find(|pair| pair[0] == "-f" || pair[0] == "--file").map_or(".", |pair| &pair[1]);
    calltape_system::canonicalize(pom).ok()?.ancestors().map(|it| it.join(".mvn")).find(|folder| folder.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extended(line: &str) -> String {
        let words: Vec<_> = line.split(' ').map(OsString::from).collect();
        with_extension(&words, Path::new("ours.jar")).unwrap().join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn the_extensions_on_the_command_line_stay() {
        assert_eq!(extended("-Dmaven.ext.class.path=a:b test"), "-Dmaven.ext.class.path=a:b:ours.jar test");
        assert_eq!(extended("test --define maven.ext.class.path=a"), "test --define maven.ext.class.path=a:ours.jar");
        assert_eq!(extended("-Dmaven.ext.class.path= test"), "-Dmaven.ext.class.path=ours.jar test");
    }

    #[test]
    fn so_do_those_that_the_project_configures() {
        let project = tempfile::tempdir().unwrap();
        let (folder, module) = (project.path().join(".mvn"), project.path().join("module"));
        [&folder, &module].into_iter().try_for_each(std::fs::create_dir).unwrap();
        let line = format!("-f {} test", module.display());
        std::fs::write(folder.join("jvm.config"), "-Xmx1g -Dmaven.ext.class.path=jvm.jar").unwrap();
        assert_eq!(extended(&line), format!("-Dmaven.ext.class.path=jvm.jar:ours.jar {line}"));
        let config = "-B\r\n-Dmaven.ext.class.path=my own.jar\r\n# -Dmaven.ext.class.path=old.jar\r\n";
        std::fs::write(folder.join("maven.config"), config).unwrap();
        assert_eq!(extended(&line), format!("-Dmaven.ext.class.path=my own.jar:ours.jar {line}"));
    }
}
