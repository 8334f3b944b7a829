//! What is measured, against what, and what it must reach.

pub mod earlier;
mod service;

use anyhow::Result;

use crate::run::{Bench, Sample, Workload, median};
use crate::table::{Target, print_row};

pub type Measure = fn(&Bench) -> Result<()>;

pub const ALL: [(&str, Measure); 10] = [
    ("fib", fib),
    ("mixed", mixed),
    ("json", json),
    ("sql", sql),
    ("idle", idle),
    ("shop", shop),
    ("hello", hello),
    ("threads", threads),
    ("service", service::service),
    ("peers", peers),
];

/// A class, its hot method, and the calls in a round.
type Loop = (&'static str, &'static str, u64);

const FIB: Loop = ("Fib", "fib", 242_786);
const MIXED: Loop = ("Mixed", "price", 200_001);

fn seconds(samples: &[Sample]) -> f64 {
    median(samples, |sample| sample.seconds)
}

fn peak_mb(samples: &[Sample]) -> f64 {
    median(samples, |sample| sample.peak_mb)
}

fn round_ns(samples: &[Sample]) -> f64 {
    median(samples, |sample| sample.printed("warm-round-ns "))
}

fn added_ns(samples: &[Sample], plain: &[Sample], (.., calls): Loop) -> f64 {
    (round_ns(samples) - round_ns(plain)) / calls as f64
}

/// Plain, recorded, and traced by JFR without stacks.
fn variants((class, method, calls): Loop) -> [Workload; 3] {
    let plain = Workload::new(25, class, &[80]);
    let settings =
        ["enabled=true", &format!("filter=workloads.{class}::{method}"), "stackTrace=false", "threshold=0ms"];
    let settings = settings.map(|setting| format!(",+jdk.MethodTrace#{setting}")).concat();
    let jfr = plain.with(&[&format!("-XX:StartFlightRecording:filename=r.jfr,settings=none,maxsize=0{settings}")]);
    let recorded = plain.recording(&format!("**.{class}.round"), 80, 80 * calls..=80 * calls);
    [plain, recorded, jfr]
}

const NO_LINES: &str = "-Dcalltape.record-lines=none";

fn fib(bench: &Bench) -> Result<()> {
    let [plain, recorded, jfr] = variants(FIB);
    let [plain, calls, lines, jfr] = bench.alternate([&plain, &recorded.with(&[NO_LINES]), &recorded, &jfr])?;
    let (jfr, bytes) = (Some(("JFR", added_ns(&jfr, &plain, FIB))), |it: &Sample| it.bytes_per_call);
    print_row("`Fib`, added per call, no lines", added_ns(&calls, &plain, FIB), "ns", jfr, Target::Times(0.75));
    print_row("`Fib`, tape per call, no lines", median(&calls, bytes), "B", None, Target::AtMost(4.0));
    print_row("`Fib`, added per call", added_ns(&lines, &plain, FIB), "ns", jfr, Target::None);
    print_row("`Fib`, tape per call", median(&lines, bytes), "B", None, Target::None);
    Ok(())
}

fn mixed(bench: &Bench) -> Result<()> {
    let [plain, recorded, jfr] = variants(MIXED);
    let bare = recorded.with(&[NO_LINES, "-Dcalltape.record-fields=none"]);
    let [plain, bare, calls, lines, jfr] =
        bench.alternate([&plain, &bare, &recorded.with(&[NO_LINES]), &recorded, &jfr])?;
    let (jfr, added) = (Some(("JFR", added_ns(&jfr, &plain, MIXED))), |samples| added_ns(samples, &plain, MIXED));
    print_row("`Mixed`, added per call, no lines, `record-fields=none`", added(&bare), "ns", jfr, Target::None);
    print_row("`Mixed`, added per call, no lines", added(&calls), "ns", jfr, Target::Times(2.5));
    print_row("`Mixed`, added per call", added(&lines), "ns", jfr, Target::None);
    Ok(())
}

/// These libraries' calls cannot be counted by hand, so a round must have at least 150,000.
fn under_load(class: &'static str, rounds: u64) -> [Workload; 2] {
    let plain = Workload::new(17, class, &[rounds]);
    let recorded = plain.recording(&format!("**.{class}.round"), rounds, rounds * 150_000..=u64::MAX - 1);
    [plain, recorded]
}

fn whole_run(bench: &Bench, class: &'static str, most: f64) -> Result<[Vec<Sample>; 2]> {
    let [plain, ours] = bench.alternate(under_load(class, 100).each_ref())?;
    print_row(
        &format!("`{class}`, whole process"),
        seconds(&ours),
        "s",
        Some(("plain", seconds(&plain))),
        Target::Times(most),
    );
    print_row(
        &format!("`{class}`, tape per call"),
        median(&ours, |it| it.bytes_per_call),
        "B",
        None,
        Target::AtMost(8.0),
    );
    Ok([plain, ours])
}

