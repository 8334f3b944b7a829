//! The counts of `calls().to(…)`, which the driver takes in the recorded JVM.

use crate::case::{Case, Verdict};
use crate::generator::{self, pick};
use crate::log::LibraryCount;

const JDBC: &str = "java.sql.PreparedStatement.executeUpdate";

/// Each names a method that its type declares, or an instance method that it inherits.
pub fn patterns(seed: u64, has_database: bool) -> Vec<String> {
    let (program, rng) = (generator::program(seed, has_database), &mut generator::rng(seed, 4));
    let of_type = |index: usize| {
        let program = &program;
        let inherited = program.methods_of(index).filter(|it| !program.signatures[it.rank].is_static);
        let names = inherited.chain(&program.types[index].methods).map(|it| program.signatures[it.rank].name);
        names.map(move |name| format!("{}.{}.{name}", program.package, program.types[index].name))
    };
    let all: Vec<_> = (0..program.types.len()).flat_map(of_type).collect();
    [pick(rng, &all)].into_iter().chain(has_database.then(|| JDBC.to_owned())).collect()
}

pub fn check(case: &Case<'_>) -> Verdict {
    case.log().counts.iter().try_for_each(|count| check_count(case, count))
}

fn check_count(case: &Case<'_>, LibraryCount { pattern, count, refusal }: &LibraryCount) -> Verdict {
    let truth = match pattern.as_str() {
        JDBC => case.log().executions.iter().filter(|it| it.method == "executeUpdate").count(),
        _ => case.log().calls_to(pattern).len(),
    } as i64;
    // Until a statement is on the tape, any counted namesake may have been JDBC's.
    let needs_receivers = (pattern != JDBC || truth == 0) && refusal.contains("the filters may mean");
    let may_refuse = case.limits.loses || case.limits.excludes_code() || case.limits.has_budget && needs_receivers;
    let is_right = if refusal.is_empty() { *count == truth } else { may_refuse && *count <= truth };
    let assertion = if refusal.is_empty() { "passed" } else { refusal };
    is_right
        .then_some(())
        .ok_or_else(|| format!("calls().to(\"{pattern}\") counts {count} for {truth}; its assertion: {assertion}"))
}
