//! One tree across an HTTP call between two JVMs, and transactions and secrets on real databases.

#[path = "services_postgresql.rs"]
mod postgresql;
#[path = "services_secrets.rs"]
mod secrets;
#[path = "services_transactions.rs"]
mod transactions;

use std::collections::HashMap;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, built, calltape, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    let own = vec![
        Scenario::core(the_jdks_server_is_linked_by_a_header_that_was_sent_anyway).since(11),
        Scenario::of(a_servlet_is_linked_by_a_header_that_propagate_adds).since(11),
        Scenario::of(the_header_of_an_opentelemetry_agent_links_too).since(11),
    ];
    own.into_iter().chain(transactions::scenarios()).chain(secrets::scenarios()).collect()
}

/// Returns what the client printed, and each item that the server priced under the call that asked for it.
fn ask(server: Program, client: Program, ways: &[&str]) -> (String, Vec<String>) {
    let mut serving = server.start();
    let port = serving.await_output(" is open").split(' ').nth(1).unwrap().to_owned();
    let client = ways.iter().fold(client.argument(&port), |client, way| client.argument(way));
    let asked = client.option("methods=PriceClient.ask").record_alone();
    std::fs::write(server.path("stop"), "").unwrap();
    serving.finish().text();

    let tapes = [&asked.tape.path, &server.path("run.tape")];
    let lines = Finished::of(calltape().args(["tree", "--json"]).args(tapes)).text();
    let calls: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let by_id: HashMap<_, _> = calls.iter().map(|call| (text(&call["id"]), call)).collect();
    let linked = calls.iter().filter(|call| call["method"] == "price").filter_map(|price| {
        let root = std::iter::successors(Some(price), |call| Some(by_id[call["parent"].as_str()?])).last()?;
        let item = &price["args"][0]["text"];
        (root["method"] == "ask" && root["args"][0]["text"] == *item).then(|| text(item).replace('"', ""))
    });
    (asked.process.text(), linked.collect())
}

fn the_jdks_server_is_linked_by_a_header_that_was_sent_anyway(jdk: &Jdk) {
    let [server, client] = ["async.PriceServer", "async.PriceClient"].map(|class| Program::service(jdk, class));
    let (answers, linked) = ask(server, client, &["plain", "header", "connection", "okhttp"]);
    assert!(answers.starts_with("plain costs 3 false\nheader costs 3 true\n"), "{answers}");
    assert_eq!(linked, ["header", "connection", "okhttp"]);
}

fn a_servlet_is_linked_by_a_header_that_propagate_adds(jdk: &Jdk) {
    let server = Program::service(jdk, "async.PriceServlet").option("methods=PriceServlet.doGet");
    let (answers, linked) = ask(server, Program::service(jdk, "async.PriceClient").option("propagate"), &["plain"]);
    assert_eq!((answers.as_str(), linked), ("plain costs 3 true\n", vec!["plain".to_owned()]));
}

fn the_header_of_an_opentelemetry_agent_links_too(jdk: &Jdk) {
    let flags = ["traces", "metrics", "logs"].map(|signal| format!("-Dotel.{signal}.exporter=none"));
    let client = flags.iter().fold(Program::service(jdk, "async.PriceClient"), |client, flag| client.flag(flag));
    let client = client.flag(&format!("-javaagent:{}", built("programs/jars/opentelemetry-javaagent.jar")));
    let (_, linked) = ask(Program::service(jdk, "async.PriceServer"), client, &["plain"]);
    assert_eq!(linked, ["plain"]);
}
