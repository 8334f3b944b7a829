//! Whatever name or value a row has can be typed into each filter and search that takes its kind.

use calltape_integration_tests::{Finished, Jdk, Scenario, Tape, calltape, text};
use serde_json::Value;

use super::failing;

const SEED: u64 = 23;
const CALLS: usize = 40;

pub fn scenarios() -> Vec<Scenario> {
    vec![Scenario::of(what_a_row_prints_finds_its_call), Scenario::of(an_identity_or_a_constant_picks_one_receiver)]
}

fn ask(tape: &Tape, command: &str, words: &[&str]) -> Vec<Value> {
    let finished = Finished::of(calltape().arg(command).arg(&tape.path).arg("--json").args(words));
    assert!(finished.status.code() < Some(2), "{command} {words:?}: {}", finished.stderr);
    String::from_utf8(finished.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A call's row, as a tree has it in so many columns.
fn row(tape: &Tape, id: &str, width: usize) -> String {
    let tree = tape.run(&format!("tree --call {id} --depth 0 --width {width}")).text();
    tree.lines().find(|line| line.starts_with(id)).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Such as `Cart@4b1c.add`.
fn name(row: &str) -> String {
    let lead = regex_lite::Regex::new(r"^\S+ (:\d+ )?(\[[^]]*\] )?").unwrap();
    lead.replace(row, "").split(['(', '[']).next().unwrap().to_owned()
}

/// Half of them are own. No two are of one method.
fn sample(tape: &Tape) -> Vec<Value> {
    let mut calls = tape.json("tree --test PricingTest.a");
    calls.extend(
        ["CheckoutTest", "ImportTest", "BasketTest", "SettingsTest"]
            .iter()
            .flat_map(|it| tape.json(&format!("tree --test {it}"))),
    );
    calls.extend(tape.json("tree --test nothingIsLeft --method MockMvc.perform"));
    calls.retain(|call| call["id"].is_string() && call["span"].is_null() && call["late"].is_null());
    fastrand::Rng::with_seed(SEED).shuffle(&mut calls);
    let mut seen = std::collections::HashSet::new();
    calls.retain(|call| seen.insert((call["class"].to_string(), call["method"].to_string())));
    let (own, others): (Vec<_>, Vec<_>) = calls.into_iter().partition(|call| call["own"] == true);
    [own, others].into_iter().flat_map(|calls| calls.into_iter().take(CALLS / 2)).collect()
}

fn what_a_row_prints_finds_its_call(jdk: &Jdk) {
    let (tape, mut misses) = (&failing(jdk), Vec::new());
    let calls = sample(tape);
    assert_eq!(calls.len(), CALLS);
    for call in &calls {
        let id = text(&call["id"]);
        let mut expect = |command: &str, words: &[&str]| {
            let rows = ask(tape, command, &[&["--call", id], words].concat());
            misses.extend((!rows.iter().any(|row| row["id"] == id)).then(|| format!("{id}: {command} {words:?}")));
        };
        let (whole, fitted) = (row(tape, id, 5000), row(tape, id, 80));
        // Without an identity, the name of a call of `super` means the override. The own classes have no such call.
        let fitted = (call["own"] == true).then(|| name(&fitted));
        for method in [whole.clone(), name(&whole)].into_iter().chain(fitted) {
            expect("list", &["--thread", text(&call["thread"]), "--method", &method]);
        }
        let values =
            call["args"].as_array().into_iter().flatten().chain([&call["this"], &call["result"], &call["thrown"]]);
        for value in
            values.filter(|value| value["text"].is_string() && !["", "?", "void"].contains(&text(&value["text"])))
        {
            expect("find", &["--", text(&value["text"])]);
        }
        if call["this"]["identity"].is_string() && call["method"] != "<init>" {
            let receiver = name(&whole).rsplit_once('.').expect(&whole).0.to_owned();
            expect("object", &[&receiver]);
            expect("object", &[receiver.rsplit('.').next().unwrap()]);
        }
    }
    let write = ask(tape, "writes", &["Tier.price", "--method", "halve"]).remove(0);
    for field in [text(&write["write"]["text"]), "PricingTest.Tier.price", "PricingTest$Tier.price"] {
        let rows = ask(tape, "writes", &[field, "--test", text(&write["test"])]);
        misses.extend((!rows.iter().any(|row| row["id"] == write["id"])).then(|| format!("writes {field}")));
    }
    assert_eq!(misses, [""; 0]);
}

fn an_identity_or_a_constant_picks_one_receiver(jdk: &Jdk) {
    let tape = &failing(jdk);
    let receivers = |method: &str, test: &str| {
        let calls = ask(tape, "tree", &["--test", test, "--method", method, "--depth", "0"]);
        let all = calls.iter().filter_map(|call| call["this"]["text"].as_str()).map(|it| it.split('{').next().unwrap());
        Vec::from_iter(all.map(String::from).collect::<std::collections::BTreeSet<_>>())
    };
    let tiers = receivers("Tier.covers", "twentyReach");
    assert!(tiers.len() > 10, "{tiers:?}");
    assert_eq!(receivers(&format!("{}.covers", tiers[3]), "twentyReach"), [&*tiers[3]]);

    assert!(receivers("HttpStatus.value", "findsAShelf").len() > 1);
    assert_eq!(receivers("HttpStatus.NOT_FOUND.value", "findsAShelf"), ["HttpStatus.NOT_FOUND"]);
    let exactly = ask(tape, "find", &["--test", "everyTier", "--method", "offers", "\"tier1\""]);
    assert_eq!(exactly.iter().filter(|hit| hit["id"].is_string()).count(), 1, "not tier10");
    let in_class_name = ask(tape, "find", &["--test", "aStreamPasses", "12"]);
    assert!(in_class_name.iter().all(|hit| !hit["matches"].to_string().contains("List12")), "{in_class_name:?}");
}
