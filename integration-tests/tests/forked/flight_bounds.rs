//! What stays of a long run: `max-size`, `threshold` and triggers.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use calltape_integration_tests::{Jdk, Scenario, Tape};

use super::running::{Running, roots};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(a_run_of_100_times_max_size_stays_within_it_in_flat_memory),
        Scenario::of(threshold_keeps_slow_calls_and_counts_the_others),
        Scenario::core(triggers_dump_no_more_than_they_may_and_at_exit),
        Scenario::of(a_slow_call_and_a_full_heap_are_triggers),
        Scenario::of(a_misspelt_exception_and_a_tape_that_is_never_dumped_are_pointed_out),
        Scenario::of(what_fires_a_trigger_outlasts_keep_and_threshold),
        Scenario::of(start_on_keeps_nothing_until_it_fires),
    ]
}

/// `./dev test-all` writes 5 GiB through `max-size=50m`, and `./dev test` a tenth of both.
fn a_run_of_100_times_max_size_stays_within_it_in_flat_memory(jdk: &Jdk) {
    let max_mib: u64 = if std::env::var_os("CALLTAPE_TEST_ALL").is_some() && jdk.version == 17 { 50 } else { 5 };
    let options = format!("methods=**.Desk.churn;max-size={max_mib}m;recorder.max-string-length=1024");
    let mut desk = Running::desk_with_agent(jdk, &options);
    let (paths, is_writing) =
        (["run.tape", "run.tape.calltape-trimming"].map(|it| desk.program.path(it)), AtomicBool::new(true));
    desk.ask(&format!("churn {}", 20 * max_mib));
    let early_peak = desk.memory_bytes("VmHWM");
    let most_bytes = std::thread::scope(|scope| {
        let watching = scope.spawn(|| {
            let mut most = 0;
            while is_writing.load(Relaxed) {
                most = most.max(paths.iter().map(|path| path.metadata().map_or(0, |it| it.len())).sum());
                std::thread::sleep(Duration::from_millis(1));
            }
            most
        });
        desk.ask(&format!("churn {}", 100 * max_mib));
        is_writing.store(false, Relaxed);
        watching.join().unwrap()
    });
    // The kernel counts pages loosely, so even a peak can fall.
    let grown = desk.memory_bytes("VmHWM").saturating_sub(early_peak);
    assert!(most_bytes <= max_mib << 20 && grown < 32 << 20, "{most_bytes} bytes on disk, {grown} more in memory");

    // What a killed JVM leaves is the root, whose entry was long ago, and its very last calls.
    desk.process.signal("KILL");
    let (tape, calls) = (desk.program.tape("run.tape"), 100 * max_mib * 1024);
    desk.process.finish();
    let last = tape.json(&format!("show 2.{}", calls + 1)).remove(0);
    assert_eq!([&last["ancestors"][0]["method"], &last["ancestors"][0]["outcome"]], ["churn", "returned"]);
    assert!(tape.counts().0 == 1 && tape.counts().1 > max_mib * 1024 / 5, "{}", tape.info());
}

fn threshold_keeps_slow_calls_and_counts_the_others(jdk: &Jdk) {
    let mut desk = Running::desk_with_agent(jdk, "methods=**.Desk.answer;threshold=1h");
    desk.ask("churn 1");
    let calls = desk.dump("dump.tape").calls();
    assert_eq!((calls.len(), &calls[0]["events"][0]["calls"]), (1, &1025.into()), "{calls:?}");
}

fn await_dump(desk: &Running) -> Tape {
    let started = Instant::now();
    loop {
        if let Some(path) = desk.control("status")["dumps"][0].as_str() {
            return desk.program.tape(path);
        }
        assert!(started.elapsed() < Duration::from_secs(240), "the trigger wrote no dump");
        std::thread::sleep(Duration::from_millis(200));
    }
}

fn a_slow_call_and_a_full_heap_are_triggers(jdk: &Jdk) {
    for (trigger, cause) in [("slow:10ms", "a recording lasted"), ("heap:1m", "of the heap are in use")] {
        let mut desk = Running::desk_with_agent(jdk, &format!("methods=**.Desk.pause;dump-on={trigger}"));
        desk.ask("pause 10");
        assert_eq!(await_dump(&desk).info()["complete"], true);
        assert!(desk.finish().1.complaints()[0].contains(cause));
    }
}

fn triggers_dump_no_more_than_they_may_and_at_exit(jdk: &Jdk) {
    let options =
        "methods=**.Desk.order;disk=false;dump-on=exception:RuntimeException,exit;max-dumps=1;trigger-interval=0";
    let mut desk = Running::desk_with_agent(jdk, options);
    desk.order([1, -2]);
    let first = await_dump(&desk);
    assert_eq!(roots(&first), ["order(1)", "order(-2)"]);
    desk.order([-3, -4]);
    let (program, finished) = desk.finish();
    let dumps: Vec<_> = finished.complaints().iter().filter_map(|line| line.strip_prefix("dumped to ")).collect();
    let (last, cause) = dumps[1].split_once(": ").unwrap();
    assert_eq!((dumps.len(), cause, roots(&program.tape(last)).len()), (2, "the JVM is exiting", 4));
    assert_eq!(program.path("").read_dir().unwrap().count(), 2);
}

fn a_misspelt_exception_and_a_tape_that_is_never_dumped_are_pointed_out(jdk: &Jdk) {
    let options = "methods=**.Desk.order;disk=false;keep=slow:0,threw:IlegalArgumentException,RuntimeException";
    let mut desk = Running::desk_with_agent(jdk, options);
    desk.order([-1]);
    let misspelt =
        "IlegalArgumentException in keep has matched no exception; did you mean java.lang.IllegalArgumentException?";
    assert_eq!(desk.control("status")["remarks"], serde_json::json!([misspelt]));
    let (_, finished) = desk.finish();
    assert!(
        matches!(finished.complaints()[..], [first, second] if first == misspelt && second.contains("dump-on=exit"))
    );
}

fn what_fires_a_trigger_outlasts_keep_and_threshold(jdk: &Jdk) {
    let options = "methods=**.Desk.answer;keep=slow:1h;threshold=1h;dump-on=exception:IllegalArgumentException";
    let mut desk = Running::desk_with_agent(jdk, options);
    desk.order([1, -2, 3]);
    let calls = await_dump(&desk).calls();
    let rows: Vec<_> = calls.iter().map(|call| [&call["method"], &call["outcome"]]).collect();
    assert_eq!(rows, [["answer", "threw"], ["order", "threw"]]);
}

fn start_on_keeps_nothing_until_it_fires(jdk: &Jdk) {
    let mut desk = Running::desk_with_agent(jdk, "methods=**.Desk.order;start-on=exception;start-on.duration=1h");
    desk.order([1]);
    assert_eq!(desk.control("status")["state"], "waiting");
    desk.order([-2, 3]);
    assert_eq!(roots(&desk.finish().0.tape("run.tape")), ["order(-2)", "order(3)"]);
}
