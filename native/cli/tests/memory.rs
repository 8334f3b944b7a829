//! The peak memory of reading commands on large tapes. `CALLTAPE_MEMORY_SCALE=10` makes them a million recordings for
//! each of 20 JVMs, and ten million tasks.
//!
//! Linux counts a parent's peak as its child's too, so these tests have a process of their own, and keep it small.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use calltape_format::definition::Method;
use calltape_format::event::{Code, HandOffKind};
use calltape_format::testing::TapeBuilder;
use calltape_format::value::{Scalar, Value};
use calltape_query::text::count;
use wait4::Wait4;

const JVMS: u64 = 20;
/// Recordings or hand-offs between two passes of the writer.
const PASS: u64 = 10_000;
const MAIN: u32 = 1;
const WORK: u32 = 2;

fn scaled(at_scale_one: u64, by_default: u64) -> u64 {
    std::env::var("CALLTAPE_MEMORY_SCALE").map_or(by_default, |scale| at_scale_one * scale.parse::<u64>().unwrap())
}

fn long(number: u64) -> Value {
    Value::Scalar(Scalar::Long(number as i64))
}

struct Writer {
    builder: TapeBuilder,
    file: File,
    time_ns: u64,
}

impl Writer {
    fn new(path: &Path) -> Self {
        let mut builder = TapeBuilder::default();
        for (id, name) in [(MAIN, "main"), (WORK, "work")] {
            let (class, name) = ("app.Shop".to_owned(), name.to_owned());
            builder.define(Method { id, class, name, is_static: true, own: true, ..Method::default() });
        }
        Writer { builder, file: File::create(path).unwrap(), time_ns: 0 }
    }

    fn event(&mut self, recording: u64, code: Code, subject: u32, values: &[Value]) -> &mut Self {
        // Uneven, since even times would pack better than real ones.
        self.time_ns += 500 + self.time_ns.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(20) % 20_000;
        self.builder.event(recording, code, subject, self.time_ns, values);
        self
    }

    fn begin(&mut self, recording: u64, hand_off: &[Value]) -> &mut Self {
        self.event(recording, Code::BEGIN, 0, &[&[long(1), Value::Text("worker".into())], hand_off].concat())
    }

    /// `work(number)`, which returns nothing.
    fn work(&mut self, recording: u64, number: u64) -> &mut Self {
        self.event(recording, Code::ENTER, WORK, &[long(number)]).event(recording, Code::RETURN, 0, &[])
    }

    fn end_pass_after(&mut self, number: u64) {
        if number.is_multiple_of(PASS) {
            self.file.write_all(&self.builder.drain()).unwrap();
        }
    }

    fn close(mut self) {
        self.file.write_all(&self.builder.close()).unwrap();
    }
}

/// The tapes are alike, so their recordings take turns.
fn write_jvms(directory: &Path, recordings: u64) {
    let mut writer = Writer::new(&directory.join("0.tape"));
    (1..=recordings).for_each(|number| writer.begin(number, &[]).work(number, number).end_pass_after(number));
    writer.close();
    for jvm in 1..JVMS {
        fs::hard_link(directory.join("0.tape"), directory.join(format!("{jvm}.tape"))).unwrap();
    }
}

/// `main` hands off all tasks before the first one runs.
fn write_tasks(directory: &Path, tasks: u64) {
    let mut writer = Writer::new(&directory.join("tasks.tape"));
    writer.begin(1, &[]).event(1, Code::ENTER, MAIN, &[]);
    for number in 1..=tasks {
        writer.event(1, Code::HAND_OFF, HandOffKind::Task as u32, &[long(number + 1)]).end_pass_after(number);
    }
    for (number, task) in (1..=tasks).zip(2..) {
        writer.builder.branch(task, 1);
        writer.begin(task, &[long(1), long(number + 1)]).event(task, Code::ENTER, 0, &[]).work(task, number);
        writer.event(task, Code::RETURN, 0, &[]).end_pass_after(number);
    }
    writer.event(1, Code::RETURN, 0, &[]);
    writer.close();
}

fn calltape(directory: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_calltape"));
    command.args(words.split(' ')).current_dir(directory).stdout(Stdio::piped());
    command
}

/// Demands that a line of the answer has `wanted`. Returns the peak resident size in MB.
fn peak_mb(command: &mut Command, wanted: &str) -> u64 {
    let mut child = command.spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let hits = lines.filter(|line| line.as_ref().unwrap().contains(wanted)).count();
    let usage = child.wait4().unwrap();
    assert!(usage.status.success() && hits > 0, "{command:?} must print {wanted}");
    let peak_mb = usage.rusage.maxrss / 1_000_000;
    println!("{peak_mb} MB, {:.1?}: {:?}", usage.rusage.utime, command.get_args().collect::<Vec<_>>());
    peak_mb
}

fn assert_are_small(directory: &Path, most_mb: u64, questions: &[(&str, &str)]) {
    let peaks = questions.iter().map(|(words, wanted)| (words, peak_mb(&mut calltape(directory, words), wanted)));
    let large: Vec<_> = peaks.filter(|(_, peak_mb)| *peak_mb >= most_mb).collect();
    assert!(large.is_empty(), "{large:?} are not under {most_mb} MB");
}

/// A scan holds some decoded chunks for each core, up to a bound.
fn for_further_cores_mb() -> u64 {
    (std::thread::available_parallelism().unwrap().get() as u64).clamp(2, 7) * 12 - 24
}

#[test]
fn jvms_that_ran_at_once_share_their_memory() {
    let (directory, each) = (tempfile::tempdir().unwrap(), scaled(100_000, 20_000));
    let all = JVMS * each;
    write_jvms(directory.path(), each);
    let merged = [
        ("list . --limit 1", &*format!("… {} more", count(all - 1))),
        ("list . --limit 20000", "work(1000)"),
        ("tree . --rows 400", &format!("{} more trees", count(all - 50))),
        ("tree . --all --recording 1-500", "work(500)"),
    ];
    assert_are_small(directory.path(), 100, &merged);
    let scans = [
        (&*format!("find . {each}"), &*format!("work({each})")),
        ("stats .", &count(all)),
        ("summary .", &format!("{} recordings", count(each))),
    ];
    assert_are_small(directory.path(), 100 + for_further_cores_mb(), &scans);
}

#[test]
fn the_index_of_branches_need_not_fit_in_memory() {
    let (directory, tasks) = (tempfile::tempdir().unwrap(), scaled(1_000_000, 1_000_000));
    let (directory, calls) = (directory.path(), count(tasks + 1));
    write_tasks(directory, tasks);
    assert_are_small(directory, 100, &[("tree .", &calls)]);
    // These open each branch, which fills the reader's cache.
    assert_are_small(directory, 120, &[("tree . --app", &calls), ("tree . --outline", &calls)]);
    let scans = [
        (&*format!("find . {tasks}"), &*format!("{}.2", tasks + 1)),
        ("stats .", &count(tasks)),
        ("summary .", &format!("{calls} calls in 1 recording")),
    ];
    assert_are_small(directory, 100 + for_further_cores_mb(), &scans);
    // With no place for a temporary file it takes more memory, and still answers.
    let [with_file, without] =
        [".", "missing"].map(|it| peak_mb(calltape(directory, "info .").env("TMPDIR", directory.join(it)), &calls));
    assert!(with_file < 100 && with_file + 3 < without, "{with_file} MB with a temporary file, {without} MB without");
}
