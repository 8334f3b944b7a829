//! A JVM that runs while a test talks to it and controls it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Process, Program, Tape, agent_jar, built, calltape};
use serde_json::Value;

pub struct Running {
    /// Only for its directory.
    pub program: Program,
    pub process: Process,
    pub pid: u32,
    pub port: u16,
    connection: Option<BufReader<TcpStream>>,
}

impl Running {
    /// `programs.flight.Desk`, without the agent.
    pub fn desk(jdk: &Jdk, flags: &[&str]) -> Self {
        Self::start(jdk, &[flags, &["-cp", &built("programs/classes"), "programs.flight.Desk"]].concat())
    }

    pub fn desk_with_agent(jdk: &Jdk, options: &str) -> Self {
        Self::desk(jdk, &[&format!("-javaagent:{}=file=run.tape;{options}", agent_jar())])
    }

    /// The program prints its process id and its port.
    pub fn start(jdk: &Jdk, arguments: &[&str]) -> Self {
        Self::start_with(jdk, arguments, &[])
    }

    pub fn start_with(jdk: &Jdk, arguments: &[&str], environment: &[(&str, String)]) -> Self {
        let (program, mut java) = (Program::launched_by(jdk, &[]), Command::new(jdk.tool("java")));
        java.args(arguments).current_dir(program.path("")).env_remove("JAVA_TOOL_OPTIONS");
        let mut process =
            Process::start(java.env("XDG_CACHE_HOME", built("test-cache")).envs(environment.iter().cloned()));
        let said = process.await_output(" ready\n");
        let mut numbers = said.lines().last().unwrap().split(' ');
        let (pid, port) = (numbers.next().unwrap().parse().unwrap(), numbers.next().unwrap().parse().unwrap());
        Running { program, process, pid, port, connection: None }
    }

    /// Has the desk do something, and returns its answer.
    pub fn ask(&mut self, line: &str) -> String {
        let connect = || BufReader::new(TcpStream::connect(("127.0.0.1", self.port)).unwrap());
        let (connection, mut answer) = (self.connection.get_or_insert_with(connect), String::new());
        connection.get_ref().set_read_timeout(Some(std::time::Duration::from_secs(240))).unwrap();
        connection.get_mut().write_all(format!("{line}\n").as_bytes()).unwrap();
        connection.read_line(&mut answer).unwrap();
        answer.trim_end().to_owned()
    }

    pub fn order(&mut self, ids: impl IntoIterator<Item = i32>) {
        for id in ids {
            let expected = if id < 0 { format!("no order {id}") } else { (2 * id).to_string() };
            assert_eq!(self.ask(&format!("order {id}")), expected);
        }
    }

    /// Takes a subcommand and its arguments, but for the process id.
    pub fn command(&self, words: &str) -> Command {
        let (mut command, mut words) = (calltape(), words.split(' '));
        command.args(words.next()).arg(self.pid.to_string()).args(words).current_dir(self.program.path(""));
        command
    }

    /// Returns the agent's status.
    #[track_caller]
    pub fn control(&self, words: &str) -> Value {
        Finished::of(self.command(words).arg("--json")).text().parse().unwrap()
    }

    /// Returns why the command failed.
    #[track_caller]
    pub fn refusal(&self, words: &str) -> String {
        let finished = Finished::of(&mut self.command(words));
        assert_eq!(finished.status.code(), Some(2), "{words}: {}", finished.stderr);
        finished.stderr
    }

    pub fn dump(&self, name: &str) -> Tape {
        self.control(&format!("dump {name}"));
        self.program.tape(name)
    }

    /// The names in its working directory, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.program.path("")).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn peak_memory_bytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid)).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() << 10
    }

    /// Ends the desk, and demands that nothing but its own line reached stdout.
    pub fn finish(self) -> (Program, Finished) {
        drop(self.connection.unwrap_or_else(|| BufReader::new(TcpStream::connect(("127.0.0.1", self.port)).unwrap())));
        let finished = self.process.finish();
        assert_eq!(finished.text(), format!("{} {} ready\n", self.pid, self.port));
        (self.program, finished)
    }
}

/// The first argument of each recording's root.
pub fn roots(tape: &Tape) -> Vec<String> {
    let roots = tape.calls().into_iter().filter(|call| call["parent"].is_null());
    roots
        .map(|root| format!("{}({})", root["method"].as_str().unwrap(), root["args"][0]["text"].as_str().unwrap()))
        .collect()
}
