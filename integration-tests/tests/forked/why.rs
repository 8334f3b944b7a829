//! Where values came from, against the marks in the programs' sources; and the lines of Kotlin's.

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, project, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(trails_follow_the_data_flow_and_not_equal_values),
        Scenario::of(a_write_that_was_only_counted_is_not_taken_for_a_recorded_one),
        Scenario::of(kotlins_types_are_found_where_nothing_declares_them),
        Scenario::of(inlined_and_suspend_functions_have_their_own_lines),
    ]
}

fn source(path: &str) -> String {
    std::fs::read_to_string(project(&format!("integration-tests/programs/src/{path}"))).unwrap()
}

fn id_of(tape: &Tape, method: &str) -> String {
    text(&tape.json(&format!("tree --method {method} --depth 0"))[0]["id"]).to_owned()
}

/// Each line that is marked for this method, in order, with whether it is a guess.
fn marked_trail(source: &str, method: &str) -> Vec<(u64, bool)> {
    let marks = (1..)
        .zip(source.lines())
        .filter_map(|(line, code)| Some((line, code.split_once(&format!("// @{method} "))?.1)));
    let mut steps: Vec<_> = marks.flat_map(|(line, marks)| marks.split(' ').map(move |mark| (mark, line))).collect();
    steps.sort_unstable();
    steps.into_iter().map(|(mark, line)| (line, mark.ends_with('?'))).collect()
}

fn trail(links: &[Value]) -> Vec<(u64, bool)> {
    // What lies behind a constant is a condition, which is no step of the value's own way.
    let own = links.split_inclusive(|link| link["kind"] == "constant" || link["kind"] == "unknown").next().unwrap();
    let own: Vec<_> = own.iter().filter(|link| link["kind"] != "unknown").collect();
    let lines = own.chunk_by(|one, next| (&one["id"], &one["line"]) == (&next["id"], &next["line"]));
    lines.map(|links| (links[0]["line"].as_u64().unwrap(), links.iter().any(|it| it["guess"].is_string()))).collect()
}

fn trails_follow_the_data_flow_and_not_equal_values(jdk: &Jdk) {
    let (tape, source) =
        (Program::of(jdk, "lines.Trails").record().clean(), source("main/java/programs/lines/Trails.java"));
    let methods = "decoy sameFieldOfTwo afterWideSlots onAnotherThread secondOfThree pastFinally thrownOnCondition \
                   afterLongLoop element captured hiddenField hidingField";
    for method in methods.split(' ') {
        let links = tape.json(&format!("why {}", id_of(&tape, method)));
        assert_eq!(trail(&links), marked_trail(&source, method), "{method}: {links:#?}");
    }
    let unset = tape.run(&format!("why {}", id_of(&tape, "unset"))).text();
    assert!(unset.contains("no recorded write gave"), "{unset}");
    let named = tape.json(&format!("why {} second", id_of(&tape, "decoy")));
    assert_eq!(named[0]["line"], marked_trail(&source, "decoy")[2].0 + 1);
    assert_eq!(tape.json(&format!("why {} --name 1", id_of(&tape, "decoy")))[0]["value"]["text"], "true");
    let unknown = tape.run(&format!("why {} third", id_of(&tape, "decoy")));
    assert_eq!(unknown.status.code(), Some(1));
    assert!(
        unknown.complaints()[0].ends_with("it has chosen, first, second, takesFirst"),
        "{:?}",
        unknown.complaints()
    );
}

fn a_write_that_was_only_counted_is_not_taken_for_a_recorded_one(jdk: &Jdk) {
    let write_behind = |budget: &str| {
        let tape = Program::of(jdk, "lines.CountedWrite").option(budget).record().tape;
        let links = tape.json(&format!("why {}", id_of(&tape, "read")));
        let write = links.iter().find(|link| link["kind"] == "written");
        write.map(|write| (text(&write["value"]["text"]).to_owned(), write["guess"].is_string()))
    };
    assert_eq!(write_behind("budget=none"), Some(("1".to_owned(), false)));
    // The last that is recorded has stored a 0, and with the next budget a 1 as well.
    assert_eq!(write_behind("budget=3"), None);
    assert_eq!(write_behind("budget=4"), Some(("1".to_owned(), true)));
}

fn kotlins_types_are_found_where_nothing_declares_them(jdk: &Jdk) {
    let tape = Program::of(jdk, "lines.Undeclared").record().clean();
    let shown = |it: &Value| {
        (
            text(&it["name"]).trim_start_matches('$').to_owned(),
            text(it.get("text").unwrap_or(&it["value"]["text"])).to_owned(),
        )
    };
    let mut seen = Vec::new();
    for call in tape.json("tree --app").iter().filter(|it| it["class"].to_string().contains("programs.")) {
        let visits = tape.json(&format!("lines {}", text(&call["id"])));
        let lists = visits.iter().map(|it| &it["stores"]).chain([&call["args"]]);
        seen.extend(lists.filter_map(Value::as_array).flatten().map(shown));
    }
    for (name, value) in
        source("kotlin/programs/lines/Undeclared.kt").lines().filter_map(|it| it.split_once(" // ")?.1.split_once('='))
    {
        let values: Vec<_> = seen.iter().filter(|it| it.0 == name).map(|it| &it.1).collect();
        assert!(!values.is_empty() && values.iter().all(|it| *it == value), "{name}: {values:?}");
    }
}

fn inlined_and_suspend_functions_have_their_own_lines(jdk: &Jdk) {
    let (tape, source) =
        (Program::of(jdk, "lines.Inlined").record().clean(), source("kotlin/programs/lines/Inlined.kt"));
    let lines: Vec<_> = source.lines().collect();
    let visits =
        ["inlining", "suspending"].map(|method| tape.json(&format!("lines {}", id_of(&tape, method)))).concat();
    assert!(
        visits.iter().all(|it| it["gaps"].is_null() && it["line"].as_u64().unwrap() <= lines.len() as u64),
        "{visits:#?}"
    );
    for (line, expected) in (1..).zip(&lines).filter_map(|(line, code)| Some((line, code.split_once(" // ")?.1))) {
        let stores = visits.iter().filter(|it| it["line"] == line).flat_map(|it| it["stores"].as_array().unwrap());
        let stores = stores.map(|it| format!("{}={}", text(&it["name"]), text(&it["value"]["text"])));
        // The parameter of an inlined function is a local too.
        assert_eq!(
            stores.filter(|it| !it.starts_with("number")).collect::<Vec<_>>().join(" "),
            expected,
            "line {line}"
        );
    }
    let line_with = |part: &str| lines.iter().position(|code| code.contains(part)).unwrap() as u64 + 1;
    let origin = format!("Inlined.kt:{}", line_with("val doubled"));
    assert!(
        visits.iter().any(|it| it["inlined_from"] == origin && it["stores"][0]["name"] == "doubled"),
        "{visits:#?}"
    );
    assert!(visits.iter().any(|it| it["line"] == line_with("        failing()") && it["outcome"] == "threw"));

    let trail = trail(&tape.json(&format!("why {}", id_of(&tape, "suspending"))));
    let expected = ["return last", "val last", "return number + 1", "val last", "sum = -sum", "sum += next"];
    assert_eq!(trail, expected.map(|part| (line_with(part), false)));
}
