//! Many threads: bounded memory, and trees that never mix.

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, text};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(a_million_virtual_threads_take_little_memory).since(21),
        Scenario::of(virtual_threads_move_between_carriers).since(21),
        Scenario::of(one_carrier_waits_for_a_slow_writer).since(21),
        Scenario::core(thousands_of_platform_threads_share_the_rings),
    ]
}

#[track_caller]
fn assert_each_tree_is_one_threads(tape: &Tape, threads: usize) {
    let calls = tape.calls();
    let mut numbers = Vec::new();
    for tree in calls.chunk_by(|_, next| !next["parent"].is_null()) {
        let number = &tree[0]["args"][0]["text"];
        let methods: Vec<_> = tree.iter().map(|call| text(&call["method"])).collect();
        assert_eq!(methods, ["outer", "<init>", "inner", "<init>", "inner"]);
        assert!(tree[1..].iter().all(|call| call["parent"] == tree[0]["id"] && call["args"][0]["text"] == *number));
        assert!([2, 4].iter().all(|&inner| tree[inner]["args"][1]["fields"]["number"]["text"] == *number));
        numbers.push(text(number).parse::<usize>().unwrap());
    }
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..threads));
}

fn working(jdk: &Jdk, class: &str) -> Program {
    Program::of(jdk, class)
        .option("methods=Work.outer")
        .option("exclude-methods=Work.await")
        .option("record-lambdas=false")
}

fn a_million_virtual_threads_take_little_memory(jdk: &Jdk) {
    // The heap is touched whole in both runs, so that they differ by native memory alone.
    let flags = ["-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:+UseParallelGC"];
    let program = flags.into_iter().fold(Program::of(jdk, "threads.MillionThreads"), Program::flag);
    let program = program.option("methods=MillionThreads.visit").option("exclude-methods=Work.await");
    let peak_mb = || {
        let status = std::fs::read_to_string(program.path("status")).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
    };
    program.run_plain().text();
    let plain_mb = peak_mb();
    assert_eq!(program.record_alone().clean().counts(), (1_000_000, 1_000_000));
    assert!(peak_mb() < plain_mb + 350, "{} MB against {plain_mb} MB", peak_mb());
}

fn virtual_threads_move_between_carriers(jdk: &Jdk) {
    let program = working(jdk, "threads.VirtualThreads").flag("-Djdk.virtualThreadScheduler.parallelism=8");
    assert_each_tree_is_one_threads(&program.argument("10000").record().clean(), 10_000);
}

fn one_carrier_waits_for_a_slow_writer(jdk: &Jdk) {
    let flags = ["-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1"];
    let program = flags.into_iter().fold(working(jdk, "threads.VirtualThreads"), Program::flag);
    let recorded = program.with_fault("slow-writer").argument("20000").record();
    assert_eq!(recorded.process.text(), "20000 are still interrupted\n");
    assert_each_tree_is_one_threads(&recorded.clean(), 20_000);
}

fn thousands_of_platform_threads_share_the_rings(jdk: &Jdk) {
    assert_each_tree_is_one_threads(&working(jdk, "threads.PlatformThreads").record().clean(), 3000);
}
