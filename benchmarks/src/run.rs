//! Runs one process and measures it. A recording that has lost a call is an error, not a figure.

use std::env;
use std::fs::{self, File};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;
use wait4::Wait4;

const REPEATS: &str = "CALLTAPE_BENCH_RUNS";

pub struct Bench {
    /// The working directory of every run, which has its tape and its cache.
    directory: TempDir,
    pub build: PathBuf,
    pub repeats: usize,
}

#[derive(Clone)]
pub struct Workload {
    jdk: u32,
    class: &'static str,
    arguments: Vec<String>,
    flags: Vec<String>,
    /// What its tape must have, if it is recorded: recordings and calls.
    expected: Option<(u64, RangeInclusive<u64>)>,
    has_cold_cache: bool,
    /// The installation whose agent records it, if that is not this build.
    installation: Option<PathBuf>,
}

#[derive(Default)]
pub struct Sample {
    pub seconds: f64,
    /// With that of the processes which it has waited for.
    pub processor_seconds: f64,
    pub peak_mb: f64,
    pub output: String,
    pub bytes_per_call: f64,
}

impl Workload {
    pub fn new(jdk: u32, class: &'static str, arguments: &[u64]) -> Self {
        let arguments = arguments.iter().map(u64::to_string).collect();
        Workload { jdk, class, arguments, flags: Vec::new(), expected: None, has_cold_cache: false, installation: None }
    }

    pub fn with(&self, flags: &[&str]) -> Self {
        let flags = self.flags.iter().cloned().chain(flags.iter().map(|flag| flag.to_string())).collect();
        Workload { flags, ..self.clone() }
    }

    pub fn recording(&self, start_method: &str, recordings: u64, calls: RangeInclusive<u64>) -> Self {
        Workload { expected: Some((recordings, calls)), ..self.with(&[&format!("-Dcalltape.methods={start_method}")]) }
    }

    pub fn recorded_by(&self, installation: &Path) -> Self {
        Workload { installation: Some(installation.to_owned()), ..self.clone() }
    }

    pub fn with_cold_cache(&self) -> Self {
        Workload { has_cold_cache: true, ..self.clone() }
    }
}

impl Sample {
    /// The number that follows `label` in the output.
    pub fn printed(&self, label: &str) -> f64 {
        let rest = self.output.split_once(label).unwrap_or_else(|| panic!("no {label} in {}", self.output)).1;
        rest.split(|it: char| !it.is_ascii_digit()).next().and_then(|digits| digits.parse().ok()).expect("a number")
    }
}

impl Bench {
    pub fn new() -> Result<Self> {
        let build = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("build");
        let repeats = env::var(REPEATS).map_or(Ok(5), |runs| runs.parse())?;
        Ok(Bench { directory: TempDir::new_in(&build)?, build, repeats })
    }

    /// For a measure that takes too long for the usual number.
    pub fn repeats_or(&self, fewer: usize) -> usize {
        if env::var_os(REPEATS).is_some() { self.repeats } else { fewer }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Runs the workloads in turn, several times over, after a run that fills the cache for each one that needs it.
    pub fn alternate<const N: usize>(&self, workloads: [&Workload; N]) -> Result<[Vec<Sample>; N]> {
        for workload in workloads.iter().filter(|it| it.expected.is_some() && !it.has_cold_cache) {
            self.run(workload)?;
        }
        let mut samples = [(); N].map(|()| Vec::new());
        for _ in 0..self.repeats {
            for (workload, samples) in workloads.iter().zip(&mut samples) {
                samples.push(self.run(workload)?);
            }
        }
        Ok(samples)
    }

    pub fn java(&self, jdk: u32) -> Result<Command> {
        let variable = format!("CALLTAPE_JDK_{jdk}");
        Ok(self.command(&Path::new(&env::var_os(&variable).context(variable)?).join("bin/java")))
    }

    pub fn calltape(&self) -> Command {
        self.command(&self.build.join("install/calltape/bin/calltape"))
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.directory);
        command
    }

    pub fn run(&self, workload: &Workload) -> Result<Sample> {
        let mut java = self.java(workload.jdk)?;
        if workload.expected.is_some() {
            let cache = if workload.has_cold_cache { "cold-cache" } else { "cache" };
            let _ = (fs::remove_dir_all(self.path("cold-cache")), fs::remove_file(self.path("run.tape")));
            let agent = workload
                .installation
                .clone()
                .unwrap_or_else(|| self.build.join("install/calltape"))
                .join("lib/calltape-agent.jar");
            java.arg(format!("-javaagent:{}=file=run.tape;cache={cache}", agent.display()));
        }
        let class_path = format!("{0}/workloads/classes:{0}/workloads/lib/*", self.build.display());
        java.args(&workload.flags).args(["-cp", &class_path, &format!("workloads.{}", workload.class)]);
        let mut sample = self.measure(java.args(&workload.arguments))?;
        if let Some((recordings, calls)) = &workload.expected {
            let info: Value = serde_json::from_str(&self.read(&["info", "--json"])?.output)?;
            let count = |name: &str| info[name].as_u64().unwrap_or(u64::MAX);
            let is_whole =
                info["complete"] == true && info["problems"][0].is_null() && count("unfinished_recordings") == 0;
            ensure!(
                is_whole && count("recordings") == *recordings && calls.contains(&count("calls")),
                "calls were lost: {info}"
            );
            sample.bytes_per_call = count("bytes") as f64 / count("calls") as f64;
        }
        Ok(sample)
    }

    /// Runs a subcommand on the last tape.
    pub fn read(&self, words: &[&str]) -> Result<Sample> {
        self.measure(self.calltape().arg(words[0]).arg("run.tape").args(&words[1..]))
    }

    pub fn read_repeatedly(&self, words: &[&str]) -> Result<Vec<Sample>> {
        (0..self.repeats).map(|_| self.read(words)).collect()
    }

    fn measure(&self, command: &mut Command) -> Result<Sample> {
        self.measure_within(command, None)?.context("it had no limit")
    }

    /// Nothing if it was killed at the limit.
    pub fn measure_within(&self, command: &mut Command, limit: Option<Duration>) -> Result<Option<Sample>> {
        let log = File::create(self.path("output"))?;
        command.stdout(log.try_clone()?).stderr(log);
        let started = Instant::now();
        let (mut child, (ended, waiting)) = (command.spawn()?, channel::<()>());
        let pid = Pid::from_child(&child);
        let watch = std::thread::spawn(move || {
            let is_late = limit.is_some_and(|limit| waiting.recv_timeout(limit) == Err(RecvTimeoutError::Timeout));
            is_late && kill_process(pid, Signal::KILL).is_ok()
        });
        let (usage, seconds) = (child.wait4()?, started.elapsed().as_secs_f64());
        drop(ended);
        if watch.join().expect("it does not panic") {
            return Ok(None);
        }
        let output = String::from_utf8_lossy(&fs::read(self.path("output"))?).into_owned();
        ensure!(usage.status.success(), "{command:?} failed:\n{output}");
        let (processor_seconds, peak_mb) =
            ((usage.rusage.utime + usage.rusage.stime).as_secs_f64(), usage.rusage.maxrss as f64 / 1e6);
        Ok(Some(Sample { seconds, processor_seconds, peak_mb, output, ..Sample::default() }))
    }
}

pub fn median(samples: &[Sample], figure: impl Fn(&Sample) -> f64) -> f64 {
    middle(samples.iter().map(figure))
}

pub fn middle(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<_> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
