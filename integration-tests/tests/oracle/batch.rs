//! Compiles and runs many seeds at once. What a failure needs stays in `build/oracle`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, built, project};

use crate::case::{Case, RUNS};
use crate::limits::Limits;
use crate::{checks, generator, log_reader, source};

/// They share a JVM, and so their limits.
pub const SEEDS_IN_BATCH: u64 = 20;
/// The calls of a `Noise` statement under `max-size`.
const NOISE: u32 = 4000;
const MOST_FAULTS: usize = 3;

#[derive(Clone)]
pub struct Batch {
    seeds: Vec<u64>,
    limits: Limits,
    has_database: bool,
}

fn libraries() -> String {
    let jars = fs::read_dir(built("programs/services")).unwrap().map(|entry| entry.unwrap().path());
    let h2 = jars.into_iter().find(|jar| jar.file_name().unwrap().to_string_lossy().starts_with("h2-")).unwrap();
    format!("{}:{}", built("install/calltape/lib/calltape-api.jar"), h2.display())
}

pub fn empty_directory(name: &str) -> PathBuf {
    let directory = PathBuf::from(built(&format!("oracle/{name}")));
    let _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    directory
}

fn source_file(seed: u64) -> String {
    built(&format!("oracle/sources/s{seed}/Main.java"))
}

/// Returns the directory of the classes.
pub fn compile(jdk: &Jdk, batches: &[Batch]) -> PathBuf {
    let classes = empty_directory(&format!("classes-{}", batches[0].seeds[0]));
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-proc:none", "-XDstringConcat=inline"]);
    javac.args(["-cp", &libraries(), "-d"]).arg(&classes);
    javac.args(fs::read_dir(project("integration-tests/programs/src/oracle")).unwrap().map(|it| it.unwrap().path()));
    for batch in batches {
        for &seed in &batch.seeds {
            empty_directory(&format!("sources/s{seed}"));
            fs::write(source_file(seed), source::of(&generator::program(seed, batch.has_database))).unwrap();
            javac.arg(source_file(seed));
        }
    }
    Finished::of(&mut javac).text();
    classes
}

impl Batch {
    pub fn of(seeds: &[u64]) -> Self {
        let number = seeds[0] / SEEDS_IN_BATCH;
        Batch { seeds: seeds.to_vec(), limits: Limits::of_batch(number), has_database: number % 3 == 2 }
    }

    pub fn name(&self) -> String {
        let traits = self.limits.options.iter().map(String::as_str).chain(self.has_database.then_some("H2"));
        let traits: String = traits.map(|it| format!(", {it}")).collect();
        format!("oracle: seeds {}-{}{traits}", self.seeds[0], self.seeds[self.seeds.len() - 1])
    }

    pub fn check(&self, jdk: &Jdk, classes: &Path) {
        let directory = empty_directory(&format!("tapes-{}", self.seeds[0]));
        let printed = self.run(jdk, classes, &directory);
        let (mut logs, mut faults) = (printed.lines().map(log_reader::read), Vec::new());
        for &seed in &self.seeds {
            let logs = RUNS.map(|_| logs.next().expect("a log for each run"));
            let tape = self.dump(&directory, seed).unwrap_or_else(|| directory.join("run.tape"));
            let case = Case::new(seed, &self.limits, self.has_database, tape, logs);
            faults.extend(checks::ALL.iter().filter_map(|check| check(&case).err()).map(|fault| {
                format!("seed {seed}: {fault}\n  program: {}\n  alone:   ./dev oracle {seed}-{seed}", source_file(seed))
            }));
        }
        let report = directory.join("faults");
        fs::write(&report, faults.join("\n")).unwrap();
        let first = faults[..faults.len().min(MOST_FAULTS)].join("\n");
        assert!(faults.is_empty(), "{} faults, which are all in {}\n{first}", faults.len(), report.display());
        fs::remove_dir_all(directory).unwrap();
    }

    /// Under `max-size` the closed tape has only the last seeds, so each gets a dump.
    fn dump(&self, directory: &Path, seed: u64) -> Option<PathBuf> {
        self.limits.trims.then(|| directory.join(format!("{seed}.tape")))
    }

    fn run(&self, jdk: &Jdk, classes: &Path, directory: &Path) -> String {
        let plan = directory.join("plan");
        fs::write(&plan, self.seeds.iter().map(|&seed| self.plan(directory, seed)).collect::<String>()).unwrap();
        let class_path = format!("{}:{}", classes.display(), libraries());
        let program = Program::launched_by(jdk, &["-cp", &class_path, "oracle.Driver", plan.to_str().unwrap()])
            .flag("-XX:TieredStopAtLevel=1")
            .flag("-XX:+UseSerialGC")
            .flag(&format!("-Ddatabase={}", self.has_database))
            .flag(&format!("-Dnoise={}", if self.limits.trims { NOISE } else { 0 }))
            .option(&format!("file={}", directory.join("run.tape").display()))
            .option("start=api");
        self.limits.options.iter().fold(program, |program, option| program.option(option)).start().finish().text()
    }

    /// A line for each run, as `Driver` reads it.
    fn plan(&self, directory: &Path, seed: u64) -> String {
        let [usual, changed] = generator::inputs(seed);
        let patterns = checks::library::patterns(seed, self.has_database).join(",");
        let dump = self.dump(directory, seed).map(|it| it.display().to_string()).unwrap_or_default();
        let runs = [(&changed, "", ""), (&usual, "", ""), (&usual, &patterns, &dump)];
        let line = |(run, (input, patterns, dump)): (&&str, (&crate::model::Input, &str, &str))| {
            let input = format!("{}\t{}\t{}\t{}", input.text, input.secret, input.number, input.list.join(","));
            format!("s{seed}.Main\t{}\t{input}\t{patterns}\t{dump}\n", Case::label(seed, run))
        };
        RUNS.iter().zip(runs).map(line).collect()
    }
}
