//! Runs a program with and without the agent, in a directory of its own.

use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;

use tempfile::TempDir;

use crate::{Finished, Jdk, Process, Tape, agent_jar, built};

#[derive(Clone)]
pub struct Program {
    directory: Rc<TempDir>,
    /// `java`, after whatever starts it.
    launcher: Vec<String>,
    is_jdk_8: bool,
    is_suite: bool,
    flags: Vec<String>,
    agent_flag: String,
    flags_after_agent: Vec<String>,
    /// What to run, and its arguments.
    main: Vec<String>,
    environment: Vec<(&'static str, String)>,
}

pub struct Recorded {
    pub process: Finished,
    pub tape: Tape,
}

impl Program {
    /// A class of `programs/`, named without the leading `programs.`.
    pub fn of(jdk: &Jdk, class: &str) -> Self {
        let class_path = format!("{}:{}", built("programs/classes"), built("programs/lib/*"));
        Self::launched_by(jdk, &["-cp", &class_path, &format!("programs.{class}")])
    }

    /// The same, with servers, HTTP clients and a database on its class path.
    pub fn service(jdk: &Jdk, class: &str) -> Self {
        let class_path = ["programs/classes", "programs/lib/*", "programs/services/*"].map(built).join(":");
        Self::launched_by(jdk, &["-cp", &class_path, &format!("programs.{class}")])
    }

    /// A class of `programs.servers`, with each server and library of hand-offs that is tested.
    pub fn server(jdk: &Jdk, class: &str) -> Self {
        let class_path = ["programs/servers/classes", "programs/servers/lib/*"].map(built).join(":");
        Self::launched_by(jdk, &["-cp", &class_path, &format!("programs.servers.{class}")])
    }

    /// The same, with Spring, Hibernate, Jackson and libraries of collections.
    pub fn with_libraries(jdk: &Jdk, class: &str) -> Self {
        let class_path = ["programs/classes", "workloads/lib/*", "programs/lib/*", "programs/value-libraries/*"]
            .map(built)
            .join(":");
        Self::launched_by(jdk, &["-cp", &class_path, &format!("programs.{class}")])
    }

    pub fn workload(jdk: &Jdk, class: &str) -> Self {
        let class_path = format!("{}:{}", built("workloads/classes"), built("workloads/lib/*"));
        Self::launched_by(jdk, &["-cp", &class_path, &format!("workloads.{class}")])
    }

    pub fn launched_by(jdk: &Jdk, main: &[&str]) -> Self {
        // Whatever the umask, the agent must find a cache in there private.
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let directory = builder.prefix(".tmp").tempdir().expect("a temporary directory");
        Program {
            directory: Rc::new(directory),
            launcher: vec![jdk.tool("java")],
            is_jdk_8: jdk.version == 8,
            is_suite: false,
            flags: vec!["-Dcalltape.file=run.tape".to_owned()],
            agent_flag: format!("-javaagent:{}", agent_jar()),
            flags_after_agent: Vec::new(),
            main: main.iter().map(|word| word.to_string()).collect(),
            environment: vec![("XDG_CACHE_HOME", built("test-cache"))],
        }
    }