fn json(bench: &Bench) -> Result<()> {
    let memory_and_reading = |name: &str, plain: &[Sample], ours: &[Sample]| -> Result<()> {
        print_row(
            &format!("{name}, peak memory"),
            peak_mb(ours),
            "MB",
            Some(("plain", peak_mb(plain))),
            Target::Plus(150.0),
        );
        let readings =
            ["info", "list", "tree"].into_iter().map(|it| bench.read_repeatedly(&[it])).collect::<Result<Vec<_>>>()?;
        let most = |figure: fn(&[Sample]) -> f64| readings.iter().map(|samples| figure(samples)).fold(0.0, f64::max);
        let measure = format!("{name}, worst of `info`, `list` and `tree`");
        print_row(&measure, most(seconds), "s", Some(("recording", seconds(ours))), Target::Times(0.1));
        print_row(&format!("{measure}, peak memory"), most(peak_mb), "MB", None, Target::AtMost(100.0));
        for question in [&["find", "Rowing"][..], &["stats"]] {
            let (samples, measure) = (bench.read_repeatedly(question)?, format!("{name}, `{}`", question[0]));
            print_row(&measure, seconds(&samples), "s", Some(("recording", seconds(ours))), Target::Times(0.5));
            print_row(&format!("{measure}, peak memory"), peak_mb(&samples), "MB", None, Target::AtMost(300.0));
        }
        Ok(())
    };
    let [plain, ours] = whole_run(bench, "Json", 5.0)?;
    memory_and_reading("`Json`", &plain, &ours)?;
    let [plain, ours] = under_load("Json", 1000);
    memory_and_reading("`Json` × 10, one run", &[bench.run(&plain)?], &[bench.run(&ours)?])
}

fn sql(bench: &Bench) -> Result<()> {
    whole_run(bench, "Sql", 4.0).map(drop)
}

fn idle(bench: &Bench) -> Result<()> {
    let plain = Workload::new(17, "Json", &[4000]);
    let waiting = plain.with(&["-Dcalltape.start=api"]).recording("**.Json.round", 0, 0..=0);
    let done = plain.recording("**.Json.<init>", 1, 100..=100_000);
    let [plain, waiting, done] = bench.alternate([&plain, &waiting, &done])?;
    let plain = Some(("plain", round_ns(&plain) / 1e3));
    print_row(
        "`Json`, a compiled round, woven but not recording",
        round_ns(&waiting) / 1e3,
        "µs",
        plain,
        Target::Times(1.1),
    );
    print_row("The same, after an earlier recording", round_ns(&done) / 1e3, "µs", plain, Target::Times(1.1));
    Ok(())
}

fn shop(bench: &Bench) -> Result<()> {
    let plain = Workload::new(17, "shop.ShopApp", &[]).with(&["-XX:+PrintCodeCache", "-XX:-SegmentedCodeCache"]);
    let recorded = plain.recording("**.Stock.add", 1, 20_000..=40_000);
    let [plain, cold, warm] = bench.alternate([&plain, &recorded.with_cold_cache(), &recorded])?;
    print_row("`ShopApp`, empty cache", seconds(&cold), "s", Some(("plain", seconds(&plain))), Target::Times(2.0));
    print_row("`ShopApp`, warm cache", seconds(&warm), "s", Some(("plain", seconds(&plain))), Target::Times(1.4));
    let code_mb = |samples| median(samples, |sample| sample.printed("max_used=") * 1024.0 / 1e6);
    print_row("`ShopApp`, code cache", code_mb(&warm), "MB", Some(("plain", code_mb(&plain))), Target::None);
    Ok(())
}

fn hello(bench: &Bench) -> Result<()> {
    let plain = Workload::new(17, "Hello", &[]);
    let [plain, ours] = bench.alternate([&plain, &plain.recording("**.Hello.main", 1, 2..=2)])?;
    print_row("`Hello`, warm cache", seconds(&ours), "s", Some(("plain", seconds(&plain))), Target::Times(4.0));
    Ok(())
}

fn threads(bench: &Bench) -> Result<()> {
    let (rounds, calls) = (320, 320 * FIB.2);
    let on =
        |threads| Workload::new(17, "Threads", &[threads, rounds]).recording("**.Fib.round", rounds, calls..=calls);
    let [one, eight] = bench.alternate([&on(1), &on(8)])?;
    let rate = |samples| calls as f64 * 1e3 / median(samples, |sample| sample.printed("all-rounds-ns "));
    print_row(
        "Calls recorded by 8 threads",
        rate(&eight),
        "M/s",
        Some(("1 thread", rate(&one))),
        Target::AtLeastTimes(1.0),
    );
    Ok(())
}

/// OpenTelemetry records no values and exports nothing. AppMap keeps values, and writes them at exit.
fn peers(bench: &Bench) -> Result<()> {
    std::fs::write(bench.path("appmap.yml"), "name: bench\npackages:\n- path: workloads\n")?;
    let agent = |name| format!("-javaagent:{}/peers/{name}.jar", bench.build.display());
    for workload @ (class, method, calls) in [FIB, MIXED] {
        let (plain, short) = (Workload::new(17, class, &[20]), Workload::new(17, class, &[2]));
        let opentelemetry = plain
            .with(&[
                &agent("opentelemetry-javaagent"),
                &format!("-Dotel.instrumentation.methods.include=workloads.{class}[{method}]"),
            ])
            .with(&["-Dotel.traces.exporter=none", "-Dotel.metrics.exporter=none", "-Dotel.logs.exporter=none"]);
        let appmap = short.with(&[&agent("appmap-agent"), "-Dappmap.recording.auto=true"]);
        let recorded = plain.recording(&format!("**.{class}.round"), 20, 20 * calls..=20 * calls);
        let [plain, ours, opentelemetry, appmap] = bench.alternate([&plain, &recorded, &opentelemetry, &appmap])?;
        for (name, peer) in [("OpenTelemetry", opentelemetry), ("AppMap", appmap)] {
            let (measure, peer) = (format!("`{class}`, added per call, JDK 17"), added_ns(&peer, &plain, workload));
            print_row(&measure, added_ns(&ours, &plain, workload), "ns", Some((name, peer)), Target::None);
        }
    }
    Ok(())
}
