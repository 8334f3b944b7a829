//! Each export, read by the tool that it is meant for.

use std::env;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, Tape, built, project, text};
use serde_json::{Value, json};

pub fn scenarios() -> Vec<Scenario> {
    let scenarios = [
        Scenario::of(perfetto_and_duckdb_read_the_calls_of_the_tree),
        Scenario::of(the_stacks_and_the_flame_graph_add_up_to_the_recordings),
        Scenario::of(the_official_mcp_client_gets_bounded_answers),
    ];
    let lacks_python = env::var_os("CALLTAPE_PYTHON").is_none();
    scenarios.map(|it| it.since(17).unless(lacks_python, "CALLTAPE_PYTHON is not set; use ./dev test")).into()
}

fn jackson(jdk: &Jdk) -> Tape {
    Program::workload(jdk, "JacksonDemo").option("methods=**.ObjectMapper.readValue").record_alone().clean()
}

fn consume(arguments: &[&str]) -> Value {
    let mut python = Command::new(env::var_os("CALLTAPE_PYTHON").unwrap());
    python.arg(project("integration-tests/consumers/consume.py")).args(arguments);
    serde_json::from_str(&Finished::of(&mut python).text()).unwrap()
}

fn exported(tape: &Tape, format: &str, consumer: &str) -> Vec<Value> {
    let file = tape.path.with_extension(format).display().to_string();
    tape.run(&format!("export --format {format} --out {file}")).text();
    serde_json::from_value(consume(&[consumer, &file])).unwrap()
}

fn perfetto_and_duckdb_read_the_calls_of_the_tree(jdk: &Jdk) {
    let tape = jackson(jdk);
    let (calls, slices, rows) =
        (tape.calls(), exported(&tape, "perfetto", "perfetto"), exported(&tape, "parquet", "parquet"));
    assert_eq!([slices.len(), rows.len()], [calls.len(); 2]);
    for ((call, slice), row) in calls.iter().zip(&slices).zip(&rows) {
        for field in ["id", "parent", "thread", "duration_ns"] {
            assert_eq!([&slice[field], &row[field]], [&call[field]; 2], "{field} of {call}");
        }
        for field in ["class", "method", "descriptor", "outcome", "own", "calls", "start_ns"] {
            assert_eq!(row[field], call[field], "{field} of {call}");
        }
        assert!(text(&slice["name"]).ends_with(text(&call["method"])), "{slice}");
    }
    assert_eq!(rows[0]["result"], calls[0]["result"]["text"]);
}

fn the_stacks_and_the_flame_graph_add_up_to_the_recordings(jdk: &Jdk) {
    let tape = jackson(jdk);
    let total: u64 = tape.json("list").iter().map(|recording| recording["duration_ns"].as_u64().unwrap()).sum();
    let folded = tape.run("export --format folded").text();
    assert_eq!(folded.lines().map(|line| line.split_once(' ').unwrap().1.parse::<u64>().unwrap()).sum::<u64>(), total);
    let titles: Vec<_> =
        exported(&tape, "flamegraph", "svg").iter().map(|title| text(title).replace(',', "")).collect();
    assert!(titles.iter().any(|title| title.starts_with(&format!("all ({total} ns"))), "{titles:?}");
    assert!(titles.iter().any(|title| title.contains("ObjectMapper._findRootDeserializer")));
}

fn the_official_mcp_client_gets_bounded_answers(jdk: &Jdk) {
    let tape = jackson(jdk);
    let calls = json!([
        ["find", { "text": "Quill", "in": "result", "limit": 3 }],
        ["tree", { "all": true }],
        ["find", { "text": "--no-such-text" }],
        ["show", { "id": "one" }],
        ["tree", { "colour": true }],
    ]);
    let found =
        consume(&["mcp", &built("install/calltape/bin/calltape"), tape.path.to_str().unwrap(), &calls.to_string()]);
    assert_eq!(found["tools"]["find"]["required"], json!(["text"]));
    assert_eq!(found["tools"]["tree"]["properties"]["app"]["type"], "boolean");
    let answers = found["answers"].as_array().unwrap();
    assert_eq!(answers.iter().map(|it| it["error"] == true).collect::<Vec<_>>(), [false, false, false, true, true]);
    let [hits, tree, nothing, bad_id, bad_name] = [0, 1, 2, 3, 4].map(|index| text(&answers[index]["text"]));
    assert_eq!(hits, tape.run("find Quill --in result --limit 3").text());
    assert!(tree.len() < 25_000 && tree.contains("… cut at"), "{}", tree.len());
    assert_eq!(nothing, "--no-such-text was not found");
    assert!(bad_id.contains("RECORDING.CALL") && bad_name.contains("no parameter colour"));
}