    /// A JVM flag for both runs.
    pub fn flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.to_owned());
        // Else JDK 8 prints a warning at any moment if the tests were started with SIGINT ignored, as in the background.
        self.flags.extend((flag == "-Xcheck:jni").then(|| "-XX:+AllowUserSignalHandlers".to_owned()));
        self
    }

    pub fn flag_after_agent(mut self, flag: &str) -> Self {
        self.flags_after_agent.push(flag.to_owned());
        self
    }

    pub fn option(self, setting: &str) -> Self {
        self.flag(&format!("-Dcalltape.{setting}"))
    }

    pub fn argument(mut self, argument: &str) -> Self {
        self.main.push(argument.to_owned());
        self
    }

    pub fn env(mut self, name: &'static str, value: &str) -> Self {
        self.environment.push((name, value.to_owned()));
        self
    }

    /// Takes what follows `-javaagent:`.
    pub fn agent(self, agent: &str) -> Self {
        Program { agent_flag: format!("-javaagent:{agent}"), ..self }
    }

    /// With the library that has the feature `fault-injection`, which is told to have this fault.
    pub fn with_fault(self, fault: &str) -> Self {
        self.agent(&built("faulty-agent.jar")).env("CALLTAPE_TEST_SABOTAGE", fault)
    }

    /// For a whole test suite.
    pub fn patient(self) -> Self {
        Program { is_suite: true, ..self }
    }

    pub fn java(self, java: &str) -> Self {
        Program { launcher: vec![java.to_owned()], ..self }
    }

    /// Runs it with a file system of its own in the directory `mount`, mounted with these options. What is in there at
    /// the end is copied to the program's directory.
    pub fn with_mount(self, options: &str) -> Self {
        self.with_own_mounts(&format!(
            r#"mkdir -p mount && mount -t tmpfs -o {options} tmpfs mount && "$@"; status=$?; cp -r mount/. .; exit $status"#
        ))
    }

    /// Runs it where no program can be run from these directories, but for an earlier [`Self::with_mount`].
    pub fn with_noexec(self, directories: &[&str]) -> Self {
        let remount = r#"it=$(realpath $it); mount --rbind "$it" "$it"; mount -o remount,bind,noexec "$it""#;
        self.with_own_mounts(&format!(
            r#"set -e; for it in {}; do {remount}; cd "$PWD"; done; exec "$@""#,
            directories.join(" ")
        ))
    }

    fn with_own_mounts(mut self, script: &str) -> Self {
        self.launcher
            .splice(..0, ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"].map(String::from));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn tape(&self, name: &str) -> Tape {
        Tape::new(self.path(name), Rc::clone(&self.directory))
    }

    pub fn start(&self) -> Process {
        Process::start(&mut self.command(Some(&self.agent_flag))).patient_if(self.is_suite)
    }

    pub fn start_plain(&self) -> Process {
        Process::start(&mut self.command(None)).patient_if(self.is_suite)
    }

    pub fn run_plain(&self) -> Finished {
        self.start_plain().finish()
    }

    /// Runs it twice, and demands that the agent changes nothing but for its own lines on stderr.
    #[track_caller]
    pub fn record(&self) -> Recorded {
        let (plain, recorded) = (self.run_plain(), self.record_alone());
        let ours = &recorded.process;
        // With any agent at all, JDK 8 prints an assertion for each class that is loaded at the very end of the stack.
        let is_ours = |line: &str| line.starts_with("calltape: ") || self.is_jdk_8 && line.contains("JPLISAgent.c");
        let application_lines: Vec<_> = ours.stderr.lines().filter(|line| !is_ours(line)).collect();
        assert_eq!(application_lines, plain.stderr.lines().collect::<Vec<_>>(), "stderr differs");
        assert_eq!(String::from_utf8_lossy(&ours.stdout), String::from_utf8_lossy(&plain.stdout), "stdout differs");
        assert_eq!((ours.status, &ours.stdout), (plain.status, &plain.stdout));
        recorded
    }

    /// For a program whose output differs from run to run.
    pub fn record_alone(&self) -> Recorded {
        Recorded { process: self.start().finish(), tape: self.tape("run.tape") }
    }

    fn command(&self, agent_flag: Option<&String>) -> Command {
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]).args(&self.flags).args(agent_flag).args(&self.flags_after_agent);
        command.args(&self.main).current_dir(self.directory.path());
        command.env_remove("JAVA_TOOL_OPTIONS").envs(self.environment.iter().cloned());
        command
    }
}

impl Recorded {
    /// The tape, of a run that must have gone well: no complaint, and a closed tape that lacks nothing.
    #[track_caller]
    pub fn clean(self) -> Tape {
        self.process.text();
        assert_eq!(self.process.complaints(), [""; 0]);
        let info = self.tape.info();
        assert!(info["complete"] == true && info["unfinished_recordings"] == 0, "{info}");
        assert_eq!(self.tape.problems(), [""; 0]);
        self.tape
    }
}
