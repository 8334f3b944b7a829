//! Each export, read by the tool that it is meant for.

#[path = "exports_files.rs"]
mod files;
#[path = "exports_sharing.rs"]
mod sharing;

use std::collections::HashSet;
use std::env;
use std::process::Command;

use calltape_integration_tests::{Finished, Jdk, Program, Scenario, Tape, built, project, text};
use serde_json::{Value, json};

pub fn scenarios() -> Vec<Scenario> {
    let scenarios = [
        Scenario::of(perfetto_and_duckdb_read_the_calls_of_the_tree),
        Scenario::of(a_shared_table_has_no_redacted_text),
        Scenario::of(the_stacks_and_the_flame_graph_add_up_to_the_recordings),
        Scenario::of(perfetto_has_a_slice_for_each_stint_of_a_coroutine),
        Scenario::of(opentelemetry_reads_tasks_under_the_calls_that_handed_them_off),
        Scenario::of(opentelemetry_reads_one_trace_across_two_jvms),
        Scenario::of(opentelemetry_reads_a_large_export_in_parts_that_a_collector_takes),
        Scenario::of(the_official_mcp_client_gets_bounded_answers),
    ];
    let scenarios = scenarios.map(|it| with_python(it.since(17)));
    scenarios.into_iter().chain(files::scenarios()).chain(sharing::scenarios()).collect()
}

pub fn with_python(scenario: Scenario) -> Scenario {
    scenario.unless(env::var_os("CALLTAPE_PYTHON").is_none(), "CALLTAPE_PYTHON is not set; use ./dev test")
}

fn jackson(jdk: &Jdk) -> Tape {
    Program::workload(jdk, "JacksonDemo").option("methods=**.ObjectMapper.readValue").record_alone().clean()
}

fn consume(arguments: &[&str]) -> Value {
    let mut python = Command::new(env::var_os("CALLTAPE_PYTHON").unwrap());
    python.arg(project("integration-tests/consumers/consume.py")).args(arguments);
    serde_json::from_str(&Finished::of(&mut python).text()).unwrap()
}

