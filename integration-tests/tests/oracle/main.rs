//! The oracle: generated programs keep their own log of what they do, and each answer about them must agree with it.
//! For lines and locals, a debugger takes the place of the log: see [`stepping`].
//!
//! `CALLTAPE_SEEDS` is a count of seeds, or `FIRST-LAST`. Without it the quick set runs.

mod batch;
mod bodies;
mod case;
mod checks;
mod generator;
mod hands;
mod limits;
mod log;
mod log_reader;
mod model;
mod source;
mod source_jdbc;
mod stepping;
mod value;

use std::sync::{Arc, OnceLock};

use batch::{Batch, SEEDS_IN_BATCH};
use calltape_integration_tests::{Jdk, Scenario};

/// The quick set has so many of each batch in the first round of limits.
const QUICK_SEEDS: u64 = 5;
/// More would take `javac` too much memory.
const COMPILED_AT_ONCE: usize = 13;

fn main() {
    let chosen = chosen_seeds();
    let seeds = chosen.clone().unwrap_or_else(quick_seeds);
    let batches: Vec<_> = seeds.chunk_by(|a, b| a / SEEDS_IN_BATCH == b / SEEDS_IN_BATCH).map(Batch::of).collect();
    let logged = batches.chunks(COMPILED_AT_ONCE).flat_map(scenarios);
    let trials = logged.chain(stepping::scenarios(chosen.as_deref())).flat_map(Scenario::trials).collect();
    // The report at the end has each failure's message.
    std::panic::set_hook(Box::new(|_| {}));
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn quick_seeds() -> Vec<u64> {
    (0..limits::ROUND * SEEDS_IN_BATCH).filter(|seed| seed % SEEDS_IN_BATCH < QUICK_SEEDS).collect()
}

fn chosen_seeds() -> Option<Vec<u64>> {
    let seeds = std::env::var("CALLTAPE_SEEDS").ok()?;
    let number = |text: &str| text.parse().unwrap_or_else(|_| panic!("{seeds} is neither a count nor FIRST-LAST"));
    Some(match seeds.split_once('-') {
        Some((first, last)) => (number(first)..=number(last)).collect(),
        None => (0..number(&seeds)).collect(),
    })
}

/// The first of them to run compiles for all.
fn scenarios(batches: &[Batch]) -> Vec<Scenario> {
    let shared = Arc::new((batches.to_vec(), OnceLock::new()));
    let scenario = |index: usize| {
        let shared = Arc::clone(&shared);
        let run = move |jdk: &Jdk| {
            let (batches, classes) = &*shared;
            batches[index].check(jdk, classes.get_or_init(|| batch::compile(jdk, batches)));
        };
        Scenario::of(run).named(batches[index].name()).since(11)
    };
    (0..batches.len()).map(scenario).collect()
}
