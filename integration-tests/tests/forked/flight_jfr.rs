//! `jfr=true`: what the JVM was doing, on the tape.

use calltape_format::activity::{Activity, FieldValue};
use calltape_integration_tests::{Jdk, Program, Scenario, Tape};

use super::running::Running;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(a_dump_and_a_detach_have_each_pause_once_and_within_its_call),
        // JDK 11 cannot be told to start its recorder quietly.
        Scenario::of(the_applications_events_are_kept_up_to_the_exit).since(17),
        Scenario::of(a_long_wait_for_a_lock_names_its_holder).since(11),
        Scenario::of(a_jvm_without_jfr_says_so_and_records_the_rest).since(11),
    ]
}

fn activity(tape: &Tape, name: &str) -> Vec<Activity> {
    let tape = calltape_format::Tape::open(&tape.path).unwrap();
    tape.activity_during(i64::MIN..=i64::MAX).map(Result::unwrap).filter(|it| it.name.starts_with(name)).collect()
}

fn field(activity: &Activity, name: &str) -> Option<FieldValue> {
    activity.fields.iter().find(|field| field.name == name)?.value.clone()
}

fn a_dump_and_a_detach_have_each_pause_once_and_within_its_call(jdk: &Jdk) {
    let mut desk = Running::desk(jdk, &["-XX:+UseSerialGC"]);
    desk.control("attach --methods **.Desk.pause --jfr --file run.tape");
    desk.ask("pause 100");
    let dump = desk.dump("dump.tape");
    desk.ask("pause 100");
    desk.control("detach");
    let (program, finished) = desk.finish();
    assert_eq!(finished.complaints(), [""; 0]);
    for (tape, count) in [(dump, 1), (program.tape("run.tape"), 2)] {
        let is_asked_for = |it: &Activity| field(it, "cause") == Some(FieldValue::Text("System.gc()".to_owned()));
        assert_eq!(activity(&tape, "jdk.GarbageCollection").into_iter().filter(is_asked_for).count(), count);
        let sleeps = activity(&tape, "jdk.ThreadSleep");
        let is_in_pause = |it: &Activity| it.frames.iter().any(|frame| frame.method == "pause");
        assert!(sleeps.len() == count && sleeps.iter().all(is_in_pause), "{sleeps:?}");

        let tape = calltape_format::Tape::open(&tape.path).unwrap();
        let first = tape.directory(tape.event_chunks().next().unwrap()).unwrap();
        let last = tape.directory(tape.event_chunks().last().unwrap()).unwrap();
        let calls = first.wall_offset_ns + first.runs[0].start_ns as i64
            ..last.wall_offset_ns + last.runs.last().unwrap().end_ns as i64;
        assert!(sleeps.iter().all(|sleep| calls.contains(&sleep.start_unix_ns.midpoint(sleep.end_unix_ns()))));
    }
}

/// Beside a recording of the user's own, whose events about the environment must not reach the tape.
fn the_applications_events_are_kept_up_to_the_exit(jdk: &Jdk) {
    let program = Program::of(jdk, "flight.OwnEvents").option("jfr=true");
    let recorded = program.flag("-XX:StartFlightRecording").flag("-Xlog:jfr+startup=off").record();
    let sales = activity(&recorded.tape, "shop.Sale");
    assert_eq!(
        sales.iter().map(|it| field(it, "number").unwrap()).collect::<Vec<_>>(),
        [1, 2, 3].map(FieldValue::Integer)
    );
    assert!(!format!("{sales:?}").contains("canary") && activity(&recorded.tape, "jdk.Initial").is_empty());
    assert_eq!((recorded.process.complaints(), recorded.tape.counts().0), (vec![], 1));
}

fn a_long_wait_for_a_lock_names_its_holder(jdk: &Jdk) {
    let tape = Program::of(jdk, "flight.Locks").option("jfr=true").option("methods=Locks.sell").record_alone().clean();
    let waiters: Vec<_> = tape.calls().into_iter().filter(|call| call["lock_waits"].is_array()).collect();
    let [book] = &waiters[..] else { panic!("{waiters:?}") };
    assert!(book["method"] == "book" && book["lock_waits"][0]["duration_ns"].as_u64() > Some(290_000_000), "{book}");
    for question in ["summary", "tree", "show 1.2", "export --format html"] {
        let answer = tape.run(question).text();
        assert!(answer.contains("Ledger, held by auditor"), "{question}: {}", &answer[..answer.len().min(3000)]);
    }
}

fn a_jvm_without_jfr_says_so_and_records_the_rest(jdk: &Jdk) {
    let program = Program::of(jdk, "calls.Basics").flag("--limit-modules=java.base,java.instrument");
    let recorded = program.option("jfr=true").record();
    assert!(recorded.process.complaints()[0].starts_with("jfr=true is ignored: this JVM has no jdk.jfr"));
    assert_eq!(recorded.tape.counts().0, 1);
}
