//! Runs `calltape weave` and what it wrote, in a directory of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Recorded, Tape, built, calltape};

pub const JACKSON: [&str; 3] = ["jackson-databind-", "jackson-core-", "jackson-annotations-"];

pub struct Workshop<'a> {
    pub jdk: &'a Jdk,
    /// Never run: it lends its directory.
    place: Program,
}

/// Those of the workloads' jars whose names start so.
pub fn libraries(starts: &[&str]) -> Vec<String> {
    let jars: Vec<_> = fs::read_dir(built("workloads/lib")).unwrap().map(|jar| jar.unwrap().path()).collect();
    let find = |start| jars.iter().find(|jar| jar.file_name().unwrap().to_string_lossy().starts_with(start));
    starts.iter().map(|start| find(start).expect(start).display().to_string()).collect()
}

impl<'a> Workshop<'a> {
    pub fn new(jdk: &'a Jdk) -> Self {
        Workshop { jdk, place: Program::launched_by(jdk, &[]) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.place.path(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Fills the directory `classes` with those of a built directory whose paths start so.
    pub fn take_classes(&self, from: &str, start: &str) {
        for file in walkdir::WalkDir::new(built(from)).into_iter().map(|file| file.unwrap().into_path()) {
            let name = file.strip_prefix(built(from)).unwrap().to_str().unwrap();
            if file.is_file() && name.starts_with(start) {
                self.write(&format!("classes/{name}"), fs::read(&file).unwrap());
            }
        }
    }

    /// The arguments are `words`, then `inputs`.
    pub fn weaving(&self, words: &str, inputs: &[String]) -> Command {
        let java = self.jdk.tool("java");
        let mut command = calltape();
        command.arg("weave").args(words.split(' ')).args(inputs).current_dir(self.path(""));
        command.env("JAVA_HOME", Path::new(&java).ancestors().nth(2).unwrap());
        command
    }

    pub fn weave(&self, words: &str, inputs: &[String]) -> Finished {
        Finished::of(&mut self.weaving(words, inputs))
    }

    /// Runs a line as a shell would, with the JDK's `java`, and with `flags` after its first word.
    pub fn shell(&self, line: &str, flags: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let program = match program {
            "java" if self.jdk.version >= 24 => {
                format!("'{}' --enable-native-access=ALL-UNNAMED", self.jdk.tool("java"))
            }
            "java" => format!("'{}'", self.jdk.tool("java")),
            other => other.to_owned(),
        };
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec {program} {flags} {arguments}")]).current_dir(self.path(""));
        shell.env_remove("JAVA_TOOL_OPTIONS").env("XDG_CACHE_HOME", built("test-cache"));
        shell
    }

    pub fn record(&self, line: &str, flags: &str, tape: &str) -> Recorded {
        let process = Finished::of(&mut self.shell(line, &format!("-Dcalltape.file={tape} {flags}")));
        Recorded { process, tape: self.tape(tape) }
    }

    pub fn tape(&self, name: &str) -> Tape {
        self.place.tape(name)
    }
}

/// The command line that `weave` has printed under this heading.
#[track_caller]
pub fn printed(weaving: &Finished, heading: &str) -> String {
    let text = weaving.text();
    let line = text.lines().skip_while(|line| *line != format!("{heading}:")).nth(1);
    line.unwrap_or_else(|| panic!("no {heading} in {text}")).trim().to_owned()
}

/// By `calltape diff`, with these flags.
#[track_caller]
pub fn assert_same_calls(one: &Tape, other: &Tape, flags: &[&str]) {
    Finished::of(calltape().arg("diff").args([&one.path, &other.path]).args(flags)).text();
}
