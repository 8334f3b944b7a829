//! Fields that a subclass inherits or hides.

use calltape_integration_tests::{Jdk, Program, Scenario, text};
use serde_json::Value;

pub fn scenarios() -> Vec<Scenario> {
    vec![Scenario::core(an_inherited_or_hidden_field_is_the_one_that_java_means)]
}

fn an_inherited_or_hidden_field_is_the_one_that_java_means(jdk: &Jdk) {
    let recorded = Program::of(jdk, "values.Inherited").option("methods=Inherited.run").flag("-Xcheck:jni").record();
    let (printed, tape) = (recorded.process.text(), recorded.clean());
    let (fields, writes) = printed.split_once('\n').unwrap();
    let found = writes.lines().map(|line| {
        let pattern = line.split(' ').next().unwrap();
        let rows = tape.json(&format!("writes {pattern}"));
        format!("{pattern} [{}]\n", rows.iter().map(|row| text(&row["write"]["value"])).collect::<Vec<_>>().join(", "))
    });
    assert_eq!(found.collect::<String>(), writes);

    let look = tape.json("tree --method look").remove(0);
    let shown = |(name, value): (&String, &Value)| format!("{name}={}", text(&value["text"]));
    let mut shown: Vec<_> = look["args"][0]["fields"].as_object().unwrap().iter().map(shown).collect();
    shown.sort();
    assert_eq!(shown.join(" "), fields);
    assert_eq!(tape.run("writes Visitor.age").stderr, "calltape: no write to Visitor.age was recorded\n");
}
