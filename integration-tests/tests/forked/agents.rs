//! Beside other agents, in either order.

#[path = "agents_mocks.rs"]
mod mocks;
#[path = "agents_swaps.rs"]
mod swaps;

use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, agent_jar, built, snapshot};

pub fn scenarios() -> Vec<Scenario> {
    let own = [
        Scenario::core(jacoco_measures_the_same_coverage),
        Scenario::of(opentelemetry_runs_beside_it),
        Scenario::core(retransformation_keeps_one_event_for_each_call),
        Scenario::of(a_second_copy_does_nothing),
    ];
    own.into_iter().chain(mocks::scenarios()).chain(swaps::scenarios()).collect()
}

fn in_both_orders(program: impl Fn() -> Program, other_agent: &str) -> [Program; 2] {
    let flag = format!("-javaagent:{other_agent}");
    [program().flag(&flag), program().flag_after_agent(&flag)]
}

fn jacoco_measures_the_same_coverage(jdk: &Jdk) {
    let alone = snapshot::describe(&Program::of(jdk, "calls.Basics").record_alone());
    let jacoco = built("programs/jars/org.jacoco.agent.jar=includes=programs.*,append=false");
    for program in in_both_orders(|| Program::of(jdk, "calls.Basics"), &jacoco) {
        let coverage = || {
            let cli = ["-jar", &built("programs/jars/org.jacoco.cli.jar"), "execinfo"];
            let report = Finished::of(Command::new(jdk.tool("java")).args(cli).arg(program.path("jacoco.exec"))).text();
            report.lines().filter(|line| line.contains("programs/")).map(String::from).collect::<Vec<_>>()
        };
        program.run_plain().text();
        let expected = coverage();
        assert_eq!(snapshot::describe(&program.record_alone()), alone);
        assert!(expected.len() >= 4, "{expected:?}");
        assert_eq!(coverage(), expected, "checksums and hits");
    }
}

fn opentelemetry_runs_beside_it(jdk: &Jdk) {
    let alone = snapshot::describe(&Program::of(jdk, "calls.Basics").record_alone());
    let program = || {
        let exporters = ["traces", "metrics", "logs"].map(|signal| format!("-Dotel.{signal}.exporter=none"));
        exporters
            .iter()
            .fold(Program::of(jdk, "calls.Basics"), |program, flag| program.flag(flag))
            .flag("-Dotel.javaagent.logging=none")
            .flag("-Dotel.instrumentation.methods.include=programs.calls.Basics[log,clearAndLog]")
            .flag("-XX:TieredStopAtLevel=1")
    };
    for program in in_both_orders(program, &built("programs/jars/opentelemetry-javaagent.jar")) {
        let without_lines =
            |tree: &str| tree.lines().filter(|row| !row.contains(" catches ")).collect::<Vec<_>>().join("\n");
        assert_eq!(without_lines(&snapshot::describe(&program.record())), without_lines(&alone));
    }
}

fn retransformation_keeps_one_event_for_each_call(jdk: &Jdk) {
    for program in in_both_orders(|| Program::of(jdk, "agents.Retransforms"), &built("programs/jars/retransformer.jar"))
    {
        let recorded = program.option("methods=Retransforms.step").record();
        assert_eq!(recorded.tape.info()["methods"], 1, "the same bytes keep their ids");
        assert_eq!(recorded.clean().methods(), ["step"; 10]);
    }
}

fn a_second_copy_does_nothing(jdk: &Jdk) {
    let recorded = Program::of(jdk, "calls.Basics").flag(&format!("-javaagent:{}", agent_jar())).record_alone();
    assert_eq!(recorded.process.complaints(), ["the agent is given twice; the second copy does nothing"]);
    assert_eq!(recorded.tape.methods().iter().filter(|method| *method == "main").count(), 1);
}
