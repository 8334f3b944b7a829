//! Code that a debugger or another agent has hot-swapped. The steps are those of `programs.agents.HotSwaps`.

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, assert_like, built, text};

const ATTACH: &str = "attach --methods Label.text --file run.tape";

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(a_swap_outlasts_attaching_and_detaching),
        Scenario::core(a_swap_outlasts_each_command_and_retransformation),
        Scenario::core(a_swap_that_failed_never_comes_to_run),
        Scenario::core(a_swap_and_an_earlier_agents_change_both_stay),
        Scenario::core(a_swap_and_a_later_agents_change_both_stay),
        Scenario::core(a_swap_that_cannot_be_woven_stays_and_is_named),
        Scenario::core(a_swap_that_another_agent_undoes_is_named),
    ]
}

fn program(jdk: &Jdk, steps: &[(&str, &str)]) -> Program {
    let program = Program::of(jdk, "agents.HotSwaps").argument(&built("install/calltape/bin/calltape"));
    let program = program.flag(&format!("-javaagent:{}", built("programs/jars/swapper.jar")));
    steps.iter().fold(program, |program, (step, _)| program.argument(step))
}

/// Each step comes with the label that must follow it.
#[track_caller]
fn assert_labels(finished: &Finished, steps: &[(&str, &str)]) {
    let printed = finished.text();
    assert_eq!(steps.iter().map(|(step, _)| *step).zip(printed.lines()).collect::<Vec<_>>(), steps);
}

fn recorded_labels(program: &Program) -> Vec<String> {
    let calls = program.tape("run.tape").calls();
    calls.iter().map(|call| text(&call["result"]["text"]).replace('"', "")).collect()
}

fn a_swap_outlasts_attaching_and_detaching(jdk: &Jdk) {
    let steps = [
        ("swap before", "plain-before"),
        (ATTACH, "plain-before"),
        ("swap during", "plain-during"),
        ("detach", "plain-during"),
        ("retransform", "plain-during"),
        ("swap parted", "plain-parted"),
        (ATTACH, "plain-parted"),
        ("swap before", "plain-before"),
        ("detach", "plain-before"),
    ];
    let program = program(jdk, &steps);
    let finished = program.run_plain();
    assert_labels(&finished, &steps);
    assert_eq!(recorded_labels(&program), ["plain-parted", "plain-before"]);
    assert_eq!(finished.complaints(), [""; 0]);
}

fn a_swap_outlasts_each_command_and_retransformation(jdk: &Jdk) {
    let steps = [
        ("swap mended", "plain-mended"),
        ("swap-and-unload others", "plain-mended"),
        ("start --methods Label.text", "plain-mended"),
        ("retransform", "plain-mended"),
        ("swap second", "plain-second"),
        ("stop --unweave", "plain-second"),
        ("swap broken", "plain-broken"),
        ("start", "plain-broken"),
        ("swap latest", "plain-latest"),
        ("detach", "plain-latest"),
    ];
    let program = program(jdk, &steps).option("control").option("start=api");
    // JDK 8 warns of its own native code.
    let program = if jdk.version > 8 { program.flag("-Xcheck:jni") } else { program };
    let recorded = program.record_alone();
    assert_labels(&recorded.process, &steps);
    recorded.clean();
    assert_eq!(recorded_labels(&program), [2, 3, 4, 7, 8].map(|step| steps[step].1));
}

fn a_swap_that_failed_never_comes_to_run(jdk: &Jdk) {
    let steps = [("swap mended", "plain-mended"), ("fail-to-swap failed", "plain-mended"), ("detach", "plain-mended")];
    assert_labels(&program(jdk, &steps).option("control").option("start=api").record_alone().process, &steps);
}

fn a_swap_and_an_earlier_agents_change_both_stay(jdk: &Jdk) {
    let steps = [
        ("decorate", "fancy-broken"),
        (ATTACH, "fancy-broken"),
        ("swap mended", "fancy-mended"),
        ("retransform", "fancy-mended"),
        ("detach", "fancy-mended"),
    ];
    let program = program(jdk, &steps);
    let finished = program.run_plain();
    assert_labels(&finished, &steps);
    assert_eq!(finished.complaints(), [""; 0]);
    assert_eq!(recorded_labels(&program), ["fancy-broken", "fancy-mended", "fancy-mended"]);
}

fn a_swap_and_a_later_agents_change_both_stay(jdk: &Jdk) {
    let steps = [
        ("swap mended", "plain-mended"),
        ("attach-another", "plain-mended"),
        ("decorate", "fancy-mended"),
        ("start --methods Label.text", "fancy-mended"),
        ("swap second", "fancy-second"),
        ("detach", "fancy-second"),
    ];
    let program = program(jdk, &steps).option("control").option("start=api");
    let recorded = program.record_alone();
    assert_labels(&recorded.process, &steps);
    recorded.clean();
    assert_eq!(recorded_labels(&program), ["fancy-mended", "fancy-second"]);
}

/// The other agent has made the JVM keep a class file, and the swap came before Calltape could see it.
fn a_swap_that_cannot_be_woven_stays_and_is_named(jdk: &Jdk) {
    let steps = [
        ("decorate", "fancy-broken"),
        ("swap mended", "fancy-mended"),
        (ATTACH, "fancy-mended"),
        ("detach", "fancy-mended"),
    ];
    let program = program(jdk, &steps);
    assert_labels(&program.run_plain(), &steps);
    let problems = program.tape("run.tape").problems().join("\n");
    match jdk.version {
        ..20 => assert_like(&problems, "*$Label stays as it was: weaving would undo a hot swap*"),
        _ => assert_eq!((recorded_labels(&program).concat(), problems), ("fancy-mended".to_owned(), String::new())),
    }
}

fn a_swap_that_another_agent_undoes_is_named(jdk: &Jdk) {
    let (label, complaint) = match jdk.version {
        ..20 => ("fancy-broken", "*$Label has lost its hot-swapped code: another agent retransformed it*"),
        _ => ("fancy-mended", ""),
    };
    let steps = [("swap mended", "plain-mended"), ("decorate", label)];
    let finished = program(jdk, &steps).option("methods=Label.text").record_alone().process;
    assert_labels(&finished, &steps);
    assert_like(&finished.complaints().join("\n"), complaint);
}
