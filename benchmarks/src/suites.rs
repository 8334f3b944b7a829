//! What it costs to record a whole suite of tests, beside a plain run and one with JaCoCo's agent.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;

use crate::measures::Measure;
use crate::run::{Bench, Sample, median};
use crate::table::{Target, print_remark, print_row};

pub const ALL: [(&str, Measure); 4] = [
    ("lang", |bench| Suite::of_lang(bench)?.measure(bench).map(drop)),
    ("collections", |bench| Suite::of_collections(bench)?.measure(bench).map(drop)),
    ("spring", |bench| Suite::of_spring(bench).measure(bench).map(drop)),
    ("suites", measure_together),
];

/// A run is given up at this many times the plain one.
const PATIENCE: f64 = 10.0;
/// The tests of Commons Lang reflect on these packages of the JDK.
const OPENED: [&str; 5] = ["lang", "lang.reflect", "util", "time", "time.chrono"];
/// Left to itself, the heap of Commons Lang's tests ends near one of two sizes by chance, which hides what an agent takes.
const FIXED_HEAP: [&str; 3] = ["-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch"];
/// These classes of Commons Lang assert on the time that has passed, so they may fail in any run.
const CLOCK_TIMED: [&str; 4] = [
    "time.StopWatchTest",
    "concurrent.EventCountCircuitBreakerTest",
    "concurrent.TimedSemaphoreTest",
    "concurrent.locks.LockingVisitorsTest",
];

#[derive(Default)]
struct Suite {
    name: &'static str,
    package: String,
    class_path: String,
    own_jars: Vec<String>,
    heap_flags: &'static [&'static str],
    /// Classes within the package. They run, and may end otherwise than in the plain run.
    clock_timed: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Plain,
    Jacoco,
    EmptyCache,
    WarmCache,
    EmptyCacheWithLines,
    WarmCacheWithLines,
}

impl Way {
    /// A run with an empty cache fills it for the next.
    const ALL: [Way; 6] =
        [Way::Plain, Way::Jacoco, Way::EmptyCache, Way::WarmCache, Way::EmptyCacheWithLines, Way::WarmCacheWithLines];

    fn name(self) -> &'static str {
        match self {
            Way::Plain => "plain",
            Way::Jacoco => "JaCoCo",
            Way::EmptyCache => "no lines, empty cache",
            Way::WarmCache => "no lines, warm cache",
            Way::EmptyCacheWithLines => "defaults, empty cache",
            Way::WarmCacheWithLines => "defaults, warm cache",
        }
    }

    /// For one that records lines: the same without.
    fn without_lines(self) -> Option<Way> {
        match self {
            Way::EmptyCacheWithLines => Some(Way::EmptyCache),
            Way::WarmCacheWithLines => Some(Way::WarmCache),
            _ => None,
        }
    }
}

/// Of each way's wall time to the plain run's. A way that was given up has none.
type Ratios = [Option<f64>; Way::ALL.len()];

fn measure_together(bench: &Bench) -> Result<()> {
    let suites = [Suite::of_spring(bench), Suite::of_collections(bench)?, Suite::of_lang(bench)?];
    let ratios = suites.iter().map(|suite| suite.measure(bench)).collect::<Result<Vec<_>>>()?;
    for way in Way::ALL.into_iter().skip(1) {
        let target = match way {
            Way::EmptyCache => Target::AtMost(2.0),
            Way::WarmCache => Target::AtMost(1.5),
            _ => Target::None,
        };
        if let Some(product) = ratios.iter().map(|ratios| ratios[way as usize]).product::<Option<f64>>() {
            let mean = product.powf(1.0 / suites.len() as f64);
            print_row(&format!("Geometric mean, {}, wall time", way.name()), mean, "×", None, target);
        }
    }
    Ok(())
}

impl Suite {
    fn of_lang(bench: &Bench) -> Result<Self> {
        let suite = Suite::of_library(bench, "Commons Lang", "lang", "lang3")?;
        Ok(Suite { heap_flags: &FIXED_HEAP, clock_timed: &CLOCK_TIMED, ..suite })
    }

    fn of_collections(bench: &Bench) -> Result<Self> {
        Suite::of_library(bench, "Commons Collections", "collections", "collections4")
    }

    fn of_library(bench: &Bench, name: &'static str, folder: &str, library: &str) -> Result<Self> {
        let folder = bench.build.join("soak").join(folder);
        let jars = fs::read_dir(&folder)?.map(|jar| Ok(jar?.path().display().to_string()));
        let mut own_jars = jars.collect::<Result<Vec<_>>>()?;
        own_jars.retain(|jar| jar.contains(&format!("/commons-{library}-")));
        let (package, class_path) = (format!("org.apache.commons.{library}"), format!("{}/*", folder.display()));
        Ok(Suite { name, package, class_path, own_jars, ..Suite::default() })
    }

    fn of_spring(bench: &Bench) -> Self {
        let class_path = format!("{0}/suite/classes:{0}/suite/lib/*", bench.build.display());
        Suite { name: "Spring Boot", package: "workloads.lending".to_owned(), class_path, ..Suite::default() }
    }

