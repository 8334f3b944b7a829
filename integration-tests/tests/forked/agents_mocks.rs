//! Mocking libraries that rewrite classes. Each program prints the calls of its mocks, with their results.

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, built, text};

use super::in_both_orders;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::core(each_call_of_a_mock_has_one_row_when_mockito_attaches_itself),
        Scenario::of(each_call_of_a_mock_has_one_row_when_mockito_is_given_as_an_agent).since(11),
        Scenario::of(each_call_of_a_mock_has_one_row_under_mockk).since(11),
        Scenario::of(a_budget_counts_each_call_of_a_spy_once).since(11),
        Scenario::of(a_real_object_of_a_mocked_class_keeps_its_names).since(11),
    ]
}

fn with_libraries(jdk: &Jdk, directory: &str, class: &str) -> Program {
    let class_path = ["classes", directory, "lib/*"].map(|path| built(&format!("programs/{path}"))).join(":");
    Program::launched_by(jdk, &["-XX:TieredStopAtLevel=1", "-cp", &class_path, &format!("programs.agents.{class}")])
}

#[track_caller]
fn assert_printed_calls(program: Program) -> Tape {
    let recorded = program.option("methods=programs.**.ask*").record_alone();
    let printed = recorded.process.text();
    let tape = recorded.clean();
    let is_printed = |method: &str| printed.lines().any(|line| line.split(' ').next() == Some(method));
    let calls = tape.calls();
    let found = calls.iter().filter(|call| is_printed(text(&call["method"]))).map(|call| {
        let outcome = if call["outcome"] == "returned" { &call["result"]["text"] } else { &call["outcome"] };
        format!("{} {}\n", text(&call["method"]), text(outcome))
    });
    assert_eq!(found.collect::<String>(), printed);
    tape
}

fn each_call_of_a_mock_has_one_row_when_mockito_attaches_itself(jdk: &Jdk) {
    let program = with_libraries(jdk, if jdk.version == 8 { "mockito-4/*" } else { "lib/*" }, "Mocks");
    let writes = assert_printed_calls(program.option("exclude-packages=net.bytebuddy.**")).json("writes Bank.fee");
    // Mockito copies a spy's fields with code that it adds to the constructor, and that has no line.
    let lines: Vec<_> = writes.iter().map(|row| &row["write"]["line"]).collect();
    assert_eq!(lines, [0, 11], "the spy's copy, and the one constructor that really ran");
}

fn each_call_of_a_mock_has_one_row_when_mockito_is_given_as_an_agent(jdk: &Jdk) {
    let libraries = std::fs::read_dir(built("programs/lib")).unwrap().map(|entry| entry.unwrap().path());
    let mockito = libraries.map(|jar| jar.display().to_string()).find(|jar| jar.contains("mockito-core")).unwrap();
    for program in in_both_orders(|| with_libraries(jdk, "lib/*", "Mocks"), &mockito) {
        assert_printed_calls(program);
    }
}

fn each_call_of_a_mock_has_one_row_under_mockk(jdk: &Jdk) {
    assert_printed_calls(with_libraries(jdk, "mockk/*", "MockKs").option("packages=programs.**"));
}

fn a_budget_counts_each_call_of_a_spy_once(jdk: &Jdk) {
    let program =
        with_libraries(jdk, "lib/*", "BusySpy").option("methods=programs.**.ask").option("packages=programs.**");
    let row = program.option("budget=3").record_alone().tape.json("stats --method next").remove(0);
    assert_eq!([&row["calls"], &row["counted_calls"]], [500, 497]);
}

fn a_real_object_of_a_mocked_class_keeps_its_names(jdk: &Jdk) {
    let program =
        with_libraries(jdk, "lib/*", "OnceMocked").option("methods=programs.**.ask").option("packages=programs.**");
    let tape = program.record_alone().clean();
    let tree = tape.run("tree").text();
    assert!(tree.contains("enter(user: \"ann\", password: ") && tree.contains(", first: 5, second: 5) → 6"), "{tree}");
    assert!(!tree.contains("mocked-canary"), "{tree}");
    let visits = tape.json("lines 1.2");
    let stores = visits.iter().flat_map(|it| it["stores"].as_array().unwrap());
    assert_eq!(stores.map(|it| text(&it["name"])).collect::<Vec<_>>(), ["count"]);
    let trail = tape.run("why 1.2").text();
    assert!(trail.contains("this.opened = 1, second = 5"), "{trail}");
    let steps = tape.json("why 1.2 second");
    assert_eq!(steps.iter().map(|it| text(&it["kind"])).collect::<Vec<_>>(), ["passed", "constant"]);
}
