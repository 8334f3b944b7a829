//! What `sql` says became of each insert, against the rows that the database holds afterwards.

use std::collections::BTreeSet;

use calltape_integration_tests::{Jdk, Program, Scenario, text};
use regex_lite::Regex;
use serde_json::Value;

use super::postgresql::{self, Server};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(transactions_end_as_h2_has_them).since(11),
        Scenario::of(transactions_end_as_postgresql_has_them)
            .since(11)
            .unless(postgresql::programs().is_none(), "CALLTAPE_POSTGRESQL is not set; use ./dev test"),
    ]
}

fn transactions_end_as_h2_has_them(jdk: &Jdk) {
    assert_eq!(
        scenes_of_unknown_outcome(program(jdk, "jdbc:h2:mem:test")),
        ["committedUnseen", "earlierOff", "earlierOn", "schema"]
    );
}

fn transactions_end_as_postgresql_has_them(jdk: &Jdk) {
    let server = Server::start();
    assert_eq!(scenes_of_unknown_outcome(program(jdk, &server.url())), ["committedUnseen"]);
    assert_eq!(scenes_of_unknown_outcome(program(jdk, &server.url()).argument("pooled")), ["committedUnseen"]);
}

fn program(jdk: &Jdk, url: &str) -> Program {
    let program = Program::service(jdk, "jdbc.Transactions").flag("-XX:TieredStopAtLevel=1");
    program.option("methods=Transactions.record").argument(url)
}

/// Checks that in all other scenes the rows that `sql` says have stayed are those that the database holds.
#[track_caller]
fn scenes_of_unknown_outcome(program: Program) -> Vec<String> {
    let recorded = program.record_alone();
    let scene = |row: &str| row.split('_').next().unwrap().to_owned();
    let (mut said, mut unknown) = (Vec::new(), BTreeSet::new());
    for transaction in recorded.tape.json("sql") {
        let rows = items(&transaction["statements"]).flat_map(inserted_rows);
        match text(&transaction["outcome"]) {
            "committed" | "none" => said.extend(rows),
            "rolled_back" => {}
            _ => unknown.extend(rows.map(|row| scene(&row))),
        }
    }
    let mut held: Vec<_> = recorded.process.text().lines().map(String::from).collect();
    for rows in [&mut said, &mut held] {
        rows.retain(|row| !unknown.contains(&scene(row)));
        rows.sort();
    }
    assert_eq!(said, held, "{}", recorded.tape.run("sql").text());
    unknown.into_iter().collect()
}

/// A batch counts its last row once for each entry.
fn inserted_rows(statement: &Value) -> Vec<String> {
    let row = Regex::new(r"\w+_[0-9]+").unwrap();
    let standing = items(&statement["executions"]).filter(|it| it["thrown"].is_null() && it["undone"] != true);
    let rows = |execution: &Value| {
        let words = format!("{} {}", statement["sql"], execution["values"]);
        let entries = execution["batch"].as_u64().unwrap().max(1) as usize;
        row.find_iter(&words).flat_map(|found| vec![found.as_str().to_owned(); entries]).collect::<Vec<_>>()
    };
    standing.flat_map(rows).collect()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}
