//! A program whose lines are named by the comments at their ends. A test compiles it itself, and so may edit it first.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Finished, Jdk, Program, project};

pub struct Marked {
    class: String,
    source: String,
    folder: TempDir,
}

impl Marked {
    /// A class of `programs/src/marked`.
    pub fn of(jdk: &Jdk, class: &str) -> Self {
        Self::edited(jdk, class, str::to_owned)
    }

    pub fn edited(jdk: &Jdk, class: &str, edit: impl FnOnce(&str) -> String) -> Self {
        let original = project(&format!("integration-tests/programs/src/marked/{class}.java"));
        let (source, folder) = (edit(&fs::read_to_string(original).unwrap()), tempfile::tempdir().unwrap());
        let file = folder.path().join(format!("{class}.java"));
        fs::write(&file, &source).unwrap();
        Finished::of(Command::new(jdk.tool("javac")).args(["-J-XX:TieredStopAtLevel=1", "-g"]).arg(file)).text();
        Marked { class: class.to_owned(), source, folder }
    }

    /// It has the source and the classes.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn program(&self, jdk: &Jdk) -> Program {
        Program::launched_by(jdk, &["-cp", &self.folder().to_string_lossy(), &self.class])
    }

    #[track_caller]
    pub fn line(&self, mark: &str) -> usize {
        let comment = format!("// {mark}");
        1 + self.source.lines().position(|line| line.ends_with(&comment)).expect("a line with that mark")
    }
}
