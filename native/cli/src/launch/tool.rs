//! Which program a command runs its tests with.

use std::ffi::OsStr;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
    Java,
}

impl Tool {
    fn named(word: &OsStr) -> Option<Self> {
        let name = Path::new(word).file_name()?.to_str()?.to_ascii_lowercase();
        match [".cmd", ".bat", ".exe"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(&name) {
            "mvn" | "mvnw" | "mvnd" => Some(Tool::Maven),
            "gradle" | "gradlew" => Some(Tool::Gradle),
            "java" => Some(Tool::Java),
            _ => None,
        }
    }

    /// With its place. Such as `sh`, `timeout 600` or `env JAVA_HOME=/opt/java` may come before it.
    pub fn among(words: &[impl AsRef<OsStr>]) -> Option<(usize, Self)> {
        let is_assignment = |word: &OsStr| word.to_string_lossy().split('/').next().is_some_and(|it| it.contains('='));
        let mut programs = words.iter().map(AsRef::as_ref).enumerate().filter(|(_, word)| !is_assignment(word));
        programs.find_map(|(place, word)| Some((place, Tool::named(word)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tool_is_found_behind_what_starts_it() {
        let place = |line: &str| Tool::among(&line.split(' ').collect::<Vec<_>>()).map(|it| it.0);
        assert_eq!(place("./mvnw -f java verify"), Some(0));
        assert_eq!(place("env JAVA_HOME=/opt/java timeout 60 sh /a=b/GRADLEW.bat test"), Some(5));
        assert_eq!(place("make gradle.txt"), None);
    }
}
