//! Real JVMs, forked with the built agent.

mod agents;
mod ahead_of_time;
mod ahead_of_time_inputs;
mod budget;
mod bytecode;
mod endings;
mod exports;
mod faults;
mod flight;
mod frameworks;
mod hand_offs;
mod languages;
mod launching;
mod library;
mod line_marks;
mod lines;
mod loaders;
mod mcp;
mod native_library;
mod partings;
mod recipes;
mod reruns;
mod screens;
mod servers;
mod services;
mod test_command;
mod threads;
mod values;
mod why;
mod workloads;

use calltape_integration_tests::{Scenario, snapshot};

fn main() {
    let topics = [
        flight::scenarios(),
        threads::scenarios(),
        workloads::scenarios(),
        recipes::scenarios(),
        reruns::scenarios(),
        exports::scenarios(),
        servers::scenarios(),
        hand_offs::scenarios(),
        services::scenarios(),
        agents::scenarios(),
        ahead_of_time::scenarios(),
        ahead_of_time_inputs::scenarios(),
        budget::scenarios(),
        bytecode::scenarios(),
        endings::scenarios(),
        faults::scenarios(),
        frameworks::scenarios(),
        languages::scenarios(),
        launching::scenarios(),
        library::scenarios(),
        line_marks::scenarios(),
        lines::scenarios(),
        loaders::scenarios(),
        mcp::scenarios(),
        native_library::scenarios(),
        partings::scenarios(),
        screens::scenarios(),
        test_command::scenarios(),
        values::scenarios(),
        why::scenarios(),
        snapshot::scenarios(),
    ];
    // The report at the end has each failure's message.
    std::panic::set_hook(Box::new(|panic| {
        panic.location().into_iter().for_each(|place| eprintln!("failed at {place}"))
    }));
    let trials = topics.into_iter().flatten().flat_map(Scenario::trials).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
