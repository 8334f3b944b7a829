//! What `diff` overlooks in two real runs, and what it must not.

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, Tape, assert_like};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(diff_finds_values_that_only_look_like_chance_names),
        Scenario::core(diff_overlooks_the_identities_classes_and_threads_that_the_tapes_have),
        Scenario::of(diff_counts_the_values_that_were_cut_or_hidden),
    ]
}

/// Two runs of a program that counts the values which it passes.
struct Runs {
    tapes: [Tape; 2],
    values: usize,
}

impl Runs {
    fn of(jdk: &Jdk, kind: &str, methods: &str) -> Self {
        let program = || Program::of(jdk, "values.LookAlikes").option(&format!("methods={methods}")).argument(kind);
        let runs = ["1", "2"].map(|run| program().argument(run).record_alone());
        Runs { values: runs[0].process.text().trim().parse().unwrap(), tapes: runs.map(|run| run.clean()) }
    }

    fn diff(&self, flags: &str) -> Finished {
        self.tapes[0].run(&format!("diff {} {flags}", self.tapes[1].path.display()))
    }

    fn rows(&self, flags: &str) -> Vec<Value> {
        let lines = String::from_utf8(self.diff(&format!("{flags} --json")).stdout).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn diff_finds_values_that_only_look_like_chance_names(jdk: &Jdk) {
    let runs = Runs::of(jdk, "meant", "LookAlikes.take");
    let rows = runs.rows("");
    assert_eq!(rows.iter().filter(|row| row["kind"] == "value").count(), runs.values, "{rows:#?}");
    assert!(rows.iter().all(|row| row["partly_compared"] == 0));
}

fn diff_overlooks_the_identities_classes_and_threads_that_the_tapes_have(jdk: &Jdk) {
    let runs = Runs::of(jdk, "chance", "LookAlikes.take");
    assert_like(runs.diff("").text().trim(), &format!("No difference in {} calls*", runs.values));
}

fn diff_counts_the_values_that_were_cut_or_hidden(jdk: &Jdk) {
    let runs = Runs::of(jdk, "partial", "LookAlikes.take,LookAlikes.login");
    let count = runs.values;
    let expected = format!("No difference in {count} calls, but {count} values could not be compared in full*");
    assert_like(runs.diff("").text().trim(), &expected);
    let rows = runs.rows("");
    assert_eq!((rows.len(), &rows[0]["kind"], &rows[0]["partly_compared"]), (1, &"none".into(), &count.into()));
}
