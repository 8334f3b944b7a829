//! When recording cannot go on it says so once, and the application finishes as it would have.

use calltape_integration_tests::{Jdk, Program, Recorded, Scenario, assert_like, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(a_full_disk_stops_recording).mounting(),
        Scenario::of(the_tape_leaves_the_application_part_of_a_small_disk).mounting(),
        Scenario::of(an_unwritable_path_is_named).mounting(),
        Scenario::of(a_panic_in_an_entry_point_or_the_writer_stops_recording),
        Scenario::of(the_shipped_library_has_no_faults_to_ask_for),
        Scenario::of(max_file_size_holds_over_a_hundred_million_calls),
        Scenario::core(trees_stay_right_through_stack_overflows),
        Scenario::core(trees_stay_right_through_a_full_heap),
        Scenario::of(a_full_heap_does_not_keep_a_thread_from_ending_the_jvm),
        // JDK 20 removed `Thread.stop`.
        Scenario::core(a_stopped_thread_stops).until(19),
    ]
}

fn busy(jdk: &Jdk, rounds: &str) -> Program {
    Program::of(jdk, "limits.Busy").option("methods=Busy.round").argument(rounds)
}

/// The reason is on stderr and on the tape, which has the calls up to then.
#[track_caller]
fn assert_stopped(Recorded { process, tape }: &Recorded, reason: &str) {
    let line = format!("{reason}; recording stopped, the application continues");
    assert_like(&process.complaints().join("\n"), &line);
    assert_like(&tape.problems().join("\n"), &line);
    assert!(tape.counts().1 >= 1000);
    assert!(tape.run("tree").stderr.contains("recording stopped"));
}

fn a_full_disk_stops_recording(jdk: &Jdk) {
    let program = Program::of(jdk, "limits.Hog").option("methods=Busy.round").option("file=mount/run.tape");
    assert_stopped(&program.with_mount("size=8m").record(), "cannot write */mount/run.tape (*)");
}

fn the_tape_leaves_the_application_part_of_a_small_disk(jdk: &Jdk) {
    for (size, needed_mib) in [("4m", "1"), ("40m", "10")] {
        let program = Program::of(jdk, "limits.Fill").argument(needed_mib).option("file=mount/run.tape");
        let recorded = program.with_mount(&format!("size={size}")).record();
        assert!(recorded.process.text().ends_with("saved\n"));
        assert_stopped(&recorded, "cannot write */mount/run.tape (the last * of the disk are left to the application)");
    }
}

fn an_unwritable_path_is_named(jdk: &Jdk) {
    let recorded = busy(jdk, "1").with_mount("ro").option("file=mount/run.tape").record();
    let line = "cannot write */mount/run.tape (Read-only file system); nothing is recorded, the application continues";
    assert_like(&recorded.process.complaints().join("\n"), line);
}

fn a_panic_in_an_entry_point_or_the_writer_stops_recording(jdk: &Jdk) {
    for part in ["entry", "writer"] {
        let recorded = busy(jdk, "3000").with_fault(part).record();
        assert_stopped(&recorded, &format!("internal error (sabotaged {part})"));
    }
}

fn the_shipped_library_has_no_faults_to_ask_for(jdk: &Jdk) {
    assert_eq!(busy(jdk, "30").env("CALLTAPE_TEST_SABOTAGE", "entry").record().clean().counts().0, 30);
}

fn max_file_size_holds_over_a_hundred_million_calls(jdk: &Jdk) {
    let recorded = busy(jdk, "100000").option("max-file-size=2 MB").record();
    assert_stopped(&recorded, "max-file-size=2.0 MiB was reached");
    assert!((1 << 20..=2 << 20).contains(&recorded.tape.path.metadata().unwrap().len()));
}

fn trees_stay_right_through_stack_overflows(jdk: &Jdk) {
    let tape = Program::of(jdk, "limits.Overflows").flag("-Xss256k").record().tape;
    let rows = tape.json("tree --depth 1");
    let outline: Vec<_> = rows[1..201].iter().map(|call| (text(&call["method"]), text(&call["outcome"]))).collect();
    assert_eq!(outline, [("recurse", "threw"), ("after", "returned")].repeat(100));
    assert_eq!([&rows[0]["outcome"], &rows[1]["thrown"]["type"]], ["returned", "java.lang.StackOverflowError"]);
}

fn a_stopped_thread_stops(jdk: &Jdk) {
    let recorded = Program::of(jdk, "limits.Stopped").option("methods=Stopped.pass").option("max-size=20m").record();
    assert_eq!(recorded.process.text(), "alive: false\n".repeat(10));
    assert!(recorded.tape.counts().1 >= 1000);
}

fn trees_stay_right_through_a_full_heap(jdk: &Jdk) {
    let rows = Program::of(jdk, "limits.FullHeap").flag("-Xmx32m").record().clean().json("tree --depth 1");
    let outline: Vec<_> = rows.iter().map(|call| (text(&call["method"]), text(&call["outcome"]))).collect();
    assert_eq!(outline, [("main", "returned"), ("fill", "threw"), ("after", "returned")]);
    assert_eq!(rows[1]["thrown"]["type"], "java.lang.OutOfMemoryError");
}

fn a_full_heap_does_not_keep_a_thread_from_ending_the_jvm(jdk: &Jdk) {
    let program = Program::of(jdk, "limits.Watchdog").flag("-Xmx32m").flag("-XX:+UseSerialGC");
    let program = program.option("methods=Watchdog.fill").option("exclude-methods=Watchdog.run");
    assert_eq!(program.record_alone().process.status.code(), Some(3));
}
