//! The lines and locals in the answers of `tree`, `exceptions`, `find`, `object` and `export`. The program reads its own
//! lines from its stack traces.

use calltape_integration_tests::{Jdk, Program, Recorded, Scenario, assert_like, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(a_call_has_the_lines_that_made_and_left_it),
        Scenario::core(an_exception_without_a_trace_has_the_line_that_threw_it),
        Scenario::of(locals_are_found_followed_and_redacted),
    ]
}

fn program(jdk: &Jdk) -> Program {
    Program::of(jdk, "calls.LineMarks").option("methods=LineMarks.run")
}

fn a_call_has_the_lines_that_made_and_left_it(jdk: &Jdk) {
    let calls = program(jdk).record().clean().calls();
    for (start, field, count) in [("from", "call_line", 69), ("call", "call_line", 2), ("leave", "exit_line", 6)] {
        let named: Vec<_> = calls.iter().filter(|call| text(&call["method"]).starts_with(start)).collect();
        named.iter().for_each(|call| assert_eq!(call[field].to_string(), text(&call["result"]["text"]), "{call}"));
        assert_eq!(named.len(), count, "{start}");
    }
    let without = program(jdk).option("record-lines=none").record_alone().clean().calls();
    assert!(without.iter().all(|call| call["call_line"].is_null() && call["exit_line"].is_null()));
}

fn an_exception_without_a_trace_has_the_line_that_threw_it(jdk: &Jdk) {
    let Recorded { process, tape } = program(jdk).record();
    let line = |row: &Value| format!("{}\n", text(&row["arose_at"]).rsplit(':').next().unwrap().trim_end_matches(')'));
    assert_eq!(tape.json("exceptions").iter().map(line).collect::<String>(), process.text());
    let first = format!("thrown    at LineMarks.raise(LineMarks.java:{})\n", process.text().lines().next().unwrap());
    assert!(tape.run("exceptions").text().contains(&first));
}

fn locals_are_found_followed_and_redacted(jdk: &Jdk) {
    let program = program(jdk);
    let tape = program.record().clean();
    let matches = |hits: Vec<Value>| {
        let all = hits.iter().flat_map(|hit| hit["matches"].as_array().unwrap());
        all.map(|found| text(&found["text"])).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(matches(tape.json("find 4711")), "price = 4711");
    assert_eq!(matches(tape.json("find 4712")), "totals[1] = 4712");
    let basket = matches(tape.json("find basket"));
    assert_like(&basket, "basket = ArrayList@*");
    let life = tape.json(&format!("object {}", basket.trim_start_matches("basket = ")));
    assert_eq!([&life[0]["role"], &life[0]["local"]["name"]], ["held", "basket"]);

    tape.run(&format!("export --redact coupon --out {}", program.path("shared.tape").display())).text();
    let shared = program.tape("shared.tape");
    assert_eq!(matches(shared.json("find discount")), "");
    assert_eq!(matches(shared.json("find first --in local")), "first = <redacted>");
}
