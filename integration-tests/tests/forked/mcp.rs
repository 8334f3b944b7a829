//! The tools, through the protocol.

use std::io::Write;
use std::process::Stdio;

use calltape_integration_tests::{Jdk, Marked, Program, Scenario, Tape, assert_like, calltape, is_like, text};
use serde_json::{Value, json};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(lines_and_why_are_tools_with_typed_parameters),
        Scenario::of(a_long_answer_comes_in_pages_of_whole_rows).since(17),
        Scenario::of(a_request_of_the_newest_protocol_needs_its_version_and_capabilities),
        Scenario::of(only_the_server_says_where_sources_lie),
    ]
}

fn record(jdk: &Jdk, ways: &Marked) -> Tape {
    ways.program(jdk).option("methods=Ways.price").argument("price").argument("20").record_alone().clean()
}

/// The server runs beside the tape, where there are no sources.
fn exchange(tape: &Tape, flags: &[&str], method: &str, parameters: Value) -> Value {
    let mut command = calltape();
    command.arg("mcp").arg(&tape.path).args(flags).current_dir(tape.path.parent().unwrap());
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": parameters });
    writeln!(server.stdin.take().unwrap(), "{request}").unwrap();
    serde_json::from_slice::<Value>(&server.wait_with_output().unwrap().stdout).unwrap()
}

fn ask(tape: &Tape, flags: &[&str], method: &str, parameters: Value) -> Value {
    exchange(tape, flags, method, parameters)["result"].take()
}

fn a_request_of_the_newest_protocol_needs_its_version_and_capabilities(jdk: &Jdk) {
    let tape = record(jdk, &Marked::of(jdk, "Ways"));
    let list = |version: &str, capabilities: Value| {
        let meta = json!({ "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": capabilities });
        exchange(&tape, &[], "tools/list", json!({ "_meta": meta }))
    };
    let listed = list("2026-07-28", json!({}));
    assert_eq!(listed["result"]["resultType"], "complete");
    assert!(listed.to_string().len() < 6000, "{} bytes", listed.to_string().len());
    assert_eq!(list("2026-07-28", Value::Null)["error"]["code"], -32602);
    let refusal = list("2099-01-01", json!({}))["error"].take();
    assert_eq!((&refusal["code"], &refusal["data"]["supported"]), (&json!(-32022), &json!(["2026-07-28"])));
}

pub fn call(tape: &Tape, flags: &[&str], tool: &str, arguments: Value) -> (bool, String) {
    let result = ask(tape, flags, "tools/call", json!({ "name": tool, "arguments": arguments }));
    (result["isError"] == true, text(&result["content"][0]["text"]).to_owned())
}

fn lines_and_why_are_tools_with_typed_parameters(jdk: &Jdk) {
    let ways = Marked::of(jdk, "Ways");
    let tape = record(jdk, &ways);
    let listed = ask(&tape, &[], "tools/list", json!({}));
    let types_of = |name: &str| {
        let tool = listed["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
        assert_eq!(tool["inputSchema"]["required"], json!(["call"]));
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        let properties = tool["inputSchema"]["properties"].as_object().unwrap();
        Value::from_iter(properties.iter().map(|(name, it)| (name.clone(), it["type"].clone())))
    };
    assert_eq!(types_of("why"), json!({ "call": "string", "name": "string", "line": "integer", "at": "integer" }));
    assert_eq!(types_of("lines"), json!({ "call": "string", "iteration": "string" }));
    assert_like(text(&ask(&tape, &[], "initialize", json!({}))["instructions"]), "* lines shows * why follows *");

    let line = ways.line("list price");
    let (is_error, trail) = call(&tape, &[], "why", json!({ "call": "1.1", "name": "price", "line": line }));
    assert!(!is_error, "{trail}");
    assert_like(trail.lines().next().unwrap(), &format!("1.1  Ways.price:{line} *100"));
}

fn a_long_answer_comes_in_pages_of_whole_rows(jdk: &Jdk) {
    let tape = Program::workload(jdk, "JacksonDemo").option("methods=**.ObjectMapper.readValue").record_alone().clean();
    for (tool, arguments) in
        [("tree", json!({})), ("stats", json!({})), ("find", json!({ "text": "Deserializer" })), ("summary", json!({}))]
    {
        let (is_error, answer) = call(&tape, &[], tool, arguments);
        assert!(
            !is_error && answer.len() < 4000 && !answer.contains("calltape ") && !answer.contains(" --"),
            "{answer}"
        );
    }
    let (mut ids, mut skip, mut pages) = (Vec::new(), Some(0), 0);
    while let Some(rows) = skip {
        let (_, page) = call(&tape, &[], "tree", json!({ "depth": 9, "skip": rows }));
        ids.extend(
            page.lines().filter_map(|row| row.split(' ').next()).filter(|id| id.starts_with("1.")).map(String::from),
        );
        skip = page.lines().find_map(|row| row.split_once("\"skip\":")).map(|(_, rows)| rows.parse().unwrap());
        pages += 1;
    }
    let all = tape.json("tree --depth 9 --recording 1");
    assert!(pages > 1);
    assert_eq!(ids, all.iter().filter_map(|call| call["id"].as_str()).collect::<Vec<_>>());
}

fn only_the_server_says_where_sources_lie(jdk: &Jdk) {
    let ways = Marked::of(jdk, "Ways");
    let (tape, folder) = (record(jdk, &ways), ways.folder().to_str().unwrap());
    let (is_error, refusal) = call(&tape, &[], "lines", json!({ "call": "1.1", "source": folder }));
    assert!(is_error && refusal.contains("no parameter source"), "{refusal}");

    let (_, listing) = call(&tape, &["--source", folder], "lines", json!({ "call": "1.1" }));
    let discount = format!("{} > *// discount*price = 90", ways.line("discount"));
    assert!(listing.lines().any(|line| is_like(line, &discount)), "{listing}");
}
