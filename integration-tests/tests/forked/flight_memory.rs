//! What Calltape keeps of classes that are gone, and of tapes that are closed.

use calltape_integration_tests::{Jdk, Scenario, agent_jar, text};

use super::running::Running;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(unloaded_classes_take_neither_memory_nor_the_room_of_calls),
        Scenario::of(attaching_again_and_again_takes_little_memory),
    ]
}

/// With these, the JVM's own memory stays as it is.
const STEADY: [&str; 7] = [
    "-Xms32m",
    "-Xmx32m",
    "-XX:+AlwaysPreTouch",
    "-XX:+UseSerialGC",
    "-XX:MaxMetaspaceSize=24m",
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=16m",
];

fn unloaded_classes_take_neither_memory_nor_the_room_of_calls(jdk: &Jdk) {
    const CLASSES: u64 = 15_000;
    let agent = format!("-javaagent:{}=file=run.tape;methods=**.Desk.script;max-size=2m;cache=off", agent_jar());
    let mut desk = Running::desk(jdk, &[&STEADY[..], &[&agent]].concat());
    desk.ask(&format!("scripts {CLASSES}"));
    let early = desk.memory_bytes("RssAnon");
    let last = desk.ask(&format!("scripts {CLASSES}"));
    let each = desk.memory_bytes("RssAnon").saturating_sub(early) / CLASSES;
    assert!(each < 1000, "{each} bytes for each class");

    let tape = desk.finish().0.tape("run.tape");
    let calls = tape.json("tree --method applyAsInt");
    let named = |call: &&serde_json::Value| text(&call["this"]["type"]) == text(&call["class"]);
    assert!(tape.path.metadata().unwrap().len() <= 2 << 20 && calls.len() > 1000, "{}", tape.info());
    assert_eq!(calls.iter().filter(named).count(), calls.len());
    assert_eq!(text(&calls.last().unwrap()["class"]), format!("programs.flight.Script{last:0>7}"));
}

fn attaching_again_and_again_takes_little_memory(jdk: &Jdk) {
    const ROUNDS: u64 = 20;
    let mut desk = Running::desk(jdk, &STEADY);
    desk.ask("keep 1000");
    let mut attach = |rounds| {
        for _ in 0..rounds {
            desk.control("attach --methods **.Desk.answer --file run.tape");
            desk.ask("rerun 0");
            desk.control("detach");
        }
        desk.ask("pause 0");
        desk.memory_bytes("RssAnon")
    };
    let early = attach(5);
    let each = attach(ROUNDS).saturating_sub(early) / ROUNDS;
    assert!(each < 400_000, "{each} bytes for each attach");
    assert_eq!(desk.program.tape("run.tape").json("tree --method applyAsInt").len(), 1000);
}
