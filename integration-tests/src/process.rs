//! Child processes that cannot hang a test or outlive it.

use std::fs;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(240);
const PATIENCE_FOR_SUITES: Duration = Duration::from_secs(3600);

pub struct Process {
    child: Child,
    description: String,
    patience: Duration,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().expect("a temporary file"));
        command.stdin(Stdio::null()).stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        Process { child, description: format!("{command:?}"), patience: PATIENCE, stdout, stderr }
    }

    pub(crate) fn patient_if(mut self, is_suite: bool) -> Self {
        self.patience = if is_suite { PATIENCE_FOR_SUITES } else { PATIENCE };
        self
    }

    /// Returns all of stdout so far.
    pub fn await_output(&mut self, text: &str) -> String {
        let started = Instant::now();
        while !fs::read_to_string(&self.stdout).unwrap().contains(text) {
            let has_ended = self.child.wait_timeout(Duration::from_millis(10)).unwrap().is_some();
            assert!(!has_ended && started.elapsed() < PATIENCE, "no {text:?} from {}", self.description);
        }
        fs::read_to_string(&self.stdout).unwrap()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Takes a name such as `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn finish(mut self) -> Finished {
        let status =
            self.child.wait_timeout(self.patience).unwrap().unwrap_or_else(|| panic!("{} hangs", self.description));
        let stderr = String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned();
        Finished { status, stdout: fs::read(&self.stdout).unwrap(), stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        Process::start(command).finish()
    }

    /// The stdout of a process that must have succeeded.
    #[track_caller]
    pub fn text(&self) -> String {
        let stdout = String::from_utf8_lossy(&self.stdout).into_owned();
        assert!(self.status.success(), "{}\n{stdout}{}", self.status, self.stderr);
        stdout
    }

    /// Calltape's lines on stderr, but for the one that names the tape.
    pub fn complaints(&self) -> Vec<&str> {
        let lines = self.stderr.lines().filter_map(|line| line.strip_prefix("calltape: "));
        lines.filter(|line| !line.starts_with("recording to ")).collect()
    }
}