pub fn exported(tape: &Tape, format: &str, consumer: &str) -> Vec<Value> {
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

fn a_shared_table_has_no_redacted_text(jdk: &Jdk) {
    let tape = Program::of(jdk, "values.Secrets").record_alone().clean();
    let file = tape.path.with_extension("parquet").display().to_string();
    tape.run(&format!("export --redact ada --out {file}")).text();
    let rows = consume(&["parquet", &file]).to_string();
    assert!(rows.contains("https://<redacted>:<redacted>@example.org/") && !rows.contains("\"ada"), "{rows}");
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

fn perfetto_has_a_slice_for_each_stint_of_a_coroutine(jdk: &Jdk) {
    let tape = Program::of(jdk, "async.Coroutines").record_alone().clean();
    let answer = tape.json("tree --method Coroutines.answer");
    let events = answer.iter().flat_map(|call| call["events"].as_array().into_iter().flatten());
    let pauses: Vec<_> =
        events.filter(|it| it["event"] == "suspend").map(|it| it["duration_ns"].as_u64().unwrap()).collect();
    let slices = exported(&tape, "perfetto", "perfetto");
    let stints = slices.iter().filter(|it| it["id"] == answer[0]["id"]).map(|it| it["duration_ns"].as_u64().unwrap());
    let stints: Vec<_> = stints.collect();
    assert!(!pauses.is_empty() && stints.len() == pauses.len() + 1, "{stints:?} around {pauses:?}");
    assert_eq!(answer[0]["duration_ns"], stints.iter().chain(&pauses).sum::<u64>());
}

fn opentelemetry_reads_tasks_under_the_calls_that_handed_them_off(jdk: &Jdk) {
    let tape = Program::of(jdk, "async.Stages").record_alone().clean();
    let (calls, spans) = (tape.json("tree"), exported(&tape, "otlp", "otlp"));
    let span_of = |id: &Value| spans.iter().find(|span| span["calltape.id"] == *id).unwrap_or(&Value::Null);
    assert_eq!(spans.len(), calls.len());
    for call in &calls {
        let span = span_of(&call["id"]);
        assert_eq!([&span["parent"], &span["trace"]], [&span_of(&call["parent"])["span"], &spans[0]["trace"]]);
        assert_eq!([&span["thread.name"], &span["duration_ns"]], [&call["thread"], &call["duration_ns"]]);
        assert_eq!(span["status"] == "STATUS_CODE_ERROR", call["outcome"] == "threw");
        assert_eq!(span["events"]["exception"]["exception.message"], call["thrown"]["message"]);
    }
}

fn opentelemetry_reads_one_trace_across_two_jvms(jdk: &Jdk) {
    let server = Program::service(jdk, "async.PriceServer");
    let mut serving = server.start();
    let port = serving.await_output(" is open").split(' ').nth(1).unwrap().to_owned();
    let client = Program::service(jdk, "async.PriceClient").argument(&port).argument("header").record_alone().clean();
    std::fs::write(server.path("stop"), "").unwrap();
    serving.finish().text();

    let spans = [exported(&client, "otlp", "otlp"), exported(&server.tape("run.tape"), "otlp", "otlp")].concat();
    let price = spans.iter().find(|span| span["name"] == "PriceServer.price");
    let path: Vec<_> =
        std::iter::successors(price, |span| spans.iter().find(|it| it["span"] == span["parent"])).collect();
    let steps: Vec<_> = path.iter().map(|it| format!("{} {}", text(&it["name"]), text(&it["kind"]))).collect();
    assert_eq!(
        steps[1..5],
        [
            "PriceServer.handle SPAN_KIND_INTERNAL",
            "GET / SPAN_KIND_SERVER",
            "HTTP SPAN_KIND_CLIENT",
            "PriceClient.ask SPAN_KIND_INTERNAL"
        ]
    );
    assert!(path.iter().all(|span| span["trace"] == "0af7651916cd43dd8448eb211c80319c"), "{path:?}");
}

fn opentelemetry_reads_a_large_export_in_parts_that_a_collector_takes(jdk: &Jdk) {
    let tape = Program::of(jdk, "flight.LongTexts").record_alone().clean();
    let first = tape.path.with_extension("otlp").display().to_string();
    let written = tape.json(&format!("export --out {first}")).remove(0);
    let files: Vec<_> = [&written["file"]].into_iter().chain(written["further_files"].as_array().unwrap()).collect();
    let sizes: Vec<_> = files.iter().map(|file| std::fs::metadata(text(file)).unwrap().len()).collect();
    assert!(sizes.iter().sum::<u64>() > 20 << 20 && sizes.iter().all(|&size| size < 20 << 20), "{sizes:?}");
    let spans = files.iter().flat_map(|file| consume(&["otlp", text(file)]).as_array().unwrap().clone());
    let ids: HashSet<_> = spans.map(|span| span["span"].to_string()).collect();
    assert_eq!(ids.len(), 1 + 3000);

    let (second, exists) = (text(files[1]), |file: &str| std::fs::exists(file).unwrap());
    tape.run(&format!("export --out {first} --call 1.2")).text();
    assert!(exists(&first) && !exists(second), "a part of the earlier export is left");
    std::fs::write(second, "my notes").unwrap();
    let refused = tape.run(&format!("export --out {first}"));
    assert!(refused.stderr.contains("is no part of an earlier export"));
    tape.run(&format!("export --out {first} --call 1.2")).text();
    assert_eq!(std::fs::read_to_string(second).unwrap(), "my notes");
}

fn the_official_mcp_client_gets_bounded_answers(jdk: &Jdk) {
    let tape = jackson(jdk);
    let calls = json!([
        ["find", { "text": "Quill", "in": "result", "limit": 3 }],
        ["tree", { "all": true }],
        ["find", { "text": "--no-such-text" }],
        ["show", { "call": "one" }],
        ["tree", { "colour": true }],
    ]);
    let (command, path) = (built("install/calltape/bin/calltape"), tape.path.to_str().unwrap());
    let [found, by_handshake] =
        ["auto", "legacy"].map(|mode| consume(&["mcp", &command, path, &calls.to_string(), mode]));
    assert_eq!([&found["version"], &by_handshake["version"]], ["2026-07-28", "2025-11-25"]);
    assert_eq!(found["answers"], by_handshake["answers"]);
    assert_eq!(found["tools"]["find"]["required"], json!(["text"]));
    assert_eq!(found["tools"]["tree"]["properties"]["app"]["type"], "boolean");
    let answers = found["answers"].as_array().unwrap();
    assert_eq!(answers.iter().map(|it| it["error"] == true).collect::<Vec<_>>(), [false, false, false, true, true]);
    let [hits, tree, nothing, bad_id, bad_name] = [0, 1, 2, 3, 4].map(|index| text(&answers[index]["text"]));
    let same = tape.run("find Quill --in result --limit 3 --width 110");
    assert_eq!(
        hits.replace("raise limit", "raise --limit"),
        format!("{}\nGap: {}", same.text(), same.complaints().join("\nGap: "))
    );
    assert!(tree.len() < 25_000 && tree.contains("more rows: call tree again"), "{}", tree.len());
    assert!(nothing.starts_with("--no-such-text was not found"), "{nothing}");
    assert!(bad_id.contains("RECORDING.CALL") && bad_name.contains("no parameter colour"));
}
