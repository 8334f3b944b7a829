//! Builds a native image of woven programs, compares its tapes with the JVM's, and measures it.
//!
//! `CALLTAPE_NATIVE_IMAGE` is the builder's command, by default `native-image`. With `CALLTAPE_IMAGES` set to a
//! directory the images are kept there, and used again if they exist.

mod woven;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use calltape_integration_tests::{Jdk, Recorded, Scenario, agent_jar, assert_like, text};
use serde_json::{Value, json};
use wait4::Wait4;
use woven::{JACKSON, Workshop, assert_same_calls, libraries, printed};

const LAUNCHER: &str = "programs.ahead.Launcher";
const BILLING: &str = "programs.ahead.Billing";
const VALUES: [&str; 3] =
    ["programs.values.CollectionValues", "programs.values.ImmutableValues", "programs.values.JdkValues"];
const WORKLOADS: [&str; 3] = ["workloads.Hello", "workloads.Fib", "workloads.Mixed"];
const RUNS: usize = 5;
const ROUNDS: u64 = 20;

/// The command line that runs [`Launcher`](LAUNCHER) in each way.
struct Ways<'a> {
    shop: Workshop<'a>,
    jvm: String,
    agent: String,
    woven_jvm: String,
    woven_image: String,
}

fn main() {
    let trials = Scenario::of(an_image_records_as_the_jvm_does).since(25).trials().collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn an_image_records_as_the_jvm_does(jdk: &Jdk) {
    let ways = Ways::prepare(jdk);
    // First, while this process is small: Linux counts a parent's peak memory as its child's too.
    measure(&ways);
    own_calls_are_equal(&ways);
    values_are_read(&ways);
    the_tape_is_closed_at_exit(&ways);
}

impl<'a> Ways<'a> {
    fn prepare(jdk: &'a Jdk) -> Self {
        let (shop, jackson) = (Workshop::new(jdk), libraries(&JACKSON));
        for class in [LAUNCHER, BILLING, "programs.Expect"].iter().chain(&VALUES) {
            shop.take_classes("programs/classes", &class.replace('.', "/"));
        }
        for class in WORKLOADS.iter().chain(&["workloads.Rounds"]) {
            shop.take_classes("workloads/classes", &class.replace('.', "/"));
        }
        write_own_metadata(&shop);
        let weaving = shop.weave(&format!("--out woven --main-class {LAUNCHER} classes"), &jackson);
        let jvm = format!("java -cp 'classes:{}' {LAUNCHER}", jackson.join(":"));
        Ways {
            agent: jvm.replacen("java", &format!("java '-javaagent:{}'", agent_jar()), 1),
            woven_jvm: printed(&weaving, "On the class path"),
            woven_image: build_image(&shop, &printed(&weaving, "As a native image"), "woven-image"),
            jvm,
            shop,
        }
    }

    fn record(&self, way: &str, flags: &str, program: &str, tape: &str) -> Recorded {
        self.shop.record(&format!("{way} {program}"), flags, tape)
    }
}

/// What the programs need in an image, with or without Calltape.
fn write_own_metadata(shop: &Workshop) {
    let mains = [BILLING].iter().chain(&VALUES).chain(&WORKLOADS);
    let mut reflected: Vec<_> = mains
        .map(|class| json!({"name": class, "methods": [{"name": "main", "parameterTypes": ["java.lang.String[]"]}]}))
        .collect();
    reflected
        .push(json!({"name": format!("{BILLING}$Order"), "allDeclaredFields": true, "allDeclaredConstructors": true}));
    reflected.push(json!({"name": "java.lang.String", "methods": [{"name": "indexOf", "parameterTypes": ["java.lang.String", "int"]}]}));
    shop.write("classes/META-INF/native-image/programs/reflect-config.json", json!(reflected).to_string());
}

/// Takes a `java` or `native-image` command line for its class path and main class.
fn build_image(shop: &Workshop, line: &str, name: &str) -> String {
    let builder = std::env::var("CALLTAPE_NATIVE_IMAGE").unwrap_or("native-image".to_owned());
    let image = std::env::var_os("CALLTAPE_IMAGES").map_or(shop.path(""), PathBuf::from).join(name);
    if !image.exists() {
        let (_, arguments) = line.split_once(' ').unwrap();
        let flags = format!(
            "--no-fallback --enable-native-access=ALL-UNNAMED '--initialize-at-build-time={BILLING}$Prices' -o '{}'",
            image.display()
        );
        let status = shop.shell(&format!("{builder} {arguments}"), &flags).status().unwrap();
        assert!(status.success(), "{builder} failed; CALLTAPE_NATIVE_IMAGE names GraalVM's native-image");
    }
    image.display().to_string()
}

fn own_calls_are_equal(ways: &Ways) {
    // On a JVM the initialiser that the builder ran is a call too, so it lies outside the start method.
    let [image, agent] = [(&ways.woven_image, "image.tape"), (&ways.agent, "agent.tape")]
        .map(|(way, tape)| ways.record(way, "'-Dcalltape.methods=**.Billing.run'", BILLING, tape));
    assert_eq!(image.process.text(), agent.process.text());
    let (image, agent) = (image.clean(), agent.clean());
    assert_same_calls(&image, &agent, &["--app"]);
    let tree = image.run("tree --app").text();
    println!("{tree}");

    let calls = image.calls();
    let of = |method: &'static str| calls.iter().filter(move |call| call["own"] == true && call["method"] == method);
    let add = of("add").next().unwrap();
    assert_like(text(&add["args"][0]["text"]), r#"Billing.Order@*{item="tea", count=2, notes=*["loose"]}"#);
    assert_eq!(add["result"]["text"], "600");
    assert_like(text(&of("price").nth(1).unwrap()["thrown"]["text"]), "Billing.UnknownItem*no price for pot*");
    assert_like(text(&of("close").next().unwrap()["this"]["text"]), r#"Billing@*{sold=*{"tea"=2}, total=600}"#);
    assert!(calls.iter().any(|call| call["method"] == "nextToken"), "the library's calls are there");
    assert_like(&image.run("exceptions").text().replace('\n', " "), "*UnknownItem*Billing.price(Billing.java:*");

    let whole = ways.record(&ways.woven_image, "", BILLING, "whole.tape").clean().methods();
    assert!(whole.starts_with(&["main".to_owned(), "main".to_owned()]) && !whole.contains(&"cents".to_owned()));
}

/// Shows whether the image was told of every field of the JDK that is read.
fn values_are_read(ways: &Ways) {
    let identity = regex_lite::Regex::new("@[0-9a-f]+| #[0-9]+").unwrap();
    for program in VALUES {
        let [image, mut agent] = [&ways.woven_image, &ways.agent].map(|way| {
            let calls = ways.record(way, "-Dcalltape.methods=Expect.shows", program, "values.tape").clean().calls();
            let shown = |call: &Value| identity.replace_all(text(&call["args"][0]["text"]), "").into_owned();
            calls.iter().map(shown).collect::<Vec<_>>()
        });
        // The builder cannot register the fields that the JDK hides from reflection.
        agent.iter_mut().filter(|shown| shown.starts_with("String.indexOf(")).for_each(|it| *it = "Method".to_owned());
        assert!(image.len() > 10);
        assert_eq!(image, agent, "{program}");
    }
}

fn the_tape_is_closed_at_exit(ways: &Ways) {
    let Recorded { process, tape } = ways.record(&ways.woven_image, "", &format!("{BILLING} 3"), "exit.tape");
    assert_eq!((process.status.code(), &tape.info()["complete"]), (Some(3), &json!(true)));
}

/// Prints the table of `docs/native-image.md`. Each figure is the median of runs that take turns.
fn measure(ways: &Ways) {
    let image = build_image(&ways.shop, &ways.jvm, "plain-image");
    let columns = [&ways.jvm, &ways.agent, &ways.woven_jvm, &image, &ways.woven_image];
    println!("| | JVM | JVM, agent | JVM, woven | Image | Image, woven |\n|---|---|---|---|---|---|");
    let row = |title: &str, unit: &str, figures: [f64; 5]| {
        let cell = |at: usize| match [None, Some(0), Some(0), None, Some(3)][at] {
            Some(plain) => format!("{:.1} {unit} ({:.2} ×)", figures[at], figures[at] / figures[plain]),
            None => format!("{:.1} {unit}", figures[at]),
        };
        println!("| {title} | {} |", [0, 1, 2, 3, 4].map(cell).join(" | "));
    };
    for (title, program) in [("`Hello`", "workloads.Hello"), ("`Billing`", BILLING)] {
        let samples = sample(ways, columns, "", program);
        row(&format!("{title}, start to exit"), "ms", medians(&samples, |it| it.seconds * 1e3));
        row(&format!("{title}, peak memory"), "MB", medians(&samples, |it| it.peak_bytes / 1e6));
    }
    for (class, calls) in [("Fib", 242_786), ("Mixed", 200_001)] {
        let program = format!("workloads.{class} {ROUNDS}");
        let samples = sample(ways, columns, &format!("'-Dcalltape.methods=**.{class}.round'"), &program);
        assert_eq!(ways.shop.tape("measured.tape").counts(), (ROUNDS, ROUNDS * calls), "the image has lost calls");
        row(&format!("`{class}`, a recorded call"), "ns", medians(&samples, |it| it.round_ns / calls as f64));
        let samples = sample(ways, columns, "-Dcalltape.start=api", &program);
        row(
            &format!("`{class}`, a call while not recording"),
            "ns",
            medians(&samples, |it| it.round_ns / calls as f64),
        );
    }
    let megabytes = |image: &str| fs::metadata(image).unwrap().len() as f64 / 1e6;
    println!("| Executable | | | | {:.1} MB | {:.1} MB |", megabytes(&image), megabytes(&ways.woven_image));
}

struct Sample {
    seconds: f64,
    peak_bytes: f64,
    /// As a workload prints it.
    round_ns: f64,
}

/// The first turn fills the caches, and does not count.
fn sample(ways: &Ways, columns: [&String; 5], flags: &str, program: &str) -> Vec<[Sample; 5]> {
    let flags = format!("-Dcalltape.file=measured.tape {flags}");
    let turn = |_| columns.map(|way| run(ways, &mut ways.shop.shell(&format!("{way} {program}"), &flags)));
    (0..=RUNS).map(turn).collect::<Vec<_>>().split_off(1)
}

fn run(ways: &Ways, command: &mut Command) -> Sample {
    let log = ways.shop.path("stderr");
    command.stdout(Stdio::null()).stderr(fs::File::create(&log).unwrap());
    let started = Instant::now();
    let usage = command.spawn().unwrap().wait4().unwrap();
    let (seconds, stderr) = (started.elapsed().as_secs_f64(), fs::read_to_string(log).unwrap());
    assert!(usage.status.success(), "{command:?}: {stderr}");
    let round_ns = stderr.lines().find_map(|line| line.strip_prefix("warm-round-ns ")?.parse().ok());
    Sample { seconds, peak_bytes: usage.rusage.maxrss as f64, round_ns: round_ns.unwrap_or(f64::NAN) }
}

fn medians(turns: &[[Sample; 5]], figure: impl Fn(&Sample) -> f64) -> [f64; 5] {
    std::array::from_fn(|column| {
        let mut figures: Vec<_> = turns.iter().map(|turn| figure(&turn[column])).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    })
}