    fn measure(&self, bench: &Bench) -> Result<Ratios> {
        let (mut samples, mut differing) = (Way::ALL.map(|_| Vec::new()), BTreeSet::new());
        let mut passing = BTreeSet::new();
        for _ in 0..bench.repeats_or(1) {
            let mut limit = None;
            for (way, samples) in Way::ALL.into_iter().zip(&mut samples) {
                if matches!(way, Way::EmptyCache | Way::EmptyCacheWithLines) {
                    let _ = fs::remove_dir_all(bench.path("suite-cache"));
                }
                let _ = (fs::remove_file(bench.path("outcomes")), fs::remove_dir_all(bench.path("tapes")));
                let Some(sample) = bench.measure_within(&mut self.command(bench, way)?, limit)? else {
                    print_remark(&format!("{}, {}: given up at {PATIENCE} times the plain run", self.name, way.name()));
                    continue;
                };
                let outcomes = fs::read_to_string(bench.path("outcomes"))?;
                let passed =
                    outcomes.lines().filter_map(|it| it.strip_prefix("SUCCESSFUL ")).map(String::from).collect();
                if way == Way::Plain {
                    (passing, limit) = (passed, Some(Duration::from_secs_f64(PATIENCE * sample.seconds)));
                } else {
                    differing.extend(passing.symmetric_difference(&passed).map(|it| format!("{}: {it}", way.name())));
                }
                samples.push(sample);
            }
        }
        self.print(&samples)?;
        let (timed, differing): (Vec<_>, Vec<_>) = differing.into_iter().partition(|test| self.is_clock_timed(test));
        for test in timed {
            print_remark(&format!("{}, {test} goes by the clock, and ends otherwise than in the plain run", self.name));
        }
        passing.retain(|test| !self.is_clock_timed(test));
        ensure!(!passing.is_empty(), "no test of {} passes", self.name);
        ensure!(
            differing.is_empty(),
            "these tests of {} end otherwise than in the plain run: {differing:#?}",
            self.name
        );
        print_remark(&format!("{}: the same {} tests pass in each run that ended", self.name, passing.len()));
        let seconds = |samples: &Vec<Sample>| median(samples, |it| it.seconds);
        let ratios = samples.each_ref().map(|it| (!it.is_empty()).then(|| seconds(it) / seconds(&samples[0])));
        for way in Way::ALL {
            if let Some((with, without)) =
                ratios[way as usize].zip(way.without_lines().and_then(|it| ratios[it as usize]))
            {
                let measure = format!("{}, {}, what lines add to the ratio", self.name, way.name());
                print_row(&measure, with - without, "×", None, Target::AtMost(0.2));
            }
        }
        Ok(ratios)
    }

    /// It takes a text with a test's unique id.
    fn is_clock_timed(&self, test: &str) -> bool {
        self.clock_timed.iter().any(|class| test.contains(&format!("[class:{}.{class}]", self.package)))
    }

    fn command(&self, bench: &Bench, way: Way) -> Result<Command> {
        let mut command = bench.java(17)?;
        if way == Way::Jacoco {
            let agent = bench.build.join("peers/org.jacoco.agent.jar");
            command.arg(format!("-javaagent:{}=append=false", agent.display()));
        } else if way != Way::Plain {
            let java = std::mem::replace(&mut command, bench.calltape());
            command.args(["test", "--file", "tapes", "--cache", "suite-cache", "--own-jars", &self.own_jars.join(":")]);
            command.args(way.without_lines().is_none().then_some("--record-lines=none"));
            command.arg("--").arg(java.get_program());
        }
        command.args(self.heap_flags);
        command.args(OPENED.map(|package| format!("--add-opens=java.base/java.{package}=ALL-UNNAMED")));
        let class_path = format!("{}/soak/classes:{}", bench.build.display(), self.class_path);
        command.args(["-cp", &class_path, "soak.RunSuite", &self.package]);
        Ok(command)
    }

    fn print(&self, samples: &[Vec<Sample>; Way::ALL.len()]) -> Result<()> {
        type Figure = fn(&Sample) -> f64;
        let figures: [(&str, &str, Figure); 3] = [
            ("wall time", "s", |it| it.seconds),
            ("processor time", "s", |it| it.processor_seconds),
            ("peak memory", "MB", |it| it.peak_mb),
        ];
        for (what, unit, figure) in figures {
            let plain = Some(("plain", median(&samples[0], figure)));
            for (way, samples) in Way::ALL.into_iter().zip(samples).skip(1).filter(|(_, it)| !it.is_empty()) {
                let measure = format!("{}, {}, {what}", self.name, way.name());
                let target = match (way, what) {
                    (Way::WarmCache, "wall time") => Target::Times(2.0),
                    (Way::WarmCache, "peak memory") => Target::Plus(150.0),
                    _ => Target::None,
                };
                print_row(&measure, median(samples, figure), unit, plain, target);
            }
        }
        for (way, target) in [(Way::WarmCache, Target::AtMost(100.0)), (Way::WarmCacheWithLines, Target::None)] {
            if let Some(recorded) = samples[way as usize].last() {
                let measure = format!("{}, {}, tape", self.name, way.name());
                print_row(&measure, tape_bytes(recorded)? as f64 / 1e6, "MB", None, target);
            }
        }
        Ok(())
    }
}

/// A tape that has passed is gone, but the run's last line says its size.
fn tape_bytes(recorded: &Sample) -> Result<u64> {
    let line = recorded.output.lines().rfind(|line| line.starts_with("calltape: recorded "));
    let size = line.and_then(|line| line.split(['(', ')']).nth(1)?.parse::<ByteSize>().ok());
    Ok(size.context("calltape test did not say what it recorded")?.as_u64())
}
