//! The secrets that a program reads from a database, where only the select list tells them.

use calltape_integration_tests::{Jdk, Program, Scenario};

use super::postgresql::{self, Server};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(the_selected_secrets_of_h2_are_hidden).since(11),
        Scenario::of(the_selected_secrets_of_postgresql_are_hidden)
            .since(11)
            .unless(postgresql::programs().is_none(), "CALLTAPE_POSTGRESQL is not set; use ./dev test"),
    ]
}

fn the_selected_secrets_of_h2_are_hidden(jdk: &Jdk) {
    check(jdk, "jdbc:h2:mem:test");
}

fn the_selected_secrets_of_postgresql_are_hidden(jdk: &Jdk) {
    let server = Server::start();
    check(jdk, &server.url());
}

fn check(jdk: &Jdk, url: &str) {
    // `canary`, as text and in the ways that bytes are shown or sent.
    let spellings = ["canary", "63616e617279", "63 61 6e 61 72 79", "99, 97, 110, 97, 114, 121"];
    for budget in ["budget=none", "budget=5"] {
        let program = Program::service(jdk, "jdbc.SecretColumns").option("methods=SecretColumns.read");
        let tape = program.option(budget).argument(url).record_alone().tape;
        let tree = tape.run("tree --json").text();
        let leaks: Vec<_> = tree.lines().filter(|call| spellings.iter().any(|it| call.contains(it))).take(5).collect();
        assert!(leaks.is_empty(), "{budget}: {leaks:#?}");
        let lines = tape.run("lines 1.1 --json").text();
        assert!(
            lines.contains("byNumber") && !lines.contains("41110007") && !lines.contains("canary"),
            "{budget}: {lines}"
        );
        let reader = &tape.json("tree --method readEach --depth 0")[0]["id"];
        let characters = tape.run(&format!("lines {}", reader.as_str().unwrap())).text();
        assert!(characters.contains("character = <redacted>") && !characters.contains("= 99"), "{characters}");
        assert!(["shown-56", "shown-60"].iter().all(|it| tree.contains(it)), "{budget}");
        assert!(tree.contains("shown-54") || budget != "budget=none");
        assert!(tape.run("sql").text().contains("select password as p, api_key from users"), "{budget}");
    }
}
