//! A system that the tests run on: this one, or one that `./dev test-platforms` emulates.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use calltape_integration_tests::{Finished, Process, agent_jar, built};
use serde_json::Value;

#[derive(Clone)]
pub struct System {
    pub name: String,
    java: PathBuf,
    calltape: PathBuf,
}

impl System {
    pub fn all() -> Vec<Self> {
        let java = Path::new(&env::var_os("JAVA_HOME").expect("JAVA_HOME is set; use ./dev")).join("bin/java");
        let host =
            System { name: env::consts::OS.to_owned(), java, calltape: built("install/calltape/bin/calltape").into() };
        let emulated = |name: &str| {
            let [java, calltape] =
                ["java", "calltape"].map(|tool| built(&format!("emulated/{name}/bin/{tool}")).into());
            System { name: format!("emulated {name}"), java, calltape }
        };
        [host]
            .into_iter()
            .chain(env::var("CALLTAPE_EMULATED").unwrap_or_default().split_whitespace().map(emulated))
            .collect()
    }

    pub fn is_windows(&self) -> bool {
        self.name.contains("windows")
    }

    /// As its `calltape` is told to start it.
    pub fn java(&self) -> &Path {
        if self.name.starts_with("emulated windows") { Path::new("java") } else { &self.java }
    }

    /// Takes a folder of `build` that has `classes` and `lib`.
    pub fn class_path(&self, folder: &str) -> String {
        let entries = ["classes", "lib/*"].map(|part| built(&format!("{folder}/{part}")));
        entries.join(if self.is_windows() { ";" } else { ":" })
    }
}

/// A working directory on a system. It has a space in its path.
pub struct Place<'a> {
    pub system: &'a System,
    directory: tempfile::TempDir,
}

impl<'a> Place<'a> {
    pub fn on(system: &'a System) -> Self {
        Place { system, directory: tempfile::Builder::new().prefix("my work ").tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.directory.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Without options it has no agent. The class goes by its folder, as in `programs.flight.Desk`.
    pub fn java(&self, options: &str, class: &str) -> Command {
        let mut java = Command::new(&self.system.java);
        java.args((!options.is_empty()).then(|| format!("-javaagent:{}={options}", agent_jar())));
        java.args(["-cp", &self.system.class_path(class.split('.').next().unwrap()), class]);
        self.here(java)
    }

    pub fn command(&self, words: &str) -> Command {
        let mut calltape = Command::new(&self.system.calltape);
        calltape.args(words.split(' '));
        self.here(calltape)
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Vec<Value> {
        Finished::of(self.command(words).arg("--json")).text().lines().map(|line| line.parse().unwrap()).collect()
    }

    fn here(&self, mut command: Command) -> Command {
        command.current_dir(self.directory.path()).env_remove("JAVA_TOOL_OPTIONS");
        command.env("XDG_CACHE_HOME", built("test-cache"));
        command
    }
}

/// `programs.flight.Desk`, which does as it is told until it is hung up on.
pub struct Desk {
    pub pid: String,
    process: Process,
    connection: BufReader<TcpStream>,
}

impl Desk {
    pub fn start(place: &Place, options: &str) -> Self {
        let mut process = Process::start(&mut place.java(options, "programs.flight.Desk"));
        let said = process.await_output(" ready");
        let [pid, port] = [0, 1].map(|index| said.split(' ').nth(index).unwrap());
        let connection = BufReader::new(TcpStream::connect(format!("127.0.0.1:{port}")).unwrap());
        Desk { pid: pid.to_owned(), process, connection }
    }

    pub fn ask(&mut self, line: &str) -> String {
        let mut answer = String::new();
        writeln!(self.connection.get_mut(), "{line}").unwrap();
        self.connection.read_line(&mut answer).unwrap();
        answer.trim_end().to_owned()
    }

    /// As `kill -9` does.
    pub fn kill(self) {
        drop(self.process);
    }

    #[track_caller]
    pub fn finish(self) -> Vec<String> {
        drop(self.connection);
        let finished = self.process.finish();
        finished.text();
        finished.complaints().into_iter().map(String::from).collect()
    }
}
